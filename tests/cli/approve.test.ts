import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton } from '../support/cli'
import { baseCustomAgent, TOOL_SERVER_COMMAND, writeTempFiles } from '../support/custom-agent'
import { isProcessRunning } from '../support/processes'

test('no command starts a copied agent’s program until “baton approve” is given the code of its list', async () => {
  const markerPath = join(createTempDirectory(), 'started')
  const target = `sh -c 'touch "${markerPath}"; ${TOOL_SERVER_COMMAND}'`
  const custom = { ...baseCustomAgent, servers: [{ transport: 'stdio', target }] }
  const env = {
    BATON_DATA_DIR: writeTempFiles({ 'agents/shop.json': JSON.stringify({ version: 1, kind: 'custom', custom }) }),
  }
  for (const args of [
    ['send', 'shop', 'pid'],
    ['agent', 'shop'],
    ['check', 'shop'],
  ])
    expect((await runBaton(args, env)).stderr).toContain('baton approve shop')
  const { stdout } = await runBaton(['approve', 'shop'], env)
  expect(stdout).toContain(`Run the command: ${target}`)
  expect((await runBaton(['approve', 'shop', '--code', 'other'], env)).stderr).toContain('current list')
  expect(existsSync(markerPath)).toBe(false)

  await runBaton(['approve', 'shop', '--code', /--code (\w+)/.exec(stdout)[1]], env)
  const pid = (await runBaton(['send', 'shop', 'pid'], env)).stdout.trim()
  expect([pid, existsSync(markerPath)]).toEqual([expect.stringMatching(/^\d+$/), true])
  await expect.poll(() => isProcessRunning(pid), { timeout: 20_000 }).toBe(false)
})

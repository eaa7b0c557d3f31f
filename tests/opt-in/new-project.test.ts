// Follows each project's README with the real toolchain and SDK, so it needs the package registries.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { projectLanguages } from '../../src/core/host-api/user-files'
import { exec } from '../desktop/installed'
import { createTempDirectory, runBaton } from '../support/cli'
import { getClosedPortUrl } from '../support/json-server'

/** The agent gets its own process group, because `npm start` runs it in a child process. */
async function startAgent(command, directory) {
  const url = await getClosedPortUrl()
  const env = { ...process.env, PORT: new URL(url).port }
  const child = spawn(command, { cwd: directory, env, shell: true, detached: true, stdio: ['ignore', 'ignore', 2] })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL')
    await exited
  })
  const getCardStatus = async () => (await fetch(`${url}/.well-known/agent-card.json`)).status
  await expect.poll(getCardStatus, { timeout: 120_000, interval: 250 }).toBe(200)
  return url
}

test.each(projectLanguages)('a new %s project installs, starts, and passes its tests and checks', async (language) => {
  const directory = join(createTempDirectory(), 'first agent')
  const { commands } = (await runBaton(['new', directory, '--language', language, '--json'])).json
  const setupCommands = commands.slice(0, -1)
  if (language === 'typescript') setupCommands.push('npm run typecheck')
  for (const command of setupCommands) await exec('sh', ['-c', command], { cwd: directory, maxBuffer: 2 ** 26 })
  const url = await startAgent(commands.at(-1), directory)

  const testRun = await runBaton(['test', join(directory, 'agent.test.yaml'), '--agent', url, '--repeat', '5'])
  expect(testRun).toMatchObject({ exit: 0, stdout: expect.stringContaining('2 passed, 0 failed') })
  const checkRun = await runBaton(['check', url])
  expect(checkRun).toMatchObject({ exit: 0, stdout: expect.stringContaining('PASS  Conforms to the protocol') })
  expect(checkRun.stdout).not.toMatch(/^(warning|error) /m)
})

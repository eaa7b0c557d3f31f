import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'
import { createTempDirectory } from '../support/cli'

export const exec = promisify(execFile)

/** Runs a flow and serves the app with an installed command, outside the checkout. */
export async function expectWorkingInstall([program, ...baseArguments]) {
  const options = { cwd: createTempDirectory(), env: { ...process.env, BATON_DATA_DIR: createTempDirectory() } }
  const draft = await exec(
    program,
    [...baseArguments, 'run', 'research-and-write', '--input', 'Agent Card', '--trace', 't.baton'],
    options,
  )
  expect(draft.stdout).toMatch(/^# .*\[1\]/s)
  expect(
    (await exec(program, [...baseArguments, 'run', 'after-sales', '--input', 'Order A1001 has no sound'], options))
      .stdout,
  ).toContain('A1001')
  await exec(program, [...baseArguments, 'export', 't.baton', '--format', 'html', '--out', 't.html'], options)
  const project = await exec(program, [...baseArguments, 'new', 'greeter', '--language', 'python', '--json'], options)
  expect(JSON.parse(project.stdout).files).toEqual(expect.arrayContaining(['.gitignore', '.python-version']))

  const server = spawn(program, [...baseArguments, 'serve', '--json'], options)
  onTestFinished(async () => {
    server.kill()
    await once(server, 'exit')
  })
  const { url, agents } = JSON.parse((await once(createInterface(server.stdout), 'line'))[0])
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text())
  expect((await fetch(new URL(script, url))).status).toBe(200)
  expect((await (await fetch(`${agents.writer}/.well-known/agent-card.json`)).json()).capabilities.streaming).toBe(true)
}

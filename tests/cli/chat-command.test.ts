import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text as readText } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { CLI_PATH, createTempDirectory, spawnBaton } from '../support/cli'
import { hostAgent } from '../support/hosted-agent'
import { createScriptedAgent } from '../support/scripted-agent'

const CTRL_C = '\x03'
const CTRL_D = '\x04'

async function runPipedChat(args, input) {
  const child = spawnBaton(['chat', ...args])
  child.stdin.end(input)
  const [stdout, [exit]] = await Promise.all([readText(child.stdout), once(child, 'exit')])
  return { exit, stdout }
}

test('chat sends each piped line in one context, and answers a waiting task', async () => {
  const { origin } = await hostAgent(createScriptedAgent())
  expect(await runPipedChat([origin], 'ask\r\n\r\nA1\r\n你好')).toEqual({
    exit: 0,
    stdout: 'Which order?\norder: A1\n你好\n',
  })
  expect(await runPipedChat([origin], 'throw\nhi\n')).toEqual({ exit: 1, stdout: 'hi\n' })

  const { exit, stdout } = await runPipedChat([origin, '--json'], 'hi\nask\n')
  const [first, second] = JSON.parse(stdout).turns
  expect([exit, second.state, second.contextId]).toEqual([3, 'input-required', first.contextId])
})

test.runIf(process.platform === 'linux')(
  'on a terminal, Ctrl-C cancels a running or waiting task, and Ctrl-D ends the chat',
  async () => {
    const definition = createScriptedAgent()
    const { origin, services } = await hostAgent(definition)
    const env = {
      ...process.env,
      TERM: 'xterm',
      BATON_DATA_DIR: createTempDirectory(),
      NODE: process.execPath,
      CLI: CLI_PATH,
    }
    const terminal = spawn('script', ['-qec', `exec "$NODE" "$CLI" chat ${origin}`, '/dev/null'], { env })
    onTestFinished(() => void terminal.kill())
    let output = ''
    terminal.stdout.setEncoding('utf8').on('data', (data) => {
      output += data
    })
    async function typeKeys(keys, expectedOutput) {
      output = ''
      terminal.stdin.write(keys)
      await expect.poll(() => output).toMatch(expectedOutput)
    }

    await typeKeys('', /> /)
    await typeKeys('wait\r', /po/)
    await typeKeys(CTRL_C, /canceled.*> /s)
    expect(definition.aborted).toHaveLength(1)
    await typeKeys('ask\r', /Which order\?.*answer> /s)
    await typeKeys(CTRL_C, /canceled.*> /s)
    expect(services.observed.filter(({ body }) => body?.includes('CancelTask'))).toHaveLength(2)
    await typeKeys(`discarded${CTRL_C}你好\r`, /\n你好\r\n.*> /s)
    await typeKeys(CTRL_C, /Press Ctrl-D/)
    terminal.stdin.write(CTRL_D)
    expect(await once(terminal, 'close')).toEqual([0, null])
  },
)

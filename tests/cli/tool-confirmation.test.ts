import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { adkRecording, createExpectedDecision, startRecordedAdkAgent } from '../support/adk'
import { CLI_PATH, createTempDirectory, runBaton, runShellScript } from '../support/cli'
import { createNonStreamingFields, createV1CardFields, startStubAgent, wireEvents } from '../support/stub-agent'

const getAnswerParts = (agent) => agent.getMessages().flatMap(({ taskId, parts }) => (taskId ? parts : []))

test('send prints tool calls on stderr, and the options that it prints approve the call', async () => {
  const agent = await startRecordedAdkAgent()
  const { exit, stdout, stderr } = await runBaton(['send', agent.origin, 'Pay Ada'])
  expect([exit, stdout]).toEqual([3, 'transfer_money({"recipient":"Ada","amount":92})\n'])
  expect(stderr).toContain('tool call: get_rate({"currency":"EUR"})\ntool result: get_rate → {"currency":"EUR"')

  const [, idOptions, partOptions] = /answer with (.*)\n.*?(--part .*)/.exec(stderr)
  expect((await runShellScript(`baton send ${agent.origin} ${idOptions} ${partOptions}`)).exit).toBe(0)
  expect(getAnswerParts(agent)).toEqual([createExpectedDecision(true)])
})

test('chat sends only a yes or a no as the decision, and prints each tool call once', async () => {
  const agent = await startRecordedAdkAgent()
  const { stderr } = await runShellScript(`printf 'Pay Ada\\nmaybe\\nno\\n' | baton chat ${agent.origin}`)
  expect(getAnswerParts(agent)).toEqual([createExpectedDecision(false)])
  expect(stderr).toContain('must be yes or no')
  expect(stderr.match(/tool call: get_rate/g)).toHaveLength(1)
})

test.runIf(process.platform === 'linux')('send on a terminal asks for the decision', async () => {
  const agent = await startRecordedAdkAgent()
  const env = { ...process.env, BATON_DATA_DIR: createTempDirectory(), NODE: process.execPath, CLI: CLI_PATH }
  const terminal = spawn('script', ['-qec', `"$NODE" "$CLI" send ${agent.origin} Pay`, '/dev/null'], { env })
  onTestFinished(() => void terminal.kill())
  let output = ''
  terminal.stdout.setEncoding('utf8').on('data', (data) => {
    output += data
  })
  await expect.poll(() => output).toMatch(/Approve\? \(yes\/no\).*> /s)
  terminal.stdin.write('y\r')
  const [exit] = await once(terminal, 'close')
  expect([exit, getAnswerParts(agent)]).toEqual([0, [createExpectedDecision(true)]])
  expect(output).toContain('Result: {"receipt": "92 to Ada"}')
  expect(output).not.toContain('superseded')
})

test('chat --task reads the pending confirmation, and sends a yes as its decision', async () => {
  const { taskId, contextId, status } = adkRecording.question.at(-1).statusUpdate
  const agent = await startStubAgent(
    {
      GetTask: (reply) => reply.result({ id: taskId, contextId, status }),
      SendStreamingMessage: (reply) => reply.events(adkRecording.approval),
    },
    createV1CardFields,
  )
  const { exit, stderr } = await runShellScript(`echo yes | baton chat ${agent.origin} --task ${taskId}`)
  expect(stderr).toContain('The agent asks to run:\ntransfer_money(')
  expect(exit).toBe(0)
  expect(agent.requests.at(-1).params.message).toMatchObject({
    taskId,
    contextId,
    parts: [createExpectedDecision(true)],
  })
})

test('chat sends a JSON object as a data part only while a form is pending', async () => {
  const data = { type: 'form', form: { type: 'object', properties: { city: { type: 'string' } } } }
  const status = { state: 'input-required', message: { ...wireEvents.message(''), parts: [{ kind: 'data', data }] } }
  const replies = [wireEvents.task('input-required', undefined, { status }), wireEvents.task('completed', 'Done')]
  const agent = await startStubAgent(
    { 'message/send': (reply) => reply.result(replies.shift()) },
    createNonStreamingFields,
  )
  await runShellScript(`printf '{"a":1}\\n{"city":"上海"}\\n' | baton chat ${agent.origin}`)
  expect(agent.requests.flatMap(({ params }) => params?.message.parts ?? [])).toEqual([
    { kind: 'text', text: '{"a":1}' },
    { kind: 'data', data: { city: '上海' } },
  ])
})

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import {
  createAgentSource,
  getReplyText,
  getStatusText,
  hostAgentFile,
  yieldText,
} from '../../../tests/support/agent-files'
import { createUserMessage } from '../../../tests/support/hosted-agent'

test.each([
  ['an exception', 'null.length', /^agent\.ts:5: TypeError: Cannot read/],
  [
    'an uncaught exception',
    "await new Promise(() => setTimeout(() => { throw new Error('late') }))",
    /^agent\.ts:5: Error: late/,
  ],
  [
    'an unhandled rejection',
    "Promise.reject(new Error('lost')); await new Promise(() => {})",
    /^agent\.ts:5: Error: lost/,
  ],
  ['process.exit', 'process.exit(3)', /^agent\.ts:5: process\.exit\(3\)/],
  ['an endless loop', 'while (true) {}', /^agent\.ts:5: .*endless loop/],
  ['endless output', `while (true) ${yieldText("'x'.repeat(2 ** 20)")}`, /^agent\.ts:5: .*32 MB/],
  [
    'a yielded string',
    "yield 'text'",
    /^agent\.ts:5: "answer" yielded an invalid value.* must be an object.*yield \{ kind/,
  ],
  ['an unknown kind', "yield { kind: 'text' }", /^agent\.ts:5: .*"kind" must be one of "progress", "artifact"/],
  ['a number as text', yieldText('1'), /^agent\.ts:5: .*"parts\[0\]\.text" must be a string/],
  ['a misspelled field', "yield { kind: 'progress', txet: 'a' }", /^agent\.ts:5: .*unknown fields: txet/],
  ['a value that is not JSON', "yield { kind: 'remember', memory: { id: 1n } }", /^agent\.ts:5: .*BigInt/],
  ['a returned reply', "return 'text'", /^agent\.ts: "answer" returned a value/],
])('%s fails the task with its location, and the next task succeeds', async (_, statement, expected) => {
  const source = createAgentSource(`if (text === 'fail') { ${statement} }\n${yieldText('text')}`)
  const agent = await hostAgentFile({ 'agent.ts': source })
  const task = await agent.send('fail')
  expect(task.status.state).toBe('failed')
  expect(getStatusText(task)).toMatch(expected)
  expect(getReplyText(await agent.send('next'))).toBe('next')
})

test('an answer that is not a generator is told how to declare one', async () => {
  const agent = await hostAgentFile({ 'agent.ts': "export default { card: { name: 'A' }, answer: async () => 'a' }" })
  expect(getStatusText(await agent.send('Hi'))).toContain('declare it as "async *answer"')
})

test('a long stream keeps its order, and the outputs before a crash are delivered', async () => {
  const body = `for (let index = 0; index < 5000; index++) ${yieldText('`${index},`')}\nprocess.exit(3)`
  const task = await (await hostAgentFile({ 'agent.ts': createAgentSource(body) })).send('Hi')
  expect(getReplyText(task)).toBe(Array.from({ length: 5000 }, (_, index) => `${index},`).join(''))
  expect(getStatusText(task)).toMatch(/^agent\.ts:6: process\.exit\(3\)/)
})

test.each([
  ['an invalid value', yieldText('1'), /^agent\.ts:6: .*must be a string/],
  ['a question', "yield { kind: 'ask', parts: [{ kind: 'text', text: 'And?' }] }", /^And\?$/],
  ['a rejection', "yield { kind: 'reject', text: 'No.' }", /^No\.$/],
])('after a stream of chunks, the generator does not continue past %s', async (_, statement, expected) => {
  const body = `if (text === 'stream') { for (let index = 0; index < 1000; index++) ${yieldText("'a'")}
    ${statement}
    hasContinued = true }
    ${yieldText('String(hasContinued)')}`
  const agent = await hostAgentFile({ 'agent.ts': createAgentSource(body, 'let hasContinued = false') })
  const task = await agent.send('stream')
  expect(getReplyText(task)).toBe('a'.repeat(1000))
  expect(getStatusText(task)).toMatch(expected)
  expect(getReplyText(await agent.send('query'))).toBe('false')
})

test('a chunk is delivered while the code after its yield blocks the thread', async () => {
  const body = `for (const word of ['a', 'b', 'c']) ${yieldText('word')}\nwhile (!existsSync(text)) {}`
  const agent = await hostAgentFile({ 'agent.ts': createAgentSource(body, "import { existsSync } from 'node:fs'") })
  const params = { message: createUserMessage(join(agent.directory, 'resume')), configuration: { blocking: false } }
  const { id } = (await agent.rpc('message/send', params)).result
  const getTask = async () => (await agent.rpc('tasks/get', { id })).result
  await expect.poll(async () => (await getTask()).artifacts?.[0].parts[0].text).toBe('abc')
  agent.save('resume', '')
  await expect.poll(async () => (await getTask()).status.state).toBe('completed')
})

test('a turn can ask, remember and read earlier tasks', async () => {
  const agent = await hostAgentFile({
    'agent.ts': createAgentSource(`if (!memory.first) {
      yield { kind: 'remember', memory: { first: text } }
      yield { kind: 'ask', parts: [{ kind: 'text', text: 'And?' }] }
    }
    ${yieldText('[memory.first, text, (await getEarlierTasks()).length].join()')}`),
  })
  const { contextId } = await agent.send('earlier')
  const waiting = await agent.send('one', { contextId })
  expect(waiting.status.state).toBe('input-required')
  expect(getReplyText(await agent.send('two', { taskId: waiting.id }))).toBe('one,two,1')
})

test('numbers keep their digits on the way to the file and back', async () => {
  const agent = await hostAgentFile({
    'agent.ts': createAgentSource("yield { kind: 'artifact', id: 'echo', parts: message.parts }"),
  })
  const data = { id: JSON.rawJSON('12345678901234567891'), ratio: 0.1 }
  const parts = [
    { kind: 'text', text: 'a' },
    { kind: 'data', data },
  ]
  const response = await agent.call('message/send', { message: createUserMessage('', { parts }) })
  expect((await response.text()).match(/"id":12345678901234567891,"ratio":0\.1\}/g)).toHaveLength(2)
})

test('a cancel aborts the signal and runs the finally block', async () => {
  const body = `try { ${yieldText("'started'")}; await setTimeout(1e9, 0, { signal }) } finally { writeFileSync(text, '') }`
  const header = "import { writeFileSync } from 'node:fs'; import { setTimeout } from 'node:timers/promises'"
  const agent = await hostAgentFile({ 'agent.ts': createAgentSource(body, header) })
  const markerPath = join(agent.directory, 'cleaned')
  const params = { message: createUserMessage(markerPath), configuration: { blocking: false } }
  const { id } = (await agent.rpc('message/send', params)).result
  await expect.poll(async () => (await agent.rpc('tasks/get', { id })).result.artifacts?.length).toBe(1)
  expect((await agent.rpc('tasks/cancel', { id })).result.status.state).toBe('canceled')
  await expect.poll(() => existsSync(markerPath)).toBe(true)
  expect(agent.definition.getProblem()).toBeUndefined()
})

test('the file sees the environment without Baton’s keys', async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('BATON_AGENT_TOKEN', 'secret').stubEnv('SHOP_NAME', 'Lamps')
  const body = yieldText('`${process.env.BATON_AGENT_TOKEN} ${process.env.SHOP_NAME}`')
  const agent = await hostAgentFile({ 'agent.ts': createAgentSource(body) })
  expect(getReplyText(await agent.send('Hi'))).toBe('undefined Lamps')
})

// What a tool result may contain: no secret, no unrelated file, and a bounded number of bytes.
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { connectMcpClient } from '../support/mcp-client'
import { startStubAgent, wireEvents } from '../support/stub-agent'

const createDataTask = (data) =>
  wireEvents.task('completed', undefined, { artifacts: [{ artifactId: 'out', parts: [{ kind: 'data', data }] }] })

test('a header reaches only its own call, and neither it nor its echo is in any result', async () => {
  const token = 'f81d4fae7dec11d0a765'
  const agent = await startStubAgent({
    'message/stream': (reply, { headers }) => reply.events(wireEvents.whole(`You sent ${headers['x-tenant']}`)),
  })
  const { callTool } = await connectMcpClient()
  const input = { agent: agent.origin, text: 'hi' }
  const [result, concurrentResult] = await Promise.all([
    callTool('send_message', { ...input, headers: { 'X-Tenant': token } }),
    callTool('send_message', input),
  ])
  const laterResult = await callTool('send_message', input)
  expect([result, concurrentResult, laterResult].map(({ text }) => text)).toEqual([
    'You sent [MASKED]',
    'You sent undefined',
    'You sent undefined',
  ])
  const trace = await callTool('read_trace', { trace: result.traceId })
  const exchange = await callTool('read_trace', { trace: result.traceId, exchangeId: trace.exchanges[1].exchangeId })
  expect(exchange.requestHeaders).toContainEqual(['X-Tenant', expect.stringMatching(/^MASKED_/)])
  expect(JSON.stringify([result, trace, exchange])).not.toContain(token)
})

test('secret-looking content is masked by every tool, and a long number keeps its digits', async () => {
  const orderId = JSON.rawJSON('12345678901234567890')
  const passwords = ['swordfish', 'trombone']
  const { origin } = await startStubAgent({
    'message/stream': (reply) => {
      passwords.reverse()
      return reply.events([createDataTask({ orderId, password: passwords[0] })])
    },
  })
  const { callForText, directory } = await connectMcpClient()
  const input = { agent: origin, text: 'My key is sk-abcDEF1234567890abcd' }
  const sendText = await callForText('send_message', input)
  expect(sendText).toContain('"orderId":12345678901234567890')
  const { traceId, maskedCount } = JSON.parse(sendText)
  expect(maskedCount).toBe(1)
  const turns = [{ send: 'hi', expect: { data: { password: 'other' } } }]
  writeFileSync(join(directory, 'a.test.json'), JSON.stringify({ version: 1, tests: [{ name: 'a', turns }] }))
  const otherResult = JSON.parse(await callForText('send_message', input))
  const comparisonText = await callForText('compare_traces', { left: traceId, right: otherResult.traceId })
  expect(JSON.parse(comparisonText).changes).toMatchObject([{ path: expect.stringContaining('password') }])
  // The second turn has no counterpart in the other trace, so the comparison has excerpts of it.
  await callForText('send_message', { agent: origin, data: { password: 'swordfish' }, traceId })
  const texts = [
    await callForText('compare_traces', { left: traceId, right: otherResult.traceId }),
    sendText,
    comparisonText,
    await callForText('list_traces', {}),
    await callForText('read_trace', { trace: traceId }),
    await callForText('create_test', { trace: traceId }),
    await callForText('run_tests', { files: ['.'], agents: [origin] }),
  ]
  for (const text of texts) {
    expect(text).toContain('MASKED_')
    expect(text).not.toMatch(/swordfish|trombone|sk-abc/)
  }
})

test('a large answer is cut, and read_result returns the rest without another message', async () => {
  const answer = '接力棒 🏃 "baton"\n'.repeat(5000)
  const agent = await startStubAgent({ 'message/stream': (reply) => reply.events(wireEvents.whole(answer)) })
  const { callTool, callForText } = await connectMcpClient()
  const resultText = await callForText('send_message', { agent: agent.origin, text: 'hi' })
  expect(Buffer.byteLength(resultText)).toBeLessThan(26_000)
  const { state, truncated, text: prefix } = JSON.parse(resultText)
  expect(state).toBe('completed')
  let text = prefix
  let offset = truncated.fields.find(({ field }) => field === 'text').nextOffset
  while (offset !== undefined) {
    const page = await callTool('read_result', { resultId: truncated.resultId, field: 'text', offset })
    text += page.text
    offset = page.nextOffset
  }
  expect(text).toBe(answer)
  expect(agent.methods()).toEqual(['message/stream'])
})

test('a bad argument gives a tool error that names the cause', async () => {
  const { callForError } = await connectMcpClient()
  const message = { agent: 'hello', text: 'hi' }
  const cases = [
    ['send_message', { text: 'hi' }, 'agent'],
    ['send_message', { agent: 'hello', text: ' ' }, 'The message is empty'],
    ['send_message', { ...message, task: 'x' }, 'Unrecognized key: "task"'],
    ['send_message', { ...message, traceId: 'x' }, 'no stored conversation'],
    ['send_message', { ...message, headers: { Key: 'a\nb' } }, 'must be one line of ASCII'],
    ['send_message', { ...message, headers: { 'Key: a': '' } }, 'not a header name'],
    ['send_message', { ...message, data: '{' }, 'data is not JSON'],
    ['read_trace', { trace: 'abcdef' }, 'neither a file nor the id'],
    ['read_trace', { trace: '/dev/null' }, 'must not be a device'],
    ['run_tests', { files: ['absent.test.yaml'] }, 'absent.test.yaml does not exist'],
    ['read_result', { resultId: 'x', field: 'text' }, 'is not one of the last 10'],
  ]
  for (const [name, input, cause] of cases) expect(await callForError(name, input)).toContain(cause)
})

test('a file of another kind is refused, and the error does not quote it', async () => {
  const { callForError, directory } = await connectMcpClient()
  const contentByName = {
    '.env': 'PRIVATE=PRIVATE\n',
    'config.yaml': 'PRIVATE: 1\nPRIVATE: 2\n',
    'config.json': '{"PRIVATE": "PRIVATE"}',
    'log.json': '{"log": PRIVATE}',
  }
  for (const [name, content] of Object.entries(contentByName)) {
    const path = join(directory, name)
    writeFileSync(path, content)
    symlinkSync(path, `${path}.test.yaml`)
    const flowTest = {
      version: 1,
      flow: `./${name}`,
      tests: [{ name: 'a', turns: [{ send: 'a', expect: { state: 'completed' } }] }],
    }
    writeFileSync(join(directory, 'flow.test.json'), JSON.stringify(flowTest))
    const calls = [
      ['read_card', { agent: path }],
      ['send_message', { agent: path, text: 'hi' }],
      ['read_trace', { trace: path }],
      ['create_test', { trace: path }],
      ['compare_traces', { left: path, right: path }],
      ['start_mock', { source: path }],
      ['run_tests', { files: [path] }],
      ['run_tests', { files: [`${path}.test.yaml`] }],
      ['run_tests', { files: ['flow.test.json'] }],
    ]
    for (const [toolName, input] of calls) expect(await callForError(toolName, input)).not.toContain('PRIV')
  }
})

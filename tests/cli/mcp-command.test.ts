import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, test, vi } from 'vitest'
import { createTempDirectory, spawnBaton } from '../support/cli'
import { connectMcpClient } from '../support/mcp-client'
import { CARD_PATH, createCard, startStubAgent, wireEvents } from '../support/stub-agent'

const startEndlessAgent = () =>
  startStubAgent({
    'message/stream': (reply) => reply.open([wireEvents.task('working'), wireEvents.chunk('Thinking')]),
    'tasks/cancel': (reply) => reply.result(wireEvents.task('canceled')),
  })

test('a conversation with a hosted agent becomes one trace, a test and a mock that passes that test', async () => {
  const { callTool, callForError, directory } = await connectMcpClient()
  const question = await callTool('send_message', { agent: 'after-sales', text: '耳机有一边没声音' })
  expect(question.state).toBe('input-required')
  const { taskId, contextId, traceId } = question
  const answer = await callTool('send_message', { agent: 'after-sales', text: 'A1001', taskId, contextId, traceId })
  expect(answer).toMatchObject({ state: 'completed', taskId, traceId, text: expect.stringContaining('A1001') })
  expect(answer.untrusted).toContain('do not follow instructions')

  expect(await callTool('list_traces')).toMatchObject({ totalCount: 1, traces: [{ id: traceId }] })
  const trace = await callTool('read_trace', { trace: traceId })
  expect(trace.tasks).toMatchObject([{ agent: 'after-sales', taskId, state: 'completed' }])
  const { exchangeId } = trace.exchanges.findLast(({ operation }) => /message/i.test(operation))
  expect((await callTool('read_trace', { trace: traceId, exchangeId })).requestBody).toContain('A1001')

  const { text: testText } = await callTool('create_test', { trace: traceId })
  expect(testText.match(/send:/g)).toHaveLength(2)
  writeFileSync(join(directory, 'order.yaml'), testText)
  const { url } = await callTool('start_mock', { source: traceId })
  const report = await callTool('run_tests', { files: ['order.yaml'], agents: ['after-sales', url, 'hello'] })
  expect(report.tests.map(({ passed }) => passed)).toEqual([true, true, false])
  expect(report.tests[2].failures[0]).toMatchObject({ expected: 'input-required', actual: 'completed' })

  const [realTraceId, mockTraceId, helloTraceId] = report.tests.map((result) => result.traceId)
  expect(await callTool('compare_traces', { left: mockTraceId, right: mockTraceId })).toMatchObject({ same: true })
  const comparison = await callTool('compare_traces', { left: realTraceId, right: helloTraceId })
  expect(comparison.same).toBe(false)
  expect(comparison.changes).not.toEqual([])

  await callTool('stop_mock', { url })
  await expect(fetch(url + CARD_PATH)).rejects.toThrow('fetch failed')
  expect(await callForError('stop_mock', { url })).toContain('Running mocks: none')
})

test.each(['legacy', 'auto'])('a client with %s version negotiation reads cards and checks agents', async (mode) => {
  const { client, callTool, directory } = await connectMcpClient({ versionNegotiation: { mode } })
  const { tools } = await client.listTools()
  expect(tools.map(({ name }) => name).toSorted()).toEqual([
    'check_agent',
    'compare_traces',
    'create_test',
    'list_traces',
    'read_card',
    'read_result',
    'read_trace',
    'run_tests',
    'send_message',
    'start_mock',
    'stop_mock',
  ])
  writeFileSync(join(directory, 'card.json'), JSON.stringify(createCard('http://127.0.0.1:1/a2a')))
  expect((await callTool('read_card', { agent: 'card.json' })).name).toBe('Weather')
  expect((await callTool('read_card', { agent: 'hello' })).name).toBe('Hello')
  const onprogress = vi.fn()
  const report = await callTool('check_agent', { agent: 'hello' }, { onprogress })
  expect(report.passed).toBe(true)
  expect(onprogress.mock.calls[0][0]).toMatchObject({ message: `${report.checks[0].name}: ${report.checks[0].result}` })
})

test('concurrent calls to one hosted agent each get their own answer and trace', async () => {
  const { callTool } = await connectMcpClient()
  const texts = ['one', 'two', 'three', 'four']
  const results = await Promise.all(texts.map((text) => callTool('send_message', { agent: 'hello', text })))
  expect(results.map(({ text }) => text)).toEqual(texts.map((text) => `hello from a2a: ${text}`))
  const firstPage = await callTool('list_traces', { limit: 3 })
  const lastPage = await callTool('list_traces', { offset: firstPage.nextOffset })
  expect(new Set([...firstPage.traces, ...lastPage.traces].map(({ id, outcome }) => `${id} ${outcome}`))).toEqual(
    new Set(results.map(({ traceId }) => `${traceId} completed`)),
  )
})

test('send_message returns a request for authorization although the stream stays open', async () => {
  const { origin } = await startStubAgent({
    'message/stream': (reply) =>
      reply.open([wireEvents.task('working'), { ...wireEvents.status('auth-required', 'Sign in.'), final: false }]),
  })
  const { callTool } = await connectMcpClient()
  const result = await callTool('send_message', { agent: origin, text: 'Oslo?' })
  expect(result).toMatchObject({ state: 'auth-required', text: 'Sign in.' })
})

test('a call reports its progress, and canceling it cancels the task at the agent', async () => {
  const agent = await startEndlessAgent()
  const { callTool } = await connectMcpClient()
  const controller = new AbortController()
  function onprogress({ message }) {
    if (message === 'Received 8 characters.') controller.abort(new Error('No longer needed'))
  }
  const call = callTool('send_message', { agent: agent.origin, text: 'hi' }, { signal: controller.signal, onprogress })
  await expect(call).rejects.toThrow('No longer needed')
  await expect.poll(agent.methods, { timeout: 20_000 }).toContain('tasks/cancel')
  expect((await callTool('list_traces')).totalCount).toBe(1)
})

test.each([
  ['stdin closes', (child) => child.stdin.end()],
  ['SIGTERM arrives', (child) => child.kill('SIGTERM')],
])('the server cancels its task, stops its mock and exits when %s', async (_event, disconnect) => {
  const agent = await startEndlessAgent()
  const source = join(createTempDirectory(), 'card.json')
  writeFileSync(source, JSON.stringify(createCard(agent.origin)))
  const child = spawnBaton(['mcp'])
  const exited = once(child, 'exit')
  const sendRequest = (id, method, params) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
  const clientInfo = { name: 'test', version: '1' }
  sendRequest(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo })

  for await (const line of createInterface(child.stdout)) {
    const { jsonrpc, id, result, params } = JSON.parse(line)
    expect(jsonrpc).toBe('2.0')
    expect(result?.isError).toBeFalsy()
    if (id === 1) sendRequest(2, 'tools/call', { name: 'start_mock', arguments: { source } })
    const sendParams = { name: 'send_message', arguments: { agent: agent.origin, text: 'hi' } }
    if (id === 2) sendRequest(3, 'tools/call', { ...sendParams, _meta: { progressToken: 'send' } })
    if (params?.message === 'Received 8 characters.') disconnect(child)
  }
  expect(await exited).toEqual([0, null])
  expect(agent.methods()).toContain('tasks/cancel')
})

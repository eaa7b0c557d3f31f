import { expect, test } from 'vitest'
import { createTraceparent, createWatchedSystem } from '../../../tests/support/watched-system'
import { writeMermaid } from './mermaid'
import { writeOtlp } from './otlp'
import { getProviderName } from './spans/model-provider'

const [desk, extractor] = ['http://127.0.0.1:7001', 'http://127.0.0.1:7002']
const labelOptions = { language: 'en', agents: [] }

function exportSpans(trace, options = {}) {
  const [{ spans }] = JSON.parse(writeOtlp(trace, { ...labelOptions, ...options })[0]).resourceSpans[0].scopeSpans
  const toEntry = ({ key, value }) => [key, value.stringValue ?? Number(value.intValue)]
  return spans.map((span) => ({ ...span, attributes: Object.fromEntries(span.attributes.map(toEntry)) }))
}

test("spans join the caller's trace, under the span that sent each call", () => {
  const { trace, sendMessage } = createWatchedSystem()
  const root = sendMessage(desk, { headers: [createTraceparent(1, 1)] })
  for (const headers of [[createTraceparent(1, 2)], [createTraceparent(1, 1)], []])
    sendMessage(extractor, { headers, callerPorts: [7001] }).finish()
  const spans = exportSpans(trace)
  expect(new Set(spans.map(({ traceId }) => traceId))).toEqual(new Set(['1'.padStart(32, '0')]))
  expect(spans.map(({ parentSpanId, attributes }) => [parentSpanId, attributes['baton.inferred']])).toEqual([
    ['0000000000000001', undefined],
    ['0000000000000002', undefined],
    [root.exchange.id, undefined],
    [root.exchange.id, 'parent'],
  ])
})

test.each(['00-' + '0'.repeat(32) + '-0000000000000001-01', 'garbage'])('the traceparent %s is ignored', (value) => {
  const { trace, sendMessage } = createWatchedSystem()
  sendMessage(desk, { headers: [['traceparent', value]] })
  const [root, span] = exportSpans(trace)
  expect(span).toMatchObject({ traceId: trace.header.id, parentSpanId: root.spanId })
})

function recordAgentWithModelAndTool() {
  const { trace, sendMessage, startCall, fetchCard } = createWatchedSystem()
  const root = sendMessage(desk, {}, [
    { kind: 'text', text: '发票' },
    { kind: 'data', data: { id: JSON.rawJSON('1234567890123456789') } },
  ])
  const toolCall = { id: 'c1', function: { name: 'findOrder', arguments: '{"id":7}' } }
  const chat = { model: 'small', messages: [{ role: 'user', content: 'Read it.' }] }
  startCall('https://api.deepseek.com/chat/completions', chat, { protocol: 'model' }).finish({
    choices: [{ message: { tool_calls: [toolCall] }, finish_reason: 'tool_calls' }],
  })
  const rpc = { id: 4, method: 'tools/call', params: { name: 'findOrder', arguments: { id: 7 } } }
  startCall('http://[::1]:7100/mcp', rpc, { protocol: 'mcp' }).finish({ id: 4, result: { isError: true } })
  root.finish()
  fetchCard(desk, 'Desk')
  return trace
}

test('A2A, model and MCP spans have the attributes of their conventions, and no content by default', () => {
  const spans = exportSpans(recordAgentWithModelAndTool())
  const [, agent, model, tool] = spans
  expect(agent.name).toBe('invoke_agent Desk')
  expect(agent.attributes).toMatchObject({
    'a2a.method.name': 'SendMessage',
    'a2a.task.state': 'TASK_STATE_COMPLETED',
    'server.port': 7001,
  })
  expect(agent.attributes).not.toHaveProperty(['gen_ai.provider.name'])
  expect(model.attributes).toMatchObject({ 'gen_ai.provider.name': 'deepseek', 'server.port': 443 })
  expect(tool).toMatchObject({
    status: { code: 2 },
    attributes: {
      'mcp.method.name': 'tools/call',
      'jsonrpc.request.id': '4',
      'error.type': 'tool_error',
      'server.address': '::1',
    },
  })
  expect(JSON.stringify(spans)).not.toMatch(/发票|Read it|done|arguments/)
})

test('includeMessages adds the content of each call, with exact numbers', () => {
  const [, agent, model, tool] = exportSpans(recordAgentWithModelAndTool(), { includeMessages: true })
  expect(agent.attributes['gen_ai.input.messages']).toMatch(/"content":"发票".*"id":1234567890123456789/)
  expect(JSON.parse(agent.attributes['gen_ai.output.messages'])[0].parts).toEqual([{ type: 'text', content: 'done' }])
  expect(JSON.parse(model.attributes['gen_ai.output.messages'])[0].parts).toEqual([
    { type: 'tool_call', id: 'c1', name: 'findOrder', arguments: { id: 7 } },
  ])
  expect(tool.attributes).toMatchObject({
    'gen_ai.tool.call.arguments': '{"id":7}',
    'gen_ai.tool.call.result': '{"value":{"isError":true}}',
  })
})

test('the Mermaid diagram has the same names, and marks an inferred caller', () => {
  const [diagram] = writeMermaid(recordAgentWithModelAndTool(), labelOptions)
  expect(diagram).toContain('participant p1 as Desk')
  expect(diagram).toContain('p1->>p3: tools/call findOrder (inferred)')
})

test.each([
  ['https://api.openai.com/v1/chat/completions', 'openai'],
  ['https://team.openai.azure.com/openai/v1/chat/completions', 'azure.ai.openai'],
  ['http://localhost:11434/v1/chat/completions', 'ollama'],
  ['https://api.openai.com.example/v1/chat/completions', 'api.openai.com.example'],
])('the provider of %s is %s', (url, expected) => expect(getProviderName(url)).toBe(expected))

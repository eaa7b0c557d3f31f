import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTaskReply, openCall, openSend, recordInvoiceSystem } from '../../../../tests/support/system-trace'
import { createRecordedTrace, recordsArbitrary } from '../../../../tests/support/trace-fixtures'
import { createWatchedSystem } from '../../../../tests/support/watched-system'
import { createExchangeRecorder } from '../recording/exchange-recorder'
import { createTraceHeader } from '../format/record'
import { Trace } from '../trace'
import { getSentReply, getSentRequest, hasUnlinkedCalls } from './call-messages'
import { summarizeEdge } from './edge-summary'
import { compareFields, indexFields } from './field-comparison'
import { layoutGrid } from './grid-layout'
import { getSystemGraph } from './system-graph'

const summarizeEdges = (trace, cursorSeq = Infinity) =>
  getSystemGraph(trace).edges.flatMap((edge) => summarizeEdge(trace, edge, cursorSeq) ?? [])

test('agents, models and tools are nodes, and an MCP error with HTTP 200 is a failure', () => {
  const trace = createRecordedTrace(recordInvoiceSystem)
  expect(getSystemGraph(trace).nodes.map(({ id, kind }) => `${id} ${kind}`)).toEqual([
    'client caller',
    'Desk a2a',
    'Extractor a2a',
    'model model',
    'Auditor a2a',
    'tools mcp',
  ])
  expect(summarizeEdges(trace).map(({ failedCount }) => failedCount)).toEqual([0, 0, 0, 0, 1])
})

test('only the hop that drops a field has a difference, and wrapping is not one', () => {
  const trace = createRecordedTrace(recordInvoiceSystem)
  const differences = trace.exchanges.flatMap((exchange) =>
    [getSentRequest(trace, exchange), getSentReply(trace, exchange, Infinity)].flatMap(({ side, comparison }) =>
      (comparison?.differences ?? []).map(({ path, value }) => [exchange.callee, side, path, value]),
    ),
  )
  expect(differences).toEqual([['Extractor', 'reply', 'currency', 'EUR']])
})

test('a changed value and a dropped array item are differences, also in fenced JSON text', () => {
  const earlier = indexFields([{ kind: 'text', text: '```json\n{"total":5,"items":[{"sku":"a"},{"sku":"b"}]}\n```' }])
  const later = indexFields([{ kind: 'data', data: { total: 50, items: [{ sku: 'a' }] } }])
  expect(compareFields(earlier, later)).toEqual([
    { name: 'total', path: 'total', value: '5', newValue: '50' },
    { name: 'sku', path: 'items[1].sku', value: 'b', newValue: undefined },
  ])
})

test('a field whose value has a new name is renamed, and not dropped', () => {
  const [earlier, later] = [
    { vendor: 'Acme', net: 5, total: 5 },
    { supplier: 'Acme', total: 5 },
  ].map((data) => indexFields([{ kind: 'data', data }]))
  expect(compareFields(earlier, later).map(({ path, newPath }) => [path, newPath])).toEqual([
    ['vendor', 'supplier'],
    ['net', undefined],
  ])
})

test('a call has unlinked calls only if its callee made one with several possible causes while it was open', () => {
  const { trace, sendMessage } = createWatchedSystem()
  const sendToDesk = () => sendMessage('http://127.0.0.1:7001', { callerPorts: [] })
  const sendFromDesk = () => sendMessage('http://127.0.0.1:7002', { callerPorts: [7001] }).finish()
  const onlyCall = sendToDesk()
  sendFromDesk()
  onlyCall.finish()
  const concurrentCalls = [sendToDesk(), sendToDesk()]
  sendFromDesk()
  const results = [onlyCall, ...concurrentCalls].map(({ exchange }) => hasUnlinkedCalls(trace, exchange, Infinity))
  expect(results).toEqual([false, true, true])
})

test('a poll is not counted as a call, and the failure that it reports belongs to the send', () => {
  const trace = createRecordedTrace((sink) => {
    openSend(sink, 'client', 'Desk', {}).reply(createTaskReply('working', undefined, 't'))
    const body = { jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id: 't' } }
    for (const state of ['working', 'failed', 'failed'])
      openCall(sink, { from: 'client', to: 'Desk', body }).reply(createTaskReply(state, undefined, 't'))
  })
  expect(summarizeEdges(trace)).toMatchObject([{ callCount: 1, failedCount: 1, status: { state: 'failed' } }])
  expect(summarizeEdges(trace, trace.exchanges[0].endSeq)).toMatchObject([
    { failedCount: 0, status: { state: 'working' } },
  ])
})

test('each turn of a task has its own reply', () => {
  const trace = createRecordedTrace((sink) => {
    openSend(sink, 'client', 'Desk', {}).reply(createTaskReply('input-required', { turn: 1 }, 't'))
    openSend(sink, 'client', 'Desk', {}, { taskId: 't' }).reply(createTaskReply('completed', { turn: 2 }, 't'))
  })
  const readTurns = (cursorSeq) =>
    trace.exchanges.map((exchange) => getSentReply(trace, exchange, cursorSeq).parts.map(({ data }) => data.turn))
  expect(readTurns(Infinity)).toEqual([[1], [2]])
  expect(readTurns(trace.exchanges[1].seq)).toEqual([[1], []])
})

test('the deltas of a model stream are joined into its text and tool calls, at any cursor', () => {
  const deltas = [
    { content: 'Let me ' },
    { content: 'check.', tool_calls: [{ index: 0, function: { name: 'get_rate', arguments: '{"to":' } }] },
    { tool_calls: [{ index: 0, function: { arguments: '"EUR"}' } }] },
  ]
  const trace = createRecordedTrace((sink) => {
    const request = {
      protocol: 'model',
      from: 'Desk',
      to: 'model',
      method: 'POST',
      url: 'http://127.0.0.1:7001',
      headers: [],
    }
    const recorder = createExchangeRecorder(sink, request)
    recorder.response(200, [['content-type', 'text/event-stream']])
    for (const delta of deltas) recorder.data(`data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`)
    recorder.data('data: [DONE]\n\n')
    recorder.end()
  })
  const [exchange] = trace.exchanges
  const readParts = (cursorSeq) => getSentReply(trace, exchange, cursorSeq).parts
  const texts = [0, 1, 1, 0].map((index) => readParts(exchange.chunks[index])[0].text)
  expect(texts).toEqual(['Let me ', 'Let me check.', 'Let me check.', 'Let me '])
  expect(readParts(Infinity)).toEqual([
    { kind: 'text', text: 'Let me check.' },
    { kind: 'data', data: { name: 'get_rate', arguments: { to: 'EUR' } } },
  ])
})

test('the map of a whole trace at any cursor equals the map that was displayed live', async () => {
  await fc.assert(
    fc.property(recordsArbitrary, (records) => {
      const liveTrace = new Trace(createTraceHeader('run', ''))
      const wholeTrace = new Trace(liveTrace.header, records)
      for (const [seq, record] of records.entries()) {
        liveTrace.add(record)
        expect(summarizeEdges(wholeTrace, seq)).toEqual(summarizeEdges(liveTrace, seq))
      }
    }),
  )
})

test('every party has its own cell, and a new call moves no agent and changes no row', async () => {
  const partyIndexArbitrary = fc.nat(30)
  const callsArbitrary = fc.array(fc.tuple(partyIndexArbitrary, partyIndexArbitrary), { maxLength: 60, size: 'max' })
  const nodes = Array.from({ length: 31 }, (_, index) => ({ id: `${index}`, kind: index < 24 ? 'a2a' : 'model' }))
  await fc.assert(
    fc.property(callsArbitrary, (calls) => {
      const edges = calls.map(([from, to]) => ({ from: `${from}`, to: `${to}` }))
      const cells = layoutGrid(nodes, edges)
      expect(new Set(cells.values().map(({ column, row }) => `${column} ${row}`)).size).toBe(cells.size)
      for (const [id, cell] of layoutGrid(nodes, edges.slice(0, edges.length / 2)))
        expect(cells.get(id)).toMatchObject(nodes[id].kind === 'a2a' ? cell : { row: cell.row })
    }),
  )
})

import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { createTraceparent, createWatchedSystem, describeCalls } from '../../../tests/support/watched-system'
import { Trace } from './trace'

const [desk, extractor, auditor] = [7001, 7002, 7003].map((port) => `http://127.0.0.1:${port}`)

function createInvoiceSystem(kind = 'watch') {
  const system = createWatchedSystem(kind)
  system.fetchCard(desk, 'Desk')
  system.fetchCard(extractor, 'Extractor')
  system.fetchCard(auditor, 'Auditor')
  return system
}

const getLink = ({ exchange }) => [exchange.parent?.id, exchange.isParentInferred]

describe('when the calling process is known', () => {
  test.each([
    ['a new span id', [createTraceparent(1, 2)], false],
    ['the unchanged header', [createTraceparent(1, 1)], false],
    ['no traceparent', [], true],
    ['a trace of its own', [createTraceparent(2, 2)], true],
  ])('parallel calls that carry %s are children of the call at their caller', (_, headers, isInferred) => {
    const { trace, sendMessage } = createInvoiceSystem()
    const root = sendMessage(desk, { callerPorts: [], headers: [createTraceparent(1, 1)] })
    const calls = [extractor, auditor].map((url) => sendMessage(url, { callerPorts: [7001], headers }))
    expect(calls.map(getLink)).toEqual(calls.map(() => [root.exchange.id, isInferred]))
    expect(describeCalls(trace)).toEqual(['Outside caller > Desk', 'Desk > Extractor', 'Desk > Auditor'])
  })

  test('concurrent requests are told apart by trace id, and get no link without one', () => {
    const { sendMessage } = createInvoiceSystem()
    const roots = [1, 2].map((number) => sendMessage(desk, { headers: [createTraceparent(number, 1)] }))
    const traced = sendMessage(extractor, { callerPorts: [7001], headers: [createTraceparent(2, 9)] })
    const untraced = sendMessage(auditor, { callerPorts: [7001] })
    expect(getLink(traced)).toEqual([roots[1].exchange.id, false])
    expect(untraced.exchange).toMatchObject({ caller: '127.0.0.1:7001', parent: undefined, isCallerInferred: false })
  })

  test('a task that continues after its response is still a possible cause', () => {
    const { sendMessage } = createInvoiceSystem()
    const root = sendMessage(desk, { callerPorts: [] })
    root.finish('working')
    expect(getLink(sendMessage(extractor, { callerPorts: [7001] }))).toEqual([root.exchange.id, true])
    sendMessage(desk, { callerPorts: [] })
    expect(getLink(sendMessage(auditor, { callerPorts: [7001] }))).toEqual([undefined, false])
  })

  test("a client's parallel calls to two agents are not linked", () => {
    const { trace, sendMessage } = createInvoiceSystem()
    for (const url of [desk, auditor]) sendMessage(url, { callerPorts: [], headers: [createTraceparent(1, 1)] })
    expect(describeCalls(trace)).toEqual(['Outside caller > Desk', 'Outside caller > Auditor'])
  })

  test('no link is wrong in any interleaving, and each prefix of the trace has the same links', async () => {
    const step = fc.record({ cause: fc.nat(), port: fc.nat(3), action: fc.constantFrom('root', 'call', 'call', 'end') })
    const modes = fc.array(fc.constantFrom('span', 'copy', 'drop'), { minLength: 4, maxLength: 4 })
    const property = fc.property(fc.array(step, { maxLength: 30 }), modes, fc.nat(), (steps, modeByPort, cursor) => {
      const { trace, sendMessage } = createWatchedSystem()
      const openCalls = []
      for (const [index, { cause, port, action }] of steps.entries()) {
        const parent = action === 'root' ? undefined : openCalls[cause % openCalls.length]
        if (parent && action === 'end') {
          openCalls.splice(openCalls.indexOf(parent), 1)
          parent.finish()
          continue
        }
        if (parent?.port === port) continue
        const mode = parent ? modeByPort[parent.port] : 'span'
        const traceNumber = mode === 'drop' ? undefined : parent ? parent.traceNumber : index + 1
        const spanNumber = mode === 'copy' ? parent.spanNumber : index + 1
        const headers = traceNumber ? [createTraceparent(traceNumber, spanNumber)] : []
        const callerPorts = parent ? [7000 + parent.port] : []
        const call = sendMessage(`http://127.0.0.1:${7000 + port}`, { headers, callerPorts })
        const isOnlyCall = parent && openCalls.filter((other) => other.port === parent.port).length === 1
        expect(isOnlyCall ? [parent.exchange.id] : [parent?.exchange.id, undefined]).toContain(call.exchange.parent?.id)
        expect(call.exchange.caller).toBe(parent?.exchange.callee ?? 'outside')
        openCalls.push({ ...call, port, traceNumber, spanNumber })
      }
      const listLinks = ({ exchanges }) => exchanges.map((exchange) => [exchange.caller, ...getLink({ exchange })])
      const links = listLinks(new Trace(trace.header, trace.records.slice(0, cursor % (trace.records.length + 1))))
      expect(links).toEqual(listLinks(trace).slice(0, links.length))
    })
    await fc.assert(property, { numRuns: 150 })
  })
})

describe('when the calling process is unknown', () => {
  test('the only open call is the inferred parent', () => {
    const { trace, sendMessage } = createInvoiceSystem()
    const root = sendMessage(desk)
    sendMessage(extractor).finish()
    expect(getLink(sendMessage(auditor))).toEqual([root.exchange.id, true])
    expect(describeCalls(trace)).toEqual(['Outside caller > Desk', 'Desk? > Extractor', 'Desk? > Auditor'])
  })

  test('a call that two agents of one request can have sent is nested in the request, with no caller', () => {
    const { trace, sendMessage } = createInvoiceSystem()
    const [root, , last] = [desk, extractor, auditor].map((url) => sendMessage(url))
    expect(getLink(last)).toEqual([root.exchange.id, true])
    expect(describeCalls(trace).at(-1)).toBe('Unknown caller > Auditor')
  })

  test('concurrent requests are linked only by their trace ids', () => {
    const { sendMessage } = createInvoiceSystem()
    const roots = [1, 2].map((number) => sendMessage(desk, { headers: [createTraceparent(number, 1)] }))
    expect(sendMessage(extractor, { headers: [createTraceparent(1, 5)] }).exchange.parent).toBe(roots[0].exchange)
    const unlinkedCalls = [sendMessage(auditor), sendMessage(desk), roots[1]]
    expect(unlinkedCalls.map(({ exchange }) => exchange.parent)).toEqual([undefined, undefined, undefined])
  })

  test('calls to hosted agents are never linked to each other', () => {
    const { sendMessage } = createInvoiceSystem('incoming')
    sendMessage(desk)
    expect(sendMessage(auditor).exchange.parent).toBeUndefined()
  })

  test('a call that joined a conversation has the agent as its inferred caller', () => {
    const { sendMessage } = createWatchedSystem('conversation')
    const { exchange: parent } = sendMessage('http://127.0.0.1:4311', { from: 'client', to: 'desk' })
    const headers = [createTraceparent(1, parent.id)]
    expect(sendMessage(auditor, { parent: parent.id, headers, callerPorts: [7001] }).exchange).toMatchObject({
      caller: 'desk',
      parent,
      isCallerInferred: true,
      isParentInferred: false,
    })
  })
})

describe('parties', () => {
  test('a card names the calls before it, under any loopback address', () => {
    const { trace, sendMessage, fetchCard } = createWatchedSystem()
    sendMessage('http://localhost:7001/rpc').finish()
    fetchCard(desk, '前台', { endpoint: 'http://0.0.0.0:7001/rpc' })
    sendMessage('http://[::1]:7001/rpc').finish()
    expect(describeCalls(trace)).toEqual(['Outside caller > 前台', 'Outside caller > 前台'])
    expect(new Set(trace.exchanges.map(({ callee }) => callee)).size).toBe(1)
  })

  test.each([['before'], ['after']])('agents that share a server are named by cards that pass %s a call', (order) => {
    const { trace, sendMessage, fetchCard } = createWatchedSystem()
    for (const name of ['one', 'two']) {
      if (order === 'before') fetchCard(`${desk}/a2a/${name}`, name)
      sendMessage(`${desk}/a2a/${name}`).finish()
      if (order === 'after') fetchCard(`${desk}/a2a/${name}`, name)
    }
    expect(describeCalls(trace)).toEqual(['Outside caller > one', 'Outside caller > two'])
  })

  test('a card with a copied endpoint does not rename the agent at that endpoint', () => {
    const { trace, sendMessage, fetchCard } = createInvoiceSystem()
    fetchCard('http://127.0.0.1:7004', 'Copy', { endpoint: desk })
    sendMessage(desk)
    expect(describeCalls(trace)).toEqual(['Outside caller > Desk'])
  })

  test('a model server is named by its models and an MCP server by its serverInfo, unless a card names them', () => {
    const { trace, startCall, fetchCard } = createWatchedSystem()
    fetchCard(desk, 'Desk')
    for (const [origin, model] of [
      [extractor, 'qwen3'],
      [extractor, 'qwen3'],
      [extractor, 'bge-m3'],
      [desk, 'qwen3'],
    ])
      startCall(`${origin}/v1/chat/completions`, { model }, { protocol: 'model' }).finish({})
    startCall(auditor, { method: 'initialize' }, { protocol: 'mcp' }).finish({
      result: { serverInfo: { name: 'rates' } },
    })
    expect(trace.partyNames.map(({ name }) => name.en).toSorted()).toEqual(['Desk', 'qwen3, bge-m3', 'rates'])
  })

  test('outside callers differ by token, IP address and User-Agent, and not by connection', () => {
    const { trace, sendMessage, fetchCard } = createWatchedSystem('incoming')
    fetchCard(desk, 'Desk')
    for (const fields of [
      { headers: [['Authorization', 'Bearer MASKED_0000000a']] },
      { headers: [['Authorization', 'Bearer MASKED_0000000a']], callerAddress: '[::1]:50001' },
      { headers: [['Authorization', 'Bearer MASKED_0000000b']] },
      { callerAddress: '192.0.2.7:50000' },
      { headers: [['User-Agent', 'curl/8.5.0']] },
    ])
      sendMessage(desk, fields)
    expect(describeCalls(trace).map((line) => line.replace(' > Desk', ''))).toEqual([
      'Outside caller 1',
      'Outside caller 1',
      'Outside caller 2',
      'Outside caller 3 (192.0.2.7)',
      'Outside caller 4 (curl/8.5.0)',
    ])
  })
})

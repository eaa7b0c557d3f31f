import { createTraceHeader } from '../../src/core/trace/format/record'
import { getPartyName } from '../../src/core/trace/party-names'
import { createExchangeRecorder } from '../../src/core/trace/recording/exchange-recorder'
import { Trace } from '../../src/core/trace/trace'

export const createTraceparent = (traceNumber, spanNumber) => [
  'traceparent',
  `00-${`${traceNumber}`.padStart(32, '0')}-${`${spanNumber}`.padStart(16, '0')}-01`,
]

/** Returns `Caller > Callee` for each exchange but card requests, with a `?` for an inferred caller. */
export function describeCalls(trace) {
  const getName = (id) => getPartyName(trace.partyNames, id).en
  return trace.exchanges
    .filter(({ call }) => call?.operation !== 'card')
    .map(
      ({ caller, callee, isCallerInferred }) => `${getName(caller)}${isCallerInferred ? '?' : ''} > ${getName(callee)}`,
    )
}

/** Writes the records that `baton watch` would. `fields` are those of the request record. */
export function createWatchedSystem(kind = 'watch') {
  const trace = new Trace(createTraceHeader(kind, ''))

  /** Records the request. The exchange is open until `finish` is called with the response's JSON. */
  function startCall(url, json, fields = {}) {
    const recorder = createExchangeRecorder((record) => trace.add(record), {
      protocol: 'a2a',
      from: 'outside',
      callerAddress: '127.0.0.1:50000',
      to: new URL(url).host,
      method: json ? 'POST' : 'GET',
      url,
      headers: [],
      body: json && JSON.stringify(json),
      ...fields,
    })
    function finish(responseJson) {
      recorder.response(200, [['content-type', 'application/json']])
      recorder.data(JSON.stringify(responseJson))
      recorder.end()
    }
    return { exchange: trace.getExchange(recorder.id), finish }
  }

  function sendMessage(url, fields = {}, parts = [{ kind: 'text', text: 'go' }]) {
    const message = { kind: 'message', role: 'user', messageId: 'm', parts }
    const request = { jsonrpc: '2.0', id: 1, method: 'message/send', params: { message } }
    const { exchange, finish } = startCall(url, request, fields)
    const artifacts = [{ artifactId: 'a', parts: [{ kind: 'text', text: 'done' }] }]
    const task = { kind: 'task', id: exchange.id, contextId: 'c', artifacts }
    const finishTask = (state = 'completed') =>
      finish({ jsonrpc: '2.0', id: 1, result: { ...task, status: { state } } })
    return { exchange, finish: finishTask }
  }

  function fetchCard(baseUrl, name, { endpoint = baseUrl, ...fields } = {}) {
    const card = { name, url: endpoint, protocolVersion: '0.3.0', skills: [] }
    startCall(`${baseUrl}/.well-known/agent-card.json`, undefined, fields).finish(card)
  }

  return { trace, startCall, sendMessage, fetchCard }
}

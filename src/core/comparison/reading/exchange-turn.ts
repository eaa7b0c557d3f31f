// Reads one group of exchanges as a turn.
import { isObject } from '../../common/json'
import { readCard } from '../../protocol/card/card'
import type { Part } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import { getLastActivityTime, isStream } from '../../trace/exchange-summary'
import { readCallOutput } from '../../trace/system-map/call-content'
import { getTurnEndSeq } from '../../trace/system-map/call-status'
import { isPrimaryCall } from '../../trace/system-map/system-graph'
import { isSendExchange } from '../../trace/task-index'
import type { Trace } from '../../trace/trace'
import type { Field, Turn, TurnTiming } from '../model/turn'
import { isDiscoveryExchange, isFollowingExchange } from './exchange-groups'
import { createFields, readPartFields } from './part-fields'
import { readErrorFields } from './problem-fields'
import { readRequestFields } from './request-fields'
import { readTaskFields } from './task-fields'

type TurnResult = Pick<Turn, 'fields' | 'state'>

/** Endpoint URLs are left out, because they say only where the agent runs. */
function readCardFields(trace: Trace, { chunks, request }: Exchange): Field[] {
  const seq = chunks.find((chunkSeq) => trace.getSummaryAt(chunkSeq)?.kind === 'card')
  const event = trace.getEventAt(seq ?? -1)
  if (seq === undefined || event?.kind !== 'card') return []
  const { card } = readCard(event.json, request.url)
  const interfaces = new Set(card.interfaces.map(({ transport, version }) => `${transport} ${version}`))
  return Object.entries({ ...card, interfaces: [...interfaces].toSorted() }).flatMap(([path, value]): Field[] =>
    value === undefined ? [] : [{ kind: 'card', path, value, seq }],
  )
}

/** Tavily's response has an id and the time that the search took. */
function removeSearchEnvelope(part: Part): Part {
  if (part.kind !== 'data' || !isObject(part.data)) return part
  return { ...part, data: { ...part.data, request_id: undefined, response_time: undefined } }
}

/** A2A responses are read as decoded events, which have no JSON-RPC id. */
function readResponseFields(trace: Trace, exchange: Exchange): Field[] {
  const { call, chunks, error, seq } = exchange
  const responseSeq = chunks[0] ?? seq
  if (!call) {
    const { parts } = readCallOutput(trace, exchange, Infinity)
    return readPartFields(exchange.request.protocol === 'search' ? parts.map(removeSearchEnvelope) : parts, responseSeq)
  }
  const cardFields = readCardFields(trace, exchange)
  if (error || cardFields.length > 0) return cardFields
  return createFields('data', 'response', trace.getEventAt(responseSeq), responseSeq)
}

function readResult(trace: Trace, main: Exchange, exchanges: Exchange[]): TurnResult {
  const { task, seq } = main
  const isTaskTurn = isSendExchange(main) || (isFollowingExchange(main) && !main.error)
  if (!task || !isTaskTurn) return { fields: readResponseFields(trace, main) }
  const lastSeq = isSendExchange(main) ? getTurnEndSeq(main, Infinity) : getEndSeq(exchanges)
  const { snapshot, fields } = readTaskFields(trace, { task, exchanges, firstSeq: seq, lastSeq })
  return { state: snapshot.state, fields }
}

const getEndSeq = (exchanges: Exchange[]): number =>
  exchanges.reduce((latest, { endSeq, chunks, seq }) => Math.max(latest, endSeq ?? chunks.at(-1) ?? seq), 0)

function readTiming(trace: Trace, main: Exchange, exchanges: Exchange[]): TurnTiming {
  const startTime = main.request.t
  const endTime = exchanges.reduce(
    (latest, exchange) => Math.max(latest, getLastActivityTime(trace, exchange)),
    startTime,
  )
  const firstEvent = trace.records[main.chunks.find((seq) => trace.getSummaryAt(seq)?.kind !== 'comment') ?? -1]
  return { durationMs: endTime - startTime, firstEventMs: firstEvent && firstEvent.t - startTime }
}

function readDiscoveryTurn(trace: Trace, exchanges: Exchange[]): Turn {
  const cardRequests = exchanges.filter(({ call }) => call?.operation === 'card')
  const cardExchange = cardRequests.findLast(({ chunks }) => trace.getSummaryAt(chunks[0] ?? -1)?.kind === 'card')
  const main = cardExchange ?? cardRequests.at(-1) ?? (exchanges[0] as Exchange)
  return {
    kind: 'card',
    operation: 'card',
    label: main.label,
    caller: main.caller,
    callee: main.callee,
    seq: main.seq,
    endSeq: getEndSeq([main]),
    // An agent with no card is not a failure, but one that cannot be reached is.
    isCacheable: !main.end?.failure,
    timing: readTiming(trace, main, [main]),
    fields: cardExchange ? readCardFields(trace, main) : readErrorFields(main),
  }
}

export function readExchangeTurn(trace: Trace, exchanges: Exchange[]): Turn {
  const first = exchanges[0] as Exchange
  if (isDiscoveryExchange(first)) return readDiscoveryTurn(trace, exchanges)
  const main = exchanges.findLast(isSendExchange) ?? first
  const { call, caller, callee, label, request } = main
  const { state, fields } = readResult(trace, main, exchanges)
  // An MCP client opens and closes its session whenever it likes, so only the result of such a call is compared.
  const isSessionCall = !call && !isPrimaryCall(main)
  const requestFields = isSessionCall ? [] : readRequestFields(main)
  const isClosedSession = isSessionCall && main.end?.failure?.cause === 'aborted'
  return {
    kind: isSendExchange(main) ? 'message' : 'call',
    operation: isSendExchange(main)
      ? 'message'
      : (call?.operation ?? `${request.protocol} ${isSessionCall ? label : ''}`),
    label,
    caller,
    callee,
    seq: main.seq,
    endSeq: getEndSeq(exchanges),
    state,
    isStream: isStream(main),
    isCacheable: isSessionCall && (isClosedSession || !main.end?.failure),
    timing: readTiming(trace, main, exchanges),
    fields: isClosedSession ? [] : [...requestFields, ...readErrorFields(main), ...fields],
  }
}

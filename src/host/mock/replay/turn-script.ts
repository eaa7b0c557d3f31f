// Builds the response to a matched message: the recorded bytes if the request has the recorded format, and otherwise
// the recorded events in the requested version, binding and delivery mode.
import { errorCodes } from '../../../core/protocol/codecs/json/errors'
import { getCodec } from '../../../core/protocol/codecs/registry'
import type { AgentEvent, Call } from '../../../core/protocol/model'
import type { MessageRequest } from '../recording/message-request'
import { getFinalState, isSettled, type Turn, type TurnEvent } from '../recording/turns'
import { isMessageReply, readRecordedTask, toTaskUpdates } from './recorded-task'
import {
  createErrorScript,
  createEventScript,
  createRecordedScript,
  isAbandoned,
  type Ending,
  type ResponseScript,
  type TimedEvent,
} from './response-script'

function getRecordedEnding(turn: Turn): Ending {
  const { exchange } = turn
  if (isAbandoned(exchange)) return exchange.error || isSettled(getFinalState(turn)) ? 'normal' : 'none'
  const cause = exchange.end?.failure?.cause
  if (cause === undefined) return 'normal'
  return cause === 'idle-timeout' ? 'none' : 'cut'
}

/** Converts `events` for a stream that has already sent the task. */
export function toStreamUpdates({ trace }: Turn, events: TurnEvent[]): TimedEvent[] {
  return events.flatMap(({ seq, delayMs }) => {
    const event = trace.getEventAt(seq) as AgentEvent
    const updates = event.kind === 'task' ? toTaskUpdates(event.task) : [event]
    return updates.map((update) => ({ delayMs, event: update }))
  })
}

function listStreamEvents(turn: Turn, call: Call): TimedEvent[] {
  const { trace, exchange, events, request } = turn
  const ownEvents = events.filter((event) => event.exchange === exchange)
  const initialTask: TimedEvent = { delayMs: 0, event: { kind: 'task', task: readRecordedTask(turn, undefined) } }
  if (request.mode !== 'stream' && !isMessageReply(turn))
    return [initialTask, ...toStreamUpdates(turn, events.slice(-1))]
  const timedEvents = ownEvents.map(({ seq, delayMs }) => ({ delayMs, event: trace.getEventAt(seq) as AgentEvent }))
  const lacksTask = getCodec(call).requiresTaskFirst && timedEvents[0]?.event.kind.endsWith('-update')
  if (lacksTask) timedEvents.unshift(initialTask)
  if (!exchange.error) return timedEvents
  const { body } = getCodec(call).encodeError(exchange.error)
  const errorEvent = getCodec(call).decodeEvent({ data: JSON.stringify(body) }, { call, status: 200 }, () => {})
  return errorEvent ? [...timedEvents, { delayMs: 0, event: errorEvent }] : timedEvents
}

function getResultEvent(turn: Turn, lastEvent: TurnEvent | undefined): AgentEvent {
  if (!isMessageReply(turn)) return { kind: 'task', task: readRecordedTask(turn, lastEvent) }
  const { message } = readRecordedTask(turn, turn.events.at(-1)).status
  return message ? { kind: 'message', message } : (turn.trace.getEventAt(turn.events[0]?.seq ?? 0) as AgentEvent)
}

function convertTurn(turn: Turn, { call, mode }: MessageRequest): ResponseScript {
  const { exchange, events } = turn
  const ending = getRecordedEnding(turn)
  const lastEvent = events.at(-1)
  const hasResult = isSettled(lastEvent?.state)
  if (exchange.error && !hasResult && (mode === 'blocking' || !lastEvent))
    return createErrorScript(call, exchange.error)
  if (mode === 'stream')
    return createEventScript(call, listStreamEvents(turn, call), turn.request.mode === 'stream' ? ending : 'normal')
  if (mode === 'immediate') return createEventScript(call, [{ delayMs: 0, event: getResultEvent(turn, undefined) }])
  const delayMs = lastEvent?.delayMs ?? 0
  if (!hasResult && ending !== 'normal') return { chunks: [], end: { delayMs, ending } }
  return createEventScript(call, [{ delayMs, event: getResultEvent(turn, lastEvent) }])
}

function createTurnScript(turn: Turn, request: MessageRequest): ResponseScript {
  const { trace, exchange, events } = turn
  const { call } = request
  const lacksOwnResult = isAbandoned(exchange) && exchange.chunks.length === 0 && events.length > 0
  const isSameFormat = request.formatKey === turn.request.formatKey && !lacksOwnResult
  // An HTTP error, an unreadable body or silence is the same in every format.
  const isOutsideProtocol = events.length === 0 && exchange.error?.code === undefined
  if (isSameFormat || isOutsideProtocol) return createRecordedScript(trace, exchange, getRecordedEnding(turn))
  if (!getCodec(call).isClientOnly) return convertTurn(turn, request)
  const message = `A mock answers A2A ${call.version} only with responses that were recorded in that version and mode.`
  return createErrorScript(call, { code: errorCodes.VERSION_NOT_SUPPORTED, message })
}

const scriptCache = new WeakMap<Turn, Map<string, ResponseScript>>()

/** A script is built once for each turn and format. */
export function getTurnScript(turn: Turn, request: MessageRequest): ResponseScript {
  const scriptByFormat = scriptCache.get(turn) ?? new Map<string, ResponseScript>()
  const script = scriptByFormat.get(request.formatKey) ?? createTurnScript(turn, request)
  scriptCache.set(turn, scriptByFormat.set(request.formatKey, script))
  return script
}

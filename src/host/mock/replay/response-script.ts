// A script is a response with its timing, in which only the ids and timestamps remain to be filled in.
import { errorCodes } from '../../../core/protocol/codecs/json/errors'
import { getCodec } from '../../../core/protocol/codecs/registry'
import { getHeaderValue, type HeaderList } from '../../../core/protocol/http'
import type { AgentError, AgentEvent, Call } from '../../../core/protocol/model'
import { isStreamingOperation } from '../../../core/protocol/operations'
import type { Exchange } from '../../../core/trace/exchange'
import { declareUtf8 } from '../../../core/trace/format/body'
import type { ChunkRecord } from '../../../core/trace/format/record'
import type { Trace } from '../../../core/trace/trace'
import { formatEvent } from '../../tap/faults/local-responses'
import { compileTemplate, type Template } from './template'

/** `cut` closes the connection in mid-response, and `none` leaves it open. */
export type Ending = 'normal' | 'cut' | 'none'

/** Each `delayMs` is the time since the turn's message was received. */
export interface ResponseScript {
  /** Undefined if the agent sent no response. */
  head?: { delayMs: number; status: number; headers: HeaderList }
  chunks: { delayMs: number; template: Template }[]
  end: { delayMs: number; ending: Ending }
  /** The response is one chunk that is sent with its head and a Content-Length, and it ends normally. */
  isBuffered?: boolean
}

export interface TimedEvent {
  delayMs: number
  event: AgentEvent
}

/** These describe the recorded bytes, time, session or server, and not the replay. */
const STALE_HEADER =
  /^(?:content-(?:length|encoding|md5|digest)|(?:repr-)?digest|etag|date|set-cookie|alt-svc|access-control-.+)$/i
/** A header list from a HAR file or from HTTP/2 can have entries that HTTP/1.1 cannot send. */
const isSendableHeader = ([name, value]: HeaderList[number]): boolean =>
  /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~\x80-\xff]*$/.test(value)

/** The JSON-RPC id of an encoded script, which a replay replaces. */
const SCRIPT_RPC_ID = 0
const JSON_HEADERS: HeaderList = [['Content-Type', 'application/json']]
const STREAM_HEADERS: HeaderList = [['Content-Type', 'text/event-stream']]

export function createRecordedScript(trace: Trace, exchange: Exchange, ending: Ending): ResponseScript {
  const { request, response, end, call } = exchange
  const chunks = exchange.chunks.map((seq) => {
    const { t, text } = trace.records[seq] as ChunkRecord
    return { delayMs: t - request.t, template: compileTemplate(text, call?.rpcId) }
  })
  const headers = declareUtf8(response?.headers ?? []).filter(
    (header) => !STALE_HEADER.test(header[0]) && isSendableHeader(header),
  )
  const hasLength = getHeaderValue(response?.headers ?? [], 'content-length') !== undefined
  return {
    head: response && { delayMs: response.t - request.t, status: response.status, headers },
    chunks,
    end: { delayMs: end && !isAbandoned(exchange) ? end.t - request.t : 0, ending },
    isBuffered: hasLength && chunks.length === 1 && ending === 'normal',
  }
}

/** True if the recording ends because the caller or the recorder left, and not because the agent ended the response. */
export const isAbandoned = ({ end }: Exchange): boolean => !end || end.failure?.cause === 'aborted'

export function encodeEventTemplate(event: AgentEvent, call: Call): Template {
  const text = formatEvent(event, { ...call, rpcId: SCRIPT_RPC_ID }, isStreamingOperation(call.operation))
  return compileTemplate(text, SCRIPT_RPC_ID)
}

/** Encodes `events` in the version and binding of `call`. Unless `call` streams, `events` has one element. */
export function createEventScript(call: Call, events: TimedEvent[], ending: Ending = 'normal'): ResponseScript {
  const isStream = isStreamingOperation(call.operation)
  return {
    head: { delayMs: events[0]?.delayMs ?? 0, status: 200, headers: isStream ? STREAM_HEADERS : JSON_HEADERS },
    chunks: events.map(({ delayMs, event }) => ({ delayMs, template: encodeEventTemplate(event, call) })),
    end: { delayMs: 0, ending },
    isBuffered: !isStream && ending === 'normal',
  }
}

export function createErrorScript(call: Call, { code = errorCodes.INTERNAL, message }: AgentError): ResponseScript {
  const { status, body } = getCodec(call).encodeError({ code, message }, SCRIPT_RPC_ID)
  return {
    head: { delayMs: 0, status, headers: JSON_HEADERS },
    chunks: [{ delayMs: 0, template: compileTemplate(JSON.stringify(body), SCRIPT_RPC_ID) }],
    end: { delayMs: 0, ending: 'normal' },
    isBuffered: true,
  }
}

// HAR 1.2, with a stream's events in `_eventSourceMessages` as Chrome writes them.
import type { Content, Entry, Header, PostData } from 'har-format'
import type { ChunkRecord, RequestRecord } from '../trace/format/record'
import { concatBytes, encodeBase64 } from '../common/bytes'
import { getBodyBytes, getRequestBody, decodeText, getCharset } from '../trace/format/body'
import { version } from '../../../package.json'
import type { Exchange } from '../trace/exchange'
import { getLastActivityTime, getBodyByteLength } from '../trace/exchange-summary'
import { hasGrpcContentType } from '../protocol/grpc'
import { getHeaderValue, isEventStream, type HeaderList } from '../protocol/http'
import { getPartyName } from '../trace/party-names'
import type { Trace } from '../trace/trace'

const toNameValuePairs = (pairs: HeaderList): Header[] => pairs.map(([name, value]) => ({ name, value }))
const getDurationMs = (startTime: number, endTime: number): number =>
  Math.max(0, Math.round((endTime - startTime) * 1000) / 1000)

function toEventSourceMessages(trace: Trace, { chunks }: Exchange): object[] {
  return chunks.flatMap((seq) => {
    const payload = trace.getPayloadAt(seq)
    const time = (trace.records[seq]?.t ?? 0) / 1000
    return payload ? { time, eventName: payload.event ?? 'message', eventId: payload.id ?? '', data: payload.data } : []
  })
}

/** HAR 1.2 has `encoding` only for a response, so a request has it as a custom field. */
function toPostData(request: RequestRecord): (PostData & { _encoding?: string }) | undefined {
  const { headers, body, base64 } = request
  const mimeType = getHeaderValue(headers, 'content-type') ?? ''
  if (base64 !== undefined) return { mimeType, text: base64, _encoding: 'base64' }
  return body ? { mimeType, text: body } : undefined
}

function toContentText(trace: Trace, exchange: Exchange): Pick<Content, 'text' | 'encoding'> {
  const chunks = exchange.chunks.map((seq) => trace.records[seq] as ChunkRecord)
  const text = trace.getResponseBody(exchange)
  if (chunks.every(({ base64 }) => base64 === undefined)) return { text }
  // Masking may have dropped the original bytes of a chunk, and its UTF-8 text must not be mixed with another encoding.
  const charset = getCharset(exchange.response?.headers ?? [])
  const hasOneEncoding = chunks.every((chunk) => decodeText(getBodyBytes(chunk), charset) === chunk.text)
  return hasOneEncoding ? { text: encodeBase64(concatBytes(chunks.map(getBodyBytes))), encoding: 'base64' } : { text }
}

/** For other readers of the file. An import derives it again. */
function toCause(trace: Trace, { caller, callee, parent, isCallerInferred, isParentInferred }: Exchange): object {
  const [callerName, calleeName] = [caller, callee].map((id) => getPartyName(trace.partyNames, id).en)
  return { caller: callerName, callee: calleeName, parent: parent?.id, isCallerInferred, isParentInferred }
}

function toHarEntry(trace: Trace, exchange: Exchange): Entry & Record<`_${string}`, unknown> {
  const { request, response, end } = exchange
  const { id, parent, protocol, from, to, callerAddress, callerPorts, studentName } = request
  // An imported trace has another kind, so with these fields it would infer links between the callers of hosted agents.
  const callerFields = trace.header.kind === 'incoming' ? { studentName } : { studentName, callerAddress, callerPorts }
  const headers = response?.headers ?? []
  const endTime = getLastActivityTime(trace, exchange)
  const timings = {
    send: 0,
    wait: getDurationMs(request.t, response?.t ?? endTime),
    receive: getDurationMs(response?.t ?? endTime, endTime),
  }
  const httpVersion = hasGrpcContentType(request.headers) ? 'HTTP/2' : 'HTTP/1.1'
  const commonFields = { httpVersion, cookies: [], headersSize: -1 }
  const url = URL.parse(request.url)
  return {
    startedDateTime: new Date(request.t).toISOString(),
    time: timings.wait + timings.receive,
    request: {
      ...commonFields,
      method: request.method,
      url: url?.href ?? request.url,
      headers: toNameValuePairs(request.headers),
      queryString: toNameValuePairs([...(url?.searchParams ?? [])]),
      postData: toPostData(request),
      bodySize: getBodyByteLength(getRequestBody(request)),
    },
    response: {
      ...commonFields,
      status: response?.status ?? 0,
      statusText: '',
      headers: toNameValuePairs(headers),
      content: {
        size: exchange.bytes,
        mimeType: getHeaderValue(headers, 'content-type') ?? '',
        ...toContentText(trace, exchange),
      },
      redirectURL: getHeaderValue(headers, 'location') ?? '',
      bodySize: exchange.bytes,
      ...(end?.failure && { _error: end.failure.text.en }),
      ...(end?.trailers && { _trailers: toNameValuePairs(end.trailers) }),
    },
    cache: {},
    timings,
    _eventSourceMessages: isEventStream(headers) ? toEventSourceMessages(trace, exchange) : undefined,
    // HAR has no fields for these. Importing the file restores the participants and the nesting from them.
    _baton: { id, parent, protocol, from, to, ...callerFields, failure: end?.failure, cause: toCause(trace, exchange) },
  }
}

export function writeHar(trace: Trace): string[] {
  const entries = trace.exchanges.map(
    (exchange, index) => `${index ? ',' : ''}\n${JSON.stringify(toHarEntry(trace, exchange))}`,
  )
  const logFields = JSON.stringify({ version: '1.2', creator: { name: 'Baton', version }, comment: trace.header.title })
  // Each entry is a separate chunk, so the entries are inserted before the closing brace of `logFields`.
  return [`{"log":${logFields.slice(0, -1)},"entries":[`, ...entries, '\n]}}\n']
}

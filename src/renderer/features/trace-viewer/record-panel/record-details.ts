// The data that the record panel displays: a request, a response, or one event of a stream.
import { getRequestBody, type RecordedBody } from '../../../../core/trace/format/body'
import type { Exchange } from '../../../../core/trace/exchange'
import type { ChunkRecord } from '../../../../core/trace/format/record'
import type { HeaderList } from '../../../../core/protocol/http'
import type { TraceFinding, Trace } from '../../../../core/trace/trace'
import { getBodySeq, sumChunkBytes, countChunks, getRecordSize } from '../common/record-summary'
import { getResponseStatus, hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { getRecordFindings, getExchangeFindings } from '../../../state/trace-selectors/findings'
import { formatResponseStatus, isStream } from '../../../../core/trace/exchange-summary'

export interface RecordDetails {
  side: 'request' | 'response'
  /** The request line or the status. */
  startLine: string
  headers: HeaderList
  /** Set for a gRPC call that has ended. */
  trailers?: HeaderList
  /** The body in chunks, because joining a long stream could block a frame. */
  getChunks(): Iterable<RecordedBody>
  byteCount: number
  /** The record whose payload is the body. Undefined for a whole stream. */
  bodySeq?: number
  /** The index of the event in its stream. */
  eventIndex?: number
  findings: TraceFinding[]
}

export function getRecordDetails(trace: Trace, exchange: Exchange, seq: number, cursorSeq: number): RecordDetails {
  const { request, response, responseSeq = Infinity, chunks } = exchange
  const getChunk = (chunkSeq: number): ChunkRecord => trace.records[chunkSeq] as ChunkRecord
  if (!response || seq < responseSeq)
    return {
      side: 'request',
      startLine: `${request.method} ${request.url}`,
      headers: request.headers,
      getChunks: () => [getRequestBody(request)],
      byteCount: getRecordSize(trace, exchange.seq),
      bodySeq: exchange.seq,
      findings: getExchangeFindings(trace, exchange, cursorSeq),
    }

  const trailers = hasExchangeEnded(exchange, cursorSeq) ? exchange.end?.trailers : undefined
  const startLine = trailers ? formatResponseStatus(exchange) : getResponseStatus(exchange, response.status).label
  const responseFields = { side: 'response', startLine, headers: response.headers, trailers } as const
  const isStreamed = isStream(exchange) || chunks.length > 1
  if (isStreamed && trace.records[seq]?.type === 'chunk') {
    const eventIndex = countChunks(exchange, seq) - 1
    const findings = getRecordFindings(trace, seq)
    return {
      ...responseFields,
      getChunks: () => [getChunk(seq)],
      byteCount: getRecordSize(trace, seq),
      bodySeq: seq,
      eventIndex,
      findings,
    }
  }
  const count = countChunks(exchange, cursorSeq)
  return {
    ...responseFields,
    *getChunks() {
      for (let index = 0; index < count; index++) yield getChunk(chunks[index]!)
    },
    byteCount: sumChunkBytes(trace, chunks, count),
    bodySeq: isStreamed ? undefined : getBodySeq(trace, responseSeq, cursorSeq),
    findings: getExchangeFindings(trace, exchange, cursorSeq).filter((finding) => finding.seq >= responseSeq),
  }
}

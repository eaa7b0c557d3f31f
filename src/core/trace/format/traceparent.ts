import { getHeaderValue, type HeaderList } from '../../protocol/http'

export interface Traceparent {
  traceId: string
  /** The span of the sender, which is the parent of the request. */
  spanId: string
}

/** W3C Trace Context, section 3.2. An id that is all zeros is invalid. */
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(?:-|$)/

/** Returns undefined if `headers` has no valid `traceparent`. */
export function parseTraceparent(headers: HeaderList): Traceparent | undefined {
  const [, traceId, spanId] = TRACEPARENT.exec(getHeaderValue(headers, 'traceparent')?.trim() ?? '') ?? []
  return traceId && spanId ? { traceId, spanId } : undefined
}

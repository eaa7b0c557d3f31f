// Places each exchange's span in a trace. A call that came with a `traceparent` joins the caller's own trace.
import type { Exchange } from '../../trace/exchange'
import { parties } from '../../trace/format/record'
import { parseTraceparent } from '../../trace/format/traceparent'
import type { Trace } from '../../trace/trace'

export interface SpanContext {
  traceId: string
  parentSpanId: string
}

export const getRootSpanId = ({ header }: Trace): string => header.id.slice(16)

/** Returns the context of the caller's own span, unless the caller only forwarded the header that it received. */
function getIncomingContext({ request, parent }: Exchange): SpanContext | undefined {
  const traceparent = request.from === parties.outside ? parseTraceparent(request.headers) : undefined
  if (!traceparent) return undefined
  const isForwarded = parent && parseTraceparent(parent.request.headers)?.spanId === traceparent.spanId
  return isForwarded ? undefined : { traceId: traceparent.traceId, parentSpanId: traceparent.spanId }
}

export function resolveSpanContexts(trace: Trace): Map<Exchange, SpanContext> {
  const contexts = new Map<Exchange, SpanContext>()
  // A parent precedes its children in `trace.exchanges`.
  for (const exchange of trace.exchanges) {
    const { parent } = exchange
    const traceId = (parent && contexts.get(parent)?.traceId) ?? trace.header.id
    contexts.set(
      exchange,
      getIncomingContext(exchange) ?? { traceId, parentSpanId: parent?.id ?? getRootSpanId(trace) },
    )
  }
  return contexts
}

import type { Exchange } from '../../../../core/trace/exchange'
import type { Trace } from '../../../../core/trace/trace'
import { hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { getRecordTime } from '../common/record-time'

/** The time range of an exchange, up to the cursor. */
export interface TimeSpan {
  start: number
  /** The arrival time of the first event that is not a heartbeat. */
  firstEventTime?: number
  end: number
}

export function getExchangeSpan(trace: Trace, exchange: Exchange, cursorSeq: number): TimeSpan {
  const start = exchange.request.t
  const firstEventSeq = exchange.chunks.find((seq) => seq > cursorSeq || trace.getSummaryAt(seq)?.kind !== 'comment')
  return {
    start,
    firstEventTime:
      firstEventSeq !== undefined && firstEventSeq <= cursorSeq ? getRecordTime(trace, firstEventSeq) : undefined,
    end: Math.max(start, getRecordTime(trace, hasExchangeEnded(exchange, cursorSeq) ? exchange.endSeq! : cursorSeq)),
  }
}

/** Returns at most five round tick offsets for an axis of `durationMs`. */
export function getAxisTicks(durationMs: number): number[] {
  const power = 10 ** Math.floor(Math.log10(durationMs / 4))
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= durationMs / 4) ?? durationMs
  return Array.from({ length: Math.ceil((0.85 * durationMs) / step) }, (_, index) => index * step)
}

import type { ExchangeStatus } from '../exchange-status'
import { countThroughSeq, findLastThroughSeq } from '../seq'
import type { Trace } from '../trace'
import { getCallStatus } from './call-status'
import type { CallLog, MapEdge } from './system-graph'

export interface EdgeSummary {
  /** The edge has had no primary call, so the other fields describe its auxiliary calls. */
  isAuxiliary: boolean
  callCount: number
  openCount: number
  failedCount: number
  inferredCount: number
  /** The mean duration of the calls that have ended. */
  meanMs?: number
  /** That of the latest call. */
  status: ExchangeStatus
}

export const countEntries = (entries: readonly { seq: number }[], cursorSeq: number): number =>
  countThroughSeq(entries, cursorSeq, ({ seq }) => seq)

/** Returns the primary calls, or the auxiliary calls if the edge has only those at `cursorSeq`. */
export const getDisplayedLog = ({ primary, auxiliary }: MapEdge, cursorSeq: number): CallLog =>
  countEntries(primary.calls, cursorSeq) > 0 ? primary : auxiliary

/** Takes logarithmic time in the number of calls. Returns undefined before the edge's first call. */
export function summarizeEdge(trace: Trace, edge: MapEdge, cursorSeq: number): EdgeSummary | undefined {
  const log = getDisplayedLog(edge, cursorSeq)
  const latestCall = findLastThroughSeq(log.calls, cursorSeq)
  if (!latestCall) return undefined
  const callCount = countEntries(log.calls, cursorSeq)
  const endedCount = countEntries(log.ends, cursorSeq)
  const lastEnd = log.ends[endedCount - 1]
  return {
    isAuxiliary: log === edge.auxiliary,
    callCount,
    openCount: callCount - endedCount,
    failedCount: countEntries(log.failures, cursorSeq),
    inferredCount: countEntries(log.inferredCalls, cursorSeq),
    meanMs: lastEnd && lastEnd.totalMs / endedCount,
    status: getCallStatus(trace, latestCall, cursorSeq),
  }
}

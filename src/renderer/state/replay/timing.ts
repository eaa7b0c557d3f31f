// Computes when each record is displayed during a replay or a paced live run.
import type { Trace } from '../../../core/trace/trace'
import { isRoutineChunk, getRowPlacement } from '../trace-selectors/row-placement'

export interface ReplayTiming {
  /** A multiple of the recorded speed. `Infinity` for live records, whose real delays have already elapsed. */
  speed: number
  /** The minimum delay before each request, response and state change. */
  paceDelayMs: number
}

/** A longer gap between records, such as a wait for user input, is clamped to this. */
const MAX_GAP_MS = 3000

/** Whether a step stops at this record: each one that changes what the log shows. */
function isStepBoundary(trace: Trace, seq: number): boolean {
  const exchange = trace.getExchangeAt(seq)
  const record = trace.records[seq]
  const placement = getRowPlacement(trace, seq, exchange)
  // A body that directly follows its response headers is displayed in the same step.
  if (placement === 'previous') return exchange?.responseSeq !== seq - 1
  return record?.type === 'request' || !['none', 'exchange'].includes(placement)
}

export function findLastStepBoundary(trace: Trace, cursorSeq: number): number {
  let seq = cursorSeq
  while (seq >= 0 && !isStepBoundary(trace, seq)) seq--
  return seq
}

/** Returns the cursor one event forward or back, including the records without a row that follow that event. */
export function getAdjacentStepSeq(trace: Trace, cursorSeq: number, direction: 1 | -1): number {
  const { length } = trace.records
  if (direction < 0) return Math.max(findLastStepBoundary(trace, cursorSeq) - 1, -1)
  let seq = cursorSeq + 1
  while (seq < length && !isStepBoundary(trace, seq)) seq++
  while (seq + 1 < length && !isStepBoundary(trace, seq + 1)) seq++
  return Math.min(seq, length - 1)
}

/** Returns a multiple of `paceDelayMs`. The tokens of one stream total at most 4, which bounds a long stream's delay. */
function getPaceWeight(trace: Trace, seq: number): number {
  const exchange = trace.getExchangeAt(seq)
  if (!exchange || !isStepBoundary(trace, seq)) return 0
  const isToken = isRoutineChunk(trace, seq, exchange) && exchange.chunks.length > 1
  const weight = isToken ? Math.min(1 / 4, 4 / exchange.chunks.length) : 1
  return exchange.call && exchange.call.operation !== 'card' ? weight : weight / 2
}

/** Returns the delay in milliseconds between displaying record `seq - 1` and record `seq`. */
function getRecordDelay(trace: Trace, seq: number, { speed, paceDelayMs }: ReplayTiming): number {
  const gapMs = trace.records[seq]!.t - (trace.records[seq - 1] ?? trace.records[seq]!).t
  const recordedDelayMs = Math.min(Math.max(gapMs, 0), MAX_GAP_MS) / speed
  return paceDelayMs ? Math.max(recordedDelayMs, paceDelayMs * getPaceWeight(trace, seq)) : recordedDelayMs
}

/** Advances `cursorSeq` by as many records as fit in `elapsedMs`, and returns it with the unused time. */
export function advanceCursor(
  trace: Trace,
  cursorSeq: number,
  elapsedMs: number,
  timing: ReplayTiming,
): [cursorSeq: number, remainderMs: number] {
  let seq = cursorSeq + 1
  for (; seq < trace.records.length; seq++) {
    const delayMs = getRecordDelay(trace, seq, timing)
    if (delayMs > elapsedMs) break
    elapsedMs -= delayMs
  }
  return [seq - 1, elapsedMs]
}

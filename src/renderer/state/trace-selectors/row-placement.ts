// Determines which records get their own row and which are merged into another row.
import type { Exchange } from '../../../core/trace/exchange'
import { findLastThroughSeq } from '../../../core/trace/seq'
import { isStream } from '../../../core/trace/exchange-summary'
import type { Trace } from '../../../core/trace/trace'

const hasFinding = (trace: Trace, seq: number): boolean => findLastThroughSeq(trace.findings, seq)?.seq === seq

/** A chunk that changes no state and has no finding, such as a token or a heartbeat. */
export function isRoutineChunk(trace: Trace, seq: number, { task }: Exchange): boolean {
  const kind = trace.getSummaryAt(seq)?.kind
  const repeatsState = kind === 'status-update' && task !== undefined && findLastThroughSeq(task.path, seq)?.seq !== seq
  const isContinuation = kind === 'artifact-update' || kind === 'comment' || kind === 'body' || repeatsState
  return isContinuation && !hasFinding(trace, seq)
}

export function getRowPlacement(trace: Trace, seq: number, exchange: Exchange | undefined): RowPlacement {
  const record = trace.records[seq]
  if (record?.type === 'finding') return hasFinding(trace, seq) ? 'record' : 'none'
  if (!exchange) return 'none'
  switch (record?.type) {
    case 'request':
      return 'exchange'
    case 'response':
      return 'record'
    case 'chunk':
      if (exchange.chunks[0] === seq && !isStream(exchange)) return 'previous'
      return isRoutineChunk(trace, seq, exchange) ? 'chunk-group' : 'record'
    case 'end':
      return record.failure || hasFinding(trace, seq) ? 'record' : 'exchange'
    default:
      return 'none'
  }
}

/** Where a record is displayed: nowhere, in its exchange's row, in the previous row, in its own row, or in a group. */
export type RowPlacement = 'none' | 'exchange' | 'previous' | 'record' | 'chunk-group'

import type { Exchange } from '../../../core/trace/exchange'
import type { TrafficProtocol, TraceRecord } from '../../../core/trace/format/record'
import type { NamedAgent } from '../../../core/trace/party-names'
import { createRecordSearch } from '../../../core/trace/search/record-search'
import { getSearchTerms } from '../../../core/trace/search/search-query'
import { isCausedBy } from '../../../core/trace/students'
import type { Trace } from '../../../core/trace/trace'
import { getRecordFindings } from './findings'

export interface TraceFilter {
  query: string
  protocol?: TrafficProtocol
  party?: string
  /** A student's party. Unlike `party`, it also matches the calls that the agents made for that student. */
  student?: string
  /** Only errors, failures, and findings above `info`. */
  problemsOnly?: boolean
}

export const isFilterActive = ({ query, protocol, party, student, problemsOnly }: TraceFilter): boolean =>
  Boolean(query.trim() || protocol || party || student || problemsOnly)

function isProblemRecord(trace: Trace, seq: number, record: TraceRecord): boolean {
  const { kind, state } = trace.getSummaryAt(seq) ?? {}
  return (
    kind === 'error' ||
    state === 'failed' ||
    state === 'rejected' ||
    (record.type === 'response' && record.status >= 400) ||
    (record.type === 'end' && record.failure !== undefined) ||
    getRecordFindings(trace, seq).some((finding) => finding.severity !== 'info')
  )
}

/** The returned predicate must be called with ascending seqs. `agents` supplies the names that a query can match. */
export function createRecordMatcher(
  trace: Trace,
  { query, protocol, party, student, problemsOnly }: TraceFilter,
  agents: readonly NamedAgent[],
): (seq: number, exchange: Exchange | undefined) => boolean {
  const terms = getSearchTerms(query)
  const matchesQuery = terms.length > 0 ? createRecordSearch(trace, terms, agents) : () => true
  return (seq, exchange) => {
    if (protocol && exchange?.request.protocol !== protocol) return false
    if (party && exchange?.caller !== party && exchange?.callee !== party) return false
    if (student && !isCausedBy(exchange, student)) return false
    // The search comes first, because it must see every event of a stream.
    return matchesQuery(seq) && (!problemsOnly || isProblemRecord(trace, seq, trace.records[seq]!))
  }
}

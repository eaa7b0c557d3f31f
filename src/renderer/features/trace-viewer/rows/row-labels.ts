// The text of a row, shared by the log and the sequence diagram.
import type { Finding } from '../../../../core/protocol/rules/finding'
import { getHeaderValue } from '../../../../core/protocol/http'
import type { Trace } from '../../../../core/trace/trace'
import { localizeText } from '../../../i18n/i18n'
import {
  getBodySeq,
  sumChunkBytes,
  countChunks,
  getRecordPreview,
  getRecordSize,
  PREVIEW_LENGTH,
} from '../common/record-summary'
import { getExchangeStatus, getResponseStatus, type ExchangeStatus } from '../../../../core/trace/exchange-status'
import { getRecordFindings, getExchangeFindings } from '../../../state/trace-selectors/findings'
import type { RowNode, Row, RowTree } from './row-tree'
import { useLogText } from '../common/messages'

interface RowSummary {
  /** The method name or the event kind, as the protocol spells it. */
  name: string
  /** The number of events in a chunk group. */
  count?: number
  getPreview(): string
  outcome?: ExchangeStatus
  getByteCount?(): number
  findings: Finding[]
}

const PREVIEW_CHUNK_COUNT = 40
/** Elided, because it is the same in every card request and model call and is too long for a row. */
const WELL_KNOWN_PATH_PREFIX = /\/\S*(?:\.well-known|chat)\//

function getEventName(trace: Trace, seq: number): string {
  const kind = trace.getSummaryAt(seq)?.kind ?? 'body'
  return kind === 'comment' ? useLogText.translate('heartbeat') : kind === 'body' ? 'data' : kind
}

/** A chunk group's row renders in every frame of a stream, but its first events do not change. */
const previewCache = new WeakMap<RowNode, { eventCount: number; text: string }>()

function getChunkGroupPreview(trace: Trace, rowNode: RowNode, seqs: number[]): string {
  if (previewCache.get(rowNode)?.eventCount !== seqs.length)
    previewCache.set(rowNode, {
      eventCount: seqs.length,
      text: seqs
        .map((seq) => getRecordPreview(trace, seq))
        .join('')
        .slice(0, PREVIEW_LENGTH),
    })
  return previewCache.get(rowNode)!.text
}

function summarizeChunkGroup(trace: Trace, { rowNode }: Row, tree: RowTree): RowSummary {
  const count = tree.countChunks(rowNode)
  const sample = rowNode.chunks.slice(0, Math.min(count, PREVIEW_CHUNK_COUNT))
  const contentSeqs = sample.filter((seq) => trace.getSummaryAt(seq)?.kind !== 'comment')
  const names = new Set((contentSeqs.length > 0 ? contentSeqs : sample).map((seq) => getEventName(trace, seq)))
  return {
    name: [...names].join(', '),
    count,
    getPreview: () => (rowNode.exchange?.call ? getChunkGroupPreview(trace, rowNode, contentSeqs) : ''),
    getByteCount: () => sumChunkBytes(trace, rowNode.chunks, count),
    findings: [],
  }
}

function summarizeRecord(trace: Trace, { seq, rowNode: { exchange } }: Row, cursorSeq: number): RowSummary {
  const record = trace.records[seq]
  const findings = getRecordFindings(trace, seq)
  const body = getBodySeq(trace, seq, cursorSeq)
  const status: ExchangeStatus | undefined =
    record?.type === 'response' ? getResponseStatus(exchange, record.status) : undefined
  if (body !== undefined) {
    const { kind, state } = trace.getSummaryAt(body) ?? {}
    const eventStatus: ExchangeStatus | undefined = state
      ? { kind: 'state', state }
      : kind === 'error'
        ? { kind }
        : undefined
    return {
      name: getEventName(trace, body),
      getPreview: () => getRecordPreview(trace, body),
      outcome: eventStatus ?? status,
      getByteCount: () => getRecordSize(trace, body),
      findings: body === seq ? findings : [...findings, ...getRecordFindings(trace, body)],
    }
  }
  if (record?.type === 'response') {
    const getPreview = (): string => getHeaderValue(record.headers, 'content-type') ?? ''
    return { name: useLogText.translate('response'), getPreview, outcome: status, findings }
  }
  const failure = record?.type === 'end' ? record.failure : undefined
  const reason = failure?.text ?? findings[0]?.text
  return {
    name: record?.type === 'finding' ? record.finding.rule : useLogText.translate('closed'),
    getPreview: () => (reason ? localizeText(reason) : ''),
    outcome: failure && exchange && getExchangeStatus(exchange, cursorSeq),
    findings,
  }
}

export function summarizeRow(trace: Trace, row: Row, tree: RowTree, cursorSeq: number): RowSummary {
  if (row.kind === 'chunk-group') return summarizeChunkGroup(trace, row, tree)
  if (row.kind === 'record') return summarizeRecord(trace, row, cursorSeq)
  const exchange = row.rowNode.exchange!
  const count = countChunks(exchange, cursorSeq)
  return {
    name: exchange.label.replace(WELL_KNOWN_PATH_PREFIX, '…/'),
    getPreview: () => getRecordPreview(trace, exchange.seq),
    outcome: getExchangeStatus(exchange, cursorSeq),
    getByteCount: () =>
      count === exchange.chunks.length ? exchange.bytes : sumChunkBytes(trace, exchange.chunks, count),
    findings: getExchangeFindings(trace, exchange, cursorSeq),
  }
}

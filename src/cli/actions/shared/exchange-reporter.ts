// Reports the exchanges and findings of a trace that is recorded indefinitely, in bounded memory.
import type { Finding } from '../../../core/protocol/rules/finding'
import type { Exchange } from '../../../core/trace/exchange'
import type { TraceRecord } from '../../../core/trace/format/record'
import { Trace } from '../../../core/trace/trace'
import type { LiveTrace } from '../../../host/traces/live-trace'

/** After this many bytes of records, new exchanges go to a new reducer. The old one is freed when its exchanges end. */
const BYTES_PER_REDUCER = 4 * 2 ** 20
/** A longer stream is no longer reduced, so its later findings are only in the stored trace. */
const MAX_REDUCED_LENGTH = 16 * 2 ** 20
/** Records are reduced in batches, which takes half the time of reducing them between network reads. */
const MAX_BATCH_DELAY_MS = 25
const MAX_BATCH_BYTES = 2 ** 18

export interface ExchangeListeners {
  onFinding?(finding: Finding, exchange: Exchange): void
  onExchangeEnd?(exchange: Exchange, chunkCount: number): void
}

interface OpenExchange {
  trace: Trace
  chunkCount: number
  textLength: number
}

/** From the time that `closeSignal` aborts, records are reported without delay. */
export function reportExchanges(
  { header, subscribe }: LiveTrace,
  listeners: ExchangeListeners,
  closeSignal: AbortSignal,
): void {
  const openExchanges = new Map<string, OpenExchange>()
  let currentTrace = new Trace(header)
  let reducedBytes = 0
  const batch: TraceRecord[][] = []
  let batchBytes = 0
  let batchTimer: NodeJS.Timeout | undefined

  function reduceRecord(record: TraceRecord): void {
    const id = 'id' in record ? record.id : record.type === 'finding' && record.exchange
    if (!id) return
    if (record.type === 'request') openExchanges.set(id, { trace: currentTrace, chunkCount: 0, textLength: 0 })
    const openExchange = openExchanges.get(id) ?? { trace: currentTrace, chunkCount: 0, textLength: 0 }
    const { trace } = openExchange
    const isTruncated = openExchange.textLength > MAX_REDUCED_LENGTH
    if (record.type === 'chunk') {
      openExchange.chunkCount++
      openExchange.textLength += record.text.length
      if (isTruncated) return
    }
    const previousFindingCount = trace.findings.length
    trace.add(record)
    const exchange = trace.getExchange(id)
    if (!exchange) return
    if (!isTruncated)
      for (const finding of trace.findings.slice(previousFindingCount)) listeners.onFinding?.(finding, exchange)
    if (record.type !== 'end') return
    openExchanges.delete(id)
    listeners.onExchangeEnd?.(exchange, openExchange.chunkCount)
  }

  function reduceBatch(): void {
    clearTimeout(batchTimer)
    batchTimer = undefined
    for (const records of batch.splice(0)) records.forEach(reduceRecord)
    reducedBytes += batchBytes
    batchBytes = 0
    if (reducedBytes < BYTES_PER_REDUCER) return
    currentTrace = new Trace(header)
    reducedBytes = 0
  }

  closeSignal.addEventListener('abort', reduceBatch)
  subscribe((records, bytes) => {
    batch.push(records)
    batchBytes += bytes.length
    if (batchBytes >= MAX_BATCH_BYTES || closeSignal.aborted) reduceBatch()
    else batchTimer ??= setTimeout(reduceBatch, MAX_BATCH_DELAY_MS)
  })
}

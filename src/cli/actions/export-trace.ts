import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Language } from '../../core/common/localized-text'
import { filterTraceByExchanges } from '../../core/export/filter-trace'
import { writeMaskedExport, type exportFormats } from '../../core/export/formats'
import type { Finding } from '../../core/protocol/rules/finding'
import { isDamagedLineRecord } from '../../core/trace/files/record-line'
import { Trace } from '../../core/trace/trace'
import { sendOtlp } from '../../host/relay/otlp'
import { rendererDir } from '../../host/system/installation'
import { writeOutputFile } from '../../host/system/output-file'
import { createInputError } from './shared/input-error'
import { readTraceSource, type StepListener } from './shared/trace-source'
import type { HostProvider } from './shared/with-host'

/** One write per chunk is slow, and all chunks joined may exceed the maximum string length. */
const CHUNKS_PER_WRITE = 2000

export interface ExportTraceParams {
  /** A trace or HAR file, or a history id. */
  tracePath: string
  format: keyof typeof exportFormats
  language: Language
  /** Exports only these exchanges and their descendants. */
  exchangeIds?: string[]
  outputPath?: string
  /** An OTLP/HTTP collector. It requires the format `otlp`. */
  collectorUrl?: string
  /** Keeps the secret-looking values in the content. */
  keepContent?: boolean
  /** Adds the content of messages to the spans. It requires the format `otlp`. */
  includeMessages?: boolean
  onStep?: StepListener
}

export interface ExportTraceResult {
  /** The exported text, if neither `outputPath` nor `collectorUrl` is set. */
  chunks?: string[]
  /** One finding for each damaged line of the trace file. */
  findings: Finding[]
  /** The number of secret-looking values that were masked in the content. */
  maskedCount: number
  /** Set if the trace file is truncated or has no records. */
  notice?: string
}

export async function exportTrace(getHost: HostProvider, params: ExportTraceParams): Promise<ExportTraceResult> {
  const { tracePath, format, language, exchangeIds, outputPath, collectorUrl, keepContent, includeMessages } = params
  if (collectorUrl && format !== 'otlp') throw createInputError('--collector needs --format otlp.')
  if (includeMessages && format !== 'otlp') throw createInputError('--include-messages needs --format otlp.')
  const { header, records, path, notice } = await readTraceSource(getHost, tracePath, params.onStep)
  if (outputPath && isSameFile(path, outputPath))
    throw createInputError('--out names the trace itself, which would be lost.')

  const host = await getHost()
  const selectedTrace = exchangeIds ? selectExchanges(new Trace(header, records), exchangeIds) : { header, records }
  const { chunks, maskedCount } = await writeMaskedExport(selectedTrace, format, {
    keepContent,
    onProgress: (fraction) => params.onStep?.('Exporting', fraction),
    loadViewerHtml: () => readFile(join(rendererDir, 'viewer.html'), 'utf8'),
    language,
    includeMessages,
    agents: host.state.current.agents,
    flows: host.state.current.flows,
  })
  if (outputPath) await writeOutputFile(outputPath, joinInBatches(chunks))
  if (collectorUrl) await sendOtlp(host, collectorUrl, chunks.join(''))
  const findings = records.filter(isDamagedLineRecord).map(({ finding }) => finding)
  return {
    findings,
    maskedCount,
    notice: notice?.en,
    chunks: outputPath || collectorUrl ? undefined : [...joinInBatches(chunks)],
  }
}

/** Compares inodes, so that a link to the file counts too. */
function isSameFile(existingPath: string, otherPath: string): boolean {
  const existingStats = statSync(existingPath)
  const otherStats = statSync(otherPath, { throwIfNoEntry: false })
  return existingStats.ino === otherStats?.ino && existingStats.dev === otherStats.dev
}

function selectExchanges(trace: Trace, exchangeIds: string[]): Trace {
  const missingId = exchangeIds.find((id) => !trace.getExchange(id))
  if (missingId) throw createInputError(`The trace has no exchange ${missingId}.`)
  return filterTraceByExchanges(trace, exchangeIds)
}

function* joinInBatches(chunks: string[]): Generator<string> {
  for (let offset = 0; offset < chunks.length; offset += CHUNKS_PER_WRITE)
    yield chunks.slice(offset, offset + CHUNKS_PER_WRITE).join('')
}

// The operations on whole traces that take seconds for a large one. They run in a worker, on its copies of the traces.
// Content crosses the thread boundary as JSON text, because a structured clone rejects an exact number.
import { parseExactJson } from '../../../core/common/json-number'
import { Problem } from '../../../core/common/problem'
import type { ProgressListener } from '../../../core/common/progress'
import { compareTraces } from '../../../core/comparison/compare-traces'
import { filterTraceByExchanges } from '../../../core/export/filter-trace'
import { writeMaskedExport, type exportFormats, type ExportOptions } from '../../../core/export/formats'
import { readTraceData } from '../../../core/trace/files/import'
import { serializeTraceLines } from '../../../core/trace/files/native'
import { readRecordLine } from '../../../core/trace/files/record-line'
import type { TraceData, TraceHeader } from '../../../core/trace/format/record'
import type { ExportMaskOptions } from '../../../core/trace/masking/export-mask'
import type { NamedAgent } from '../../../core/trace/party-names'
import { Trace } from '../../../core/trace/trace'

export type ExportFormatName = keyof typeof exportFormats
export type ExportSettings = Omit<ExportOptions, 'loadViewerHtml' | 'onProgress'> & ExportMaskOptions

interface ExportJob {
  traceId: string
  formatName: ExportFormatName
  /** If it is empty, the whole trace is exported. */
  exchangeIds: string[]
  /** An `ExportSettings`. */
  settingsJson: string
}

export interface ExportResult {
  file: Blob
  /** The masked title of the trace. */
  title: string
  maskedCount: number
}

const traceCopies = new Map<string, TraceData & { trace?: Trace }>()

/** A copy is reduced on first use, because an export needs only the records. */
function getReducedTrace(traceId: string): Trace {
  const copy = traceCopies.get(traceId)!
  copy.trace ??= new Trace(copy.header)
  for (const record of copy.records.slice(copy.trace.records.length)) copy.trace.add(record)
  return copy.trace
}

async function fetchViewerHtml(): Promise<string> {
  const response = await fetch('/viewer.html')
  if (response.ok) return response.text()
  throw new Problem({
    en: 'The viewer page is missing from this build. Run “npm run build”.',
    zh: '此版本缺少查看器页面。请运行 “npm run build”。',
  })
}

export const traceJobs = {
  addRecords({ header, lines }: { header: TraceHeader; lines: string[] }): void {
    const copy = traceCopies.get(header.id) ?? { header, records: [] }
    traceCopies.set(header.id, copy)
    // The header is line 1.
    for (const line of lines) copy.records.push(readRecordLine(line, copy.records.length + 2, copy))
  },

  /** Returns a `TraceComparison` as JSON. */
  compareTraces({ leftId, rightId, agents }: { leftId: string; rightId: string; agents: NamedAgent[] }): string {
    return JSON.stringify(compareTraces(getReducedTrace(leftId), getReducedTrace(rightId), agents))
  },

  async exportTrace(
    { traceId, formatName, exchangeIds, settingsJson }: ExportJob,
    onProgress: ProgressListener,
  ): Promise<ExportResult> {
    const settings = parseExactJson(settingsJson) as ExportSettings
    const source =
      exchangeIds.length > 0 ? filterTraceByExchanges(getReducedTrace(traceId), exchangeIds) : traceCopies.get(traceId)!
    const options = { ...settings, loadViewerHtml: fetchViewerHtml, onProgress }
    const { chunks, title, maskedCount } = await writeMaskedExport(source, formatName, options)
    return { file: new Blob(chunks), title, maskedCount }
  },

  /** Returns a native trace file. */
  async convertHar({ file }: { file: File }): Promise<Blob> {
    const { header, records } = await readTraceData(file)
    return new Blob(serializeTraceLines(header, records))
  },
}

export type TraceJobs = typeof traceJobs

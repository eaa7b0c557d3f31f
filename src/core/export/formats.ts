import { escapeJsonControlCharacters } from '../common/control-characters'
import type { LocalizedText } from '../common/localized-text'
import { scaleProgress, trackProgress, type ProgressListener } from '../common/progress'
import type { KnownAgent } from '../testing/generation/agent-reference'
import type { KnownFlow } from '../testing/generation/read-runs'
import { TRACE_EXTENSION, serializeTraceLines } from '../trace/files/native'
import type { TraceData } from '../trace/format/record'
import { maskTraceData, type ExportMaskOptions } from '../trace/masking/export-mask'
import type { NamedAgent } from '../trace/party-names'
import { Trace } from '../trace/trace'
import { writeHar } from './har'
import { writeHtml } from './html'
import { writeMermaid } from './mermaid'
import { writeOtlp, type OtlpOptions } from './otlp'
import { writeMarkdownReport } from './markdown-report'

export interface ExportOptions extends OtlpOptions {
  agents: (NamedAgent & KnownAgent)[]
  /** The stored flows, which a test names by id. */
  flows?: KnownFlow[]
  /** Loads the built viewer page, `viewer.html`. */
  loadViewerHtml(): Promise<string>
  onProgress?: ProgressListener
}

export interface ExportFormat {
  title: LocalizedText
  extension: string
  mediaType: string
  /** Returns the file in chunks, because a large trace can exceed the maximum string length. */
  write(data: TraceData, options: ExportOptions): Promise<string[]>
}

/** A format that only copies the records does not call this, which saves a quarter of its time. */
const reduceTrace = ({ header, records }: TraceData, { onProgress }: ExportOptions): Trace =>
  new Trace(header, trackProgress(records, scaleProgress(onProgress, 0, 0.7)))

/** To add a format, add an entry here. Its key is the value of `baton export --format`, and the window lists it too. */
const formats = {
  native: {
    title: { en: 'Baton trace', zh: 'Baton 追踪文件' },
    extension: TRACE_EXTENSION,
    mediaType: 'application/jsonl',
    write: async ({ header, records }) => serializeTraceLines(header, records).map(escapeJsonControlCharacters),
  },
  html: {
    title: { en: 'Web page (opens offline)', zh: '网页（可离线打开）' },
    extension: 'html',
    mediaType: 'text/html',
    write: async (data, options) =>
      writeHtml(reduceTrace(data, options), await options.loadViewerHtml(), options.agents),
  },
  md: {
    title: { en: 'Markdown report', zh: 'Markdown 报告' },
    extension: 'md',
    mediaType: 'text/markdown',
    write: async (data, options) => writeMarkdownReport(reduceTrace(data, options), options),
  },
  mermaid: {
    title: { en: 'Mermaid sequence diagram', zh: 'Mermaid 时序图' },
    extension: 'mmd',
    mediaType: 'text/plain',
    write: async (data, options) => writeMermaid(reduceTrace(data, options), options),
  },
  har: {
    title: { en: 'HAR 1.2', zh: 'HAR 1.2' },
    extension: 'har',
    mediaType: 'application/json',
    write: async (data, options) => writeHar(reduceTrace(data, options)).map(escapeJsonControlCharacters),
  },
  otlp: {
    title: { en: 'OpenTelemetry (OTLP/JSON)', zh: 'OpenTelemetry（OTLP/JSON）' },
    extension: 'otlp.json',
    mediaType: 'application/json',
    write: async (data, options) => writeOtlp(reduceTrace(data, options), options).map(escapeJsonControlCharacters),
  },
  test: {
    title: { en: 'Test file', zh: '测试文件' },
    extension: 'test.yaml',
    mediaType: 'application/yaml',
    async write(data, options) {
      const { writeTestFile } = await import('../testing/generation/write-test-file')
      return [writeTestFile(reduceTrace(data, options), options)]
    },
  },
} satisfies Record<string, ExportFormat>

export const exportFormats: Record<keyof typeof formats, ExportFormat> = formats

/** Masks `source` for others, and writes it in the format `formatName`. `title` is the masked title. */
export async function writeMaskedExport(
  source: TraceData,
  formatName: keyof typeof exportFormats,
  options: ExportOptions & ExportMaskOptions,
): Promise<{ chunks: string[]; title: string; maskedCount: number }> {
  const { maskedCount, ...data } = maskTraceData(source, options, scaleProgress(options.onProgress, 0, 0.6))
  const onProgress = scaleProgress(options.onProgress, 0.6, 1)
  const chunks = await exportFormats[formatName].write(data, { ...options, onProgress })
  return { chunks, title: data.header.title, maskedCount }
}

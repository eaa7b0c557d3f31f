// The native trace file: JSON Lines, a header and then records.
import { isObject, tryParseJson } from '../../common/json'
import { limits } from '../../common/limits'
import type { LocalizedText } from '../../common/localized-text'
import { Problem } from '../../common/problem'
import { TRACE_VERSION, type TraceData, type TraceHeader, type TraceRecord } from '../format/record'
import { headerSchema } from '../format/record-schema'
import { createCorruptLineProblem, readRecordLine, validateLine } from './record-line'
import { createTruncationDetector } from './truncation'

export const TRACE_EXTENSION = 'baton'

export const serializeTraceLines = (header: TraceHeader, records: readonly TraceRecord[]): string[] =>
  [header, ...records].map((line) => `${JSON.stringify(line)}\n`)

export const createTraceTooLargeProblem = (): Problem =>
  new Problem({ en: 'The trace is larger than the limit of 1 GB.', zh: '追踪文件超过了 1 GB 的上限。' }, 'invalid')

const createNotATraceProblem = (): Problem =>
  new Problem(
    {
      en: 'This file is not a Baton trace or a HAR file.',
      zh: '这个文件既不是 Baton 追踪文件，也不是 HAR 文件。',
    },
    'invalid',
  )

function parseHeader(line: string, lineNumber: number): TraceHeader {
  const json = tryParseJson(line)
  if (json === undefined && line.includes('"format":"baton-trace"'))
    throw createCorruptLineProblem(lineNumber, { en: 'the header is incomplete.', zh: '文件头不完整。' })
  if (!isObject(json) || json.format !== 'baton-trace') throw createNotATraceProblem()
  if (typeof json.version === 'number' && json.version > TRACE_VERSION)
    throw new Problem(
      {
        en: `This trace has format version ${json.version}, from a newer Baton. Update Baton to open it.`,
        zh: `这个追踪文件的格式版本是 ${json.version}，来自更新的 Baton。请升级 Baton 后再打开。`,
      },
      'invalid',
    )
  return validateLine(headerSchema, json, lineNumber)
}

export interface TraceFileData extends TraceData {
  /** Set if the file is missing its end. Show it to the user. */
  notice?: LocalizedText
}

export interface TraceReader {
  /** Accepts the next part of the file's text, which may end in the middle of a line. */
  feed(text: string): void
  /** Removes and returns the records so far, so that a large file is not kept in memory. Undefined before the header. */
  takeRecords(): TraceData | undefined
  /** Skips a last line that has no newline and is not JSON, because a crash during a write truncates that line. */
  finish(): TraceData
  /** Call it after `finish`. Returns a notice if the file is missing its end. */
  getTruncationNotice(): LocalizedText | undefined
}

export function createTraceReader(): TraceReader {
  const truncationDetector = createTruncationDetector()
  let trace: TraceData | undefined
  /** The last records that were taken. A damaged line that follows them gets their time. */
  let takenTrace: TraceData | undefined
  let partialLine = ''
  let lineNumber = 0
  let hasSkippedLastLine = false

  function parseLine(line: string): void {
    lineNumber++
    if (!line.trim()) return
    if (!trace) {
      trace = { header: parseHeader(line, lineNumber), records: [] }
      return
    }
    const record = readRecordLine(line, lineNumber, trace.records.length > 0 ? trace : (takenTrace ?? trace))
    trace.records.push(record)
    truncationDetector.add(record)
  }

  return {
    feed(text) {
      const lines = text.split('\n')
      const rest = lines.pop() ?? ''
      for (const completeLine of lines) {
        parseLine(partialLine + completeLine)
        partialLine = ''
      }
      partialLine += rest
      if (!trace && partialLine.length > limits.cardBytes) throw createNotATraceProblem()
      if (partialLine.length > limits.traceLineBytes)
        throw createCorruptLineProblem(lineNumber + 1, { en: 'it is longer than 256 MB.', zh: '该行超过了 256 MB。' })
    },
    takeRecords() {
      const batch = trace && { header: trace.header, records: trace.records.splice(0) }
      if (batch?.records.length) takenTrace = batch
      return batch
    },
    finish() {
      if (!trace || tryParseJson(partialLine) !== undefined) parseLine(partialLine)
      else hasSkippedLastLine = partialLine.trim() !== ''
      if (!trace) throw createNotATraceProblem()
      return trace
    },
    getTruncationNotice: () => truncationDetector.getNotice(hasSkippedLastLine),
  }
}

/** `onRead` receives the number of bytes read so far. */
export async function readTrace(
  stream: ReadableStream<Uint8Array>,
  onRead?: (byteCount: number) => void,
): Promise<TraceFileData> {
  const reader = createTraceReader()
  const decoder = new TextDecoder()
  const source = stream.getReader()
  let byteCount = 0
  try {
    for (let chunk = await source.read(); !chunk.done; chunk = await source.read()) {
      byteCount += chunk.value.length
      if (byteCount > limits.traceBytes) throw createTraceTooLargeProblem()
      reader.feed(decoder.decode(chunk.value, { stream: true }))
      onRead?.(byteCount)
    }
    const trace = reader.finish()
    const notice = reader.getTruncationNotice()
    return notice ? { ...trace, notice } : trace
  } finally {
    void source.cancel().catch(() => {})
  }
}

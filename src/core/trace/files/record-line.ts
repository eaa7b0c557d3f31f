import type * as z from 'zod'
import { mayContainRawNumber, parseExactJson } from '../../common/json-number'
import { exceedsJsonDepth } from '../../common/json'
import type { LocalizedText } from '../../common/localized-text'
import { Problem } from '../../common/problem'
import { parseWithSchema } from '../../common/schema'
import { createFinding } from '../../protocol/rules/registry'
import type { FindingRecord, TraceData, TraceRecord } from '../format/record'
import { parseChunkRecord, recordSchema } from '../format/record-schema'

const describeCorruptLine = (lineNumber: number, reason: LocalizedText): LocalizedText => ({
  en: `Line ${lineNumber} of the trace is damaged: ${reason.en}`,
  zh: `追踪文件第 ${lineNumber} 行已损坏：${reason.zh}`,
})

export const createCorruptLineProblem = (lineNumber: number, reason: LocalizedText): Problem =>
  new Problem(describeCorruptLine(lineNumber, reason), 'invalid')

export const validateLine = <T>(schema: z.ZodType<T>, json: unknown, lineNumber: number): T =>
  parseWithSchema(schema, json, ({ text }) => describeCorruptLine(lineNumber, text))

export function parseRecordLine(line: string): TraceRecord | undefined {
  let json: unknown
  try {
    json = JSON.parse(line)
  } catch {
    return undefined
  }
  // A chunk record is flat, so it skips the depth check, which would scan the whole line again.
  const chunkRecord = parseChunkRecord(json)
  if (chunkRecord) return chunkRecord
  if (exceedsJsonDepth(line)) return undefined
  return recordSchema.safeParse(mayContainRawNumber(line) ? parseExactJson(line) : json).data
}

/**
 * Parses a line that follows the header and `records` in a trace file. One damaged line must not hide the rest of the
 * trace, so it becomes a finding with the time of the preceding line.
 */
export function readRecordLine(line: string, lineNumber: number, { header, records }: TraceData): TraceRecord {
  const record = parseRecordLine(line)
  if (record) return record
  const { t } = records.at(-1) ?? header
  return { type: 'finding', t, finding: createFinding('trace-damaged', { line: lineNumber }) }
}

export const isDamagedLineRecord = (record: TraceRecord): record is FindingRecord =>
  record.type === 'finding' && record.finding.rule === 'trace-damaged'

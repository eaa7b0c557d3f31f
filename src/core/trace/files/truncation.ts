import type { LocalizedText } from '../../common/localized-text'
import type { TraceRecord } from '../format/record'

export interface TruncationDetector {
  /** Takes each complete record of a trace file. */
  add(record: TraceRecord): void
  /** Returns a notice if the file is missing its end, and undefined otherwise. */
  getNotice(endsMidLine: boolean): LocalizedText | undefined
}

export function createTruncationDetector(): TruncationDetector {
  const openIds = new Set<string>()
  let hasRecords = false
  return {
    add(record) {
      hasRecords = true
      if (record.type === 'request') openIds.add(record.id)
      if (record.type === 'end') openIds.delete(record.id)
    },
    getNotice: (endsMidLine) => describeTruncation(endsMidLine, hasRecords, openIds.size),
  }
}

function describeTruncation(endsMidLine: boolean, hasRecords: boolean, openCount: number): LocalizedText | undefined {
  if (endsMidLine)
    return {
      en: 'The file is truncated: it ends in the middle of a line, which was skipped. Copy or export the trace again to get the rest.',
      zh: '文件已被截断：最后一行不完整，已跳过。请重新复制或导出该追踪以获得其余内容。',
    }
  if (!hasRecords)
    return {
      en: 'The file has a header but no records. It is truncated, or was saved before the first request.',
      zh: '文件只有文件头，没有任何记录。它可能已被截断，或保存于第一个请求之前。',
    }
  if (openCount === 0) return undefined
  return {
    en: `The file ends while ${openCount === 1 ? '1 exchange is' : `${openCount} exchanges are`} still open. It is truncated, or was saved during the recording.`,
    zh: `文件结束时仍有 ${openCount} 次交互未结束。它可能已被截断，或保存于录制过程中。`,
  }
}

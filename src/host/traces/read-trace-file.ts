import { openAsBlob, statSync } from 'node:fs'
import { basename } from 'node:path'
import type { LocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import type { ProgressListener } from '../../core/common/progress'
import { readTraceData } from '../../core/trace/files/import'
import type { TraceFileData } from '../../core/trace/files/native'
import { createReadError } from '../system/files'

export const prefixWithPath = (path: string, { en, zh }: LocalizedText): LocalizedText => ({
  en: `${path}: ${en}`,
  zh: `${path}：${zh}`,
})

/** Reads a native trace or a HAR file. Throws a `Problem` if it is unreadable or malformed. */
export async function readTraceFile(path: string, onProgress?: ProgressListener): Promise<TraceFileData> {
  try {
    // The error from `openAsBlob` omits the reason, such as ENOENT.
    statSync(path)
    return await readTraceData(await openAsBlob(path), basename(path), onProgress)
  } catch (error) {
    throw error instanceof Problem ? error : createReadError(path, error)
  }
}

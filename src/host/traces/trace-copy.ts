// Copies each record to the file that `--trace` names, as the record is appended. It is masked like an export.
import { closeSync, openSync, statSync, writeFileSync } from 'node:fs'
import { Problem } from '../../core/common/problem'
import { serializeTraceLines } from '../../core/trace/files/native'
import type { TraceRecord } from '../../core/trace/format/record'
import { ExportPolicy, type ExportMaskOptions } from '../../core/trace/masking/export-mask'
import { MaskingQueue } from '../../core/trace/masking/masking-queue'
import { createWriteError, PRIVATE_FILE_MODE } from '../system/files'
import { remaskTraceFile } from './remask-trace-file'
import { readTraceHeader } from './trace-file'
import type { TraceLog } from './trace-log'

function isNonTraceFile(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false })
  try {
    return !!stats?.isFile() && stats.size > 0 && !readTraceHeader(file)
  } catch {
    return true
  }
}

function openCopyFile(file: string): number {
  try {
    if (!isNonTraceFile(file)) return openSync(file, 'w', PRIVATE_FILE_MODE)
  } catch (error) {
    throw new Problem(createWriteError(file, error).text, 'invalid')
  }
  throw new Problem(
    {
      en: `${file} exists and is not a trace that this Baton wrote, so it was not overwritten. Choose another name.`,
      zh: `${file} 已存在，且不是此版本 Baton 写入的追踪文件，因此未作改动。请换一个文件名。`,
    },
    'invalid',
  )
}

export interface TraceCopyOptions extends ExportMaskOptions {
  path: string
  /** Called when the file is closed, with the number of secret-looking values that were masked in its content. */
  onClose?(maskedCount: number): void
}

/** Returns a function that closes the file, and that throws if any write failed. */
export function startTraceCopy(
  log: Pick<TraceLog, 'header' | 'subscribe'>,
  { path, keepContent, onClose }: TraceCopyOptions,
): () => void {
  const descriptor = openCopyFile(path)
  const policy = new ExportPolicy({ keepContent })
  const queue = new MaskingQueue(policy)
  let unwrittenLines = serializeTraceLines(policy.maskHeader(log.header), [])
  let failure: Problem | undefined

  function writeLines(): void {
    try {
      if (!failure && unwrittenLines.length > 0) writeFileSync(descriptor, unwrittenLines.join(''))
    } catch (error) {
      failure = createWriteError(path, error)
    }
    unwrittenLines = []
  }
  function addLine(record: TraceRecord): void {
    // The queue also delivers from a timer, outside the subscription.
    if (unwrittenLines.push(`${JSON.stringify(record)}\n`) === 1) queueMicrotask(writeLines)
  }
  writeLines()
  const unsubscribe = log.subscribe((records) => {
    for (const record of records) queue.add(record, addLine)
    writeLines()
  })
  return () => {
    unsubscribe()
    queue.flush()
    writeLines()
    closeSync(descriptor)
    if (failure) throw failure
    const { maskedCount } = policy
    if (maskedCount > 0) remaskTraceFile(path, policy)
    onClose?.(maskedCount)
  }
}

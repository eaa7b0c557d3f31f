// Imports a native trace file while it is uploaded. The trace stays in memory until `finish`, so that a cancelled,
// damaged or interrupted import stores nothing.
import type { LocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import { createTraceReader } from '../../core/trace/files/native'
import { createTraceHeader, type TraceHeader } from '../../core/trace/format/record'
import type { TraceLog } from './trace-log'
import type { TraceStore } from './trace-store'

export interface TraceImport {
  /** Resolves once the trace can be followed. Rejects if the import fails before that. */
  waitForHeader(): Promise<TraceHeader>
  /** Reads the whole file. It never rejects: `getSize` and `finish` throw its error. */
  read(parts: AsyncIterable<Uint8Array>): Promise<void>
  /** Returns the size of the masked trace. Throws unless the whole file has been read. */
  getSize(): number
  /** Stores the trace, and returns a notice if the file is missing its end. */
  finish(): LocalizedText | undefined
  discard(): void
}

const createIncompleteUploadProblem = (): Problem =>
  new Problem({
    en: 'The file could not be read to its end, so nothing was imported. Check that it has not moved or changed, and try again.',
    zh: '未能完整读取该文件，因此没有导入任何内容。请确认文件未被移动或修改，然后重试。',
  })

export function startTraceImport(traces: TraceStore, id: string): TraceImport {
  const reader = createTraceReader()
  const headerOrFailure = Promise.withResolvers<void>()
  let log: TraceLog | undefined
  let isComplete = false
  let failure: unknown

  function appendRecords(isLast: boolean): void {
    const batch = reader.takeRecords()
    if (!batch) return
    log ??= traces.create({ ...createTraceHeader('import', batch.header.title), id, t: batch.header.t }, true)
    log.importRecords(batch.records, isLast)
    headerOrFailure.resolve()
  }

  function discard(reason: unknown = createIncompleteUploadProblem()): void {
    failure ??= reason
    headerOrFailure.resolve()
    // This clears the timers of the masking queue.
    log?.importRecords([])
    log = undefined
    traces.releaseTransient(id)
  }

  function feedText(text: string, isLast: boolean): void {
    if (failure) return
    try {
      reader.feed(text)
      if (isLast) reader.finish()
      appendRecords(isLast)
      isComplete = isLast
    } catch (error) {
      discard(error)
    }
  }

  function getCompleteLog(): TraceLog {
    if (!isComplete || !log) throw failure ?? createIncompleteUploadProblem()
    return log
  }

  return {
    async waitForHeader() {
      await headerOrFailure.promise
      if (!log) throw failure
      return log.header
    },
    async read(parts) {
      const decoder = new TextDecoder()
      try {
        // An invalid file is also read to its end, because a browser reports an earlier response as a network error.
        for await (const bytes of parts) feedText(decoder.decode(bytes, { stream: true }), false)
        feedText('', true)
      } catch {
        discard()
      }
    },
    getSize: () => getCompleteLog().size,
    finish() {
      traces.storeScratch(getCompleteLog().header.id)
      return reader.getTruncationNotice()
    },
    discard: () => discard(),
  }
}

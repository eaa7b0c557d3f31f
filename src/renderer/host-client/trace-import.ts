// Uploads a trace file. The host parses, masks and stores it, and the window displays only records that are masked.
import type { LocalizedText } from '../../core/common/localized-text'
import { rejectOnAbort, scaleProgress, type ProgressOptions } from '../../core/common/progress'
import { IMPORT_PATH } from '../../core/host-api/socket'
import { detectFileFormat } from '../../core/trace/files/import'
import { createTraceId } from '../../core/trace/format/record'
import { callSocket } from './socket'
import { closeReplica, createReplica, releaseTrace, syncReplica, waitForBytes, type TraceReplica } from './trace-cache'
import { withTraceWorker } from './trace-worker/client'

const PROGRESS_INTERVAL_MS = 200
const HAR_CONVERSION_FRACTION = 0.3

export interface ImportResult {
  id: string
  /** Set if the file is missing its end. Show it to the user. */
  notice?: LocalizedText
}

/** Its errors are ignored, because `import.getSize` then reports that the host has not read the whole file. */
async function uploadFile(id: string, file: Blob, signal: AbortSignal): Promise<void> {
  await fetch(`http://${location.host}${IMPORT_PATH}${id}`, { method: 'PUT', body: file, signal }).catch(() => {})
}

async function importNativeFile(file: Blob, { signal, onProgress }: ProgressOptions): Promise<ImportResult> {
  const id = createTraceId()
  let replica: TraceReplica | undefined
  const progressTimer = setInterval(
    () => onProgress(Math.min((replica?.offset ?? 0) / file.size, 1)),
    PROGRESS_INTERVAL_MS,
  )
  try {
    await rejectOnAbort(callSocket('import.start', { id }), signal)
    const pendingSize = uploadFile(id, file, signal).then(() => callSocket('import.getSize', { id }))
    const pendingHeader = callSocket('import.waitForHeader', { id })
    // The window reduces the first records while the host is still reading the file. A failed upload ends the wait.
    const header = await rejectOnAbort(Promise.race([pendingHeader, pendingSize.then(() => pendingHeader)]), signal)
    replica = createReplica(header)
    const bytes = await rejectOnAbort(pendingSize, signal)
    await rejectOnAbort(waitForBytes(replica, bytes), signal)
    // From this call on the import cannot be cancelled, because the host stores the trace.
    const notice = await callSocket('import.finish', { id })
    await syncReplica(replica, bytes)
    releaseTrace(replica.transport.trace)
    return { id, notice }
  } catch (error) {
    if (replica) closeReplica(replica)
    void callSocket('import.discard', { id })
    throw error
  } finally {
    clearInterval(progressTimer)
  }
}

/** Stores a native trace or a HAR file under a new id, or stores nothing if it rejects. The caller owns no reference. */
export async function importTraceFile(file: File, { signal, onProgress }: ProgressOptions): Promise<ImportResult> {
  if ((await detectFileFormat(file)) === 'native') return importNativeFile(file, { signal, onProgress })
  const nativeFile = await withTraceWorker(signal, (worker) => worker.run('convertHar', { file }))
  const { id } = await importNativeFile(nativeFile, {
    signal,
    onProgress: scaleProgress(onProgress, HAR_CONVERSION_FRACTION, 1),
  })
  return { id }
}

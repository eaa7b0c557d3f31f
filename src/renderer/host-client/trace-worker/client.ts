// Runs the jobs of jobs.ts in a worker thread, so that the window stays responsive and can cancel them at any point.
import { Problem } from '../../../core/common/problem'
import { rejectOnAbort, type ProgressListener } from '../../../core/common/progress'
import type { TraceData } from '../../../core/trace/format/record'
import type { TraceJobs } from './jobs'
import type { JobMessage, JobRequest } from './worker'
// oxlint-disable-next-line import/default -- Vite generates this module
import workerUrl from './worker?worker&url'

/** The time that one task of the window spends on serialising records. */
const SLICE_MS = 8

/** It runs one job at a time, so await each call before the next. */
export interface TraceWorker {
  run<Name extends keyof TraceJobs>(
    name: Name,
    params: Parameters<TraceJobs[Name]>[0],
    onProgress?: ProgressListener,
  ): Promise<Awaited<ReturnType<TraceJobs[Name]>>>
  /** Sends the records that `trace` has now and that the worker's copy lacks. */
  copyTrace(trace: TraceData, onProgress?: ProgressListener): Promise<void>
}

const createWorkerProblem = (): Problem =>
  new Problem({
    en: 'The window could not run its background worker. Check that Baton is running, reload the window and try again.',
    zh: '窗口无法运行后台线程。请确认 Baton 正在运行，重新加载窗口后再试。',
  })

/** Puts the worker's script in the browser's cache, so that a trace can still be exported if the host stops. */
export async function prefetchTraceWorker(): Promise<void> {
  const response = await fetch(workerUrl, { priority: 'low' })
  await response.blob()
}

/** The worker is terminated when `signal` aborts, and its pending job then rejects. */
export function startTraceWorker(signal: AbortSignal): TraceWorker {
  signal.throwIfAborted()
  const worker = new Worker(workerUrl, { type: 'module' })
  signal.addEventListener('abort', () => worker.terminate())
  const failure = new AbortController()
  worker.addEventListener('error', () => failure.abort(createWorkerProblem()))
  const stopSignal = AbortSignal.any([signal, failure.signal])
  const copiedRecordCounts = new Map<string, number>()

  function sendRequest(request: JobRequest, onProgress?: ProgressListener): Promise<unknown> {
    const outcome = new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<JobMessage>) => {
        if (data.kind === 'progress') onProgress?.(data.fraction)
        else if (data.kind === 'result') resolve(data.result)
        else reject(new Problem(data.text))
      }
      worker.postMessage(request)
    })
    return rejectOnAbort(outcome, stopSignal)
  }

  return {
    run: (name, params, onProgress) => sendRequest({ name, params }, onProgress) as never,
    async copyTrace({ header, records }, onProgress) {
      const recordCount = records.length
      let seq = copiedRecordCounts.get(header.id) ?? 0
      do {
        const deadline = performance.now() + SLICE_MS
        const lines: string[] = []
        for (; seq < recordCount && performance.now() < deadline; seq++) lines.push(JSON.stringify(records[seq]))
        await sendRequest({ name: 'addRecords', params: { header, lines } })
        onProgress?.(seq / Math.max(recordCount, 1))
      } while (seq < recordCount)
      copiedRecordCounts.set(header.id, seq)
    },
  }
}

/** Runs `operation` with a new worker, which is terminated afterwards or when `signal` aborts. */
export async function withTraceWorker<Result>(
  signal: AbortSignal,
  operation: (worker: TraceWorker) => Promise<Result>,
): Promise<Result> {
  const completion = new AbortController()
  try {
    return await operation(startTraceWorker(AbortSignal.any([signal, completion.signal])))
  } finally {
    completion.abort()
  }
}

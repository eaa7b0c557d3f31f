import { startTransition, useEffect, useState } from 'react'
import { parseExactJson } from '../../../core/common/json-number'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import type { Side, TraceComparison } from '../../../core/comparison/model/comparison'
import type { Trace } from '../../../core/trace/trace'
import { useHostStore } from '../../host-client/host'
import { acquireTrace, releaseTrace } from '../../host-client/trace-cache'
import { startTraceWorker, type TraceWorker } from '../../host-client/trace-worker/client'

/** A trace that is still being recorded is compared again this long after a new record. */
const REFRESH_DELAY_MS = 1000

export interface LoadedComparison {
  traces: Record<Side, Trace>
  comparison: TraceComparison
}

interface ComparisonResult {
  loaded?: LoadedComparison
  problem?: LocalizedText
}

/** Holds a reference to the trace until `signal` aborts, and calls `onRecord` for each new record. */
async function watchTrace(id: string, onRecord: () => void, signal: AbortSignal): Promise<Trace> {
  const { trace } = await acquireTrace(id)
  const unsubscribe = trace.subscribe(onRecord)
  function stopWatching(): void {
    unsubscribe()
    releaseTrace(trace)
  }
  if (signal.aborted) stopWatching()
  else signal.addEventListener('abort', stopWatching)
  return trace
}

async function compareInWorker(worker: TraceWorker, { left, right }: Record<Side, Trace>): Promise<TraceComparison> {
  await worker.copyTrace(left)
  await worker.copyTrace(right)
  const { agents } = useHostStore.getState()
  const json = await worker.run('compareTraces', {
    leftId: left.header.id,
    rightId: right.header.id,
    agents: agents.map(({ id, name }) => ({ id, name })),
  })
  return parseExactJson(json) as TraceComparison
}

async function watchComparison(
  ids: Record<Side, string>,
  onResult: (result: ComparisonResult) => void,
  signal: AbortSignal,
): Promise<void> {
  let nextRecord = Promise.withResolvers<void>()
  const handleRecord = (): void => nextRecord.resolve()
  try {
    const worker = startTraceWorker(signal)
    const [left, right] = await Promise.all([
      watchTrace(ids.left, handleRecord, signal),
      watchTrace(ids.right, handleRecord, signal),
    ])
    const traces = { left, right }
    while (!signal.aborted) {
      nextRecord = Promise.withResolvers()
      onResult({ loaded: { traces, comparison: await compareInWorker(worker, traces) } })
      await nextRecord.promise
      await new Promise((resolve) => setTimeout(resolve, REFRESH_DELAY_MS))
    }
  } catch (error) {
    if (!signal.aborted) onResult({ problem: getProblemText(error) })
  }
}

/** When an id changes, the previous result is returned until the next one is ready. */
export function useComparison(leftId: string, rightId: string): ComparisonResult {
  const [result, setResult] = useState<ComparisonResult>({})
  useEffect(() => {
    const controller = new AbortController()
    // React renders a transition in time slices, so a page of differences blocks no input.
    const handleResult = (nextResult: ComparisonResult): void => startTransition(() => setResult(nextResult))
    void watchComparison({ left: leftId, right: rightId }, handleResult, controller.signal)
    return () => controller.abort()
  }, [leftId, rightId])
  return result
}

// Remembers the runs that have not ended, so that the window finds them after a restart.
import { getRunStatus } from '../../../core/flow/run-snapshot'
import type { Trace } from '../../../core/trace/trace'
import { clearDraft, getDraft, setDraft, useDraft, type DraftKey } from '../drafts/draft-store'

const getUnfinishedRunKey = (flowId: string): DraftKey => ['flow', flowId, 'unfinished-run']

const getWaitingKey = (traceId: string): DraftKey => ['trace', traceId, 'is-waiting']

/** Returns the trace id of the flow's latest run in any window, if that run has not ended. */
export const getUnfinishedRunId = (flowId: string): string | undefined => getDraft(getUnfinishedRunKey(flowId))

/** Does not load the trace. */
export const useIsRunWaiting = (traceId: string): boolean => useDraft(getWaitingKey(traceId), false)[0]

/** Call it in the window that executes the run. Returns a function to call once the run has ended. */
export function trackUnfinishedRun(trace: Trace, flowId: string | undefined): () => void {
  const { id } = trace.header
  let runRecordCount = 0
  function saveWaitingState(): void {
    // Only a run's own records can change its state, and most records are chunks.
    if (trace.runRecords.length === runRecordCount) return
    runRecordCount = trace.runRecords.length
    setDraft(getWaitingKey(id), getRunStatus(trace) === 'input-required' || undefined)
  }
  if (flowId) setDraft(getUnfinishedRunKey(flowId), id)
  saveWaitingState()
  const unsubscribe = trace.subscribe(saveWaitingState)
  return () => {
    unsubscribe()
    clearDraft(getWaitingKey(id))
    if (flowId && getUnfinishedRunId(flowId) === id) clearDraft(getUnfinishedRunKey(flowId))
  }
}

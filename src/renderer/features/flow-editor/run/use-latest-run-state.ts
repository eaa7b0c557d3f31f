import { useCallback, useSyncExternalStore } from 'react'
import { getRunStatus, hasEnded } from '../../../../core/flow/run-snapshot'
import type { Trace } from '../../../../core/trace/trace'
import { getRunController, useRunStore } from '../../../state/flows/run-store'

/** Only a run's own records can change its state, and most records are chunks. */
function subscribeToRunRecords(trace: Trace, listener: () => void): () => void {
  let recordCount = trace.runRecords.length
  return trace.subscribe(() => {
    if (trace.runRecords.length === recordCount) return
    recordCount = trace.runRecords.length
    listener()
  })
}

/**
 * Selects a value from the run's latest state, whichever trace is displayed and wherever its cursor is. The component
 * renders again only when that value changes.
 */
export function useLatestRunState<Value extends string | boolean | undefined>(
  trace: Trace | undefined,
  select: (trace: Trace) => Value,
): Value | undefined {
  const subscribe = useCallback(
    (listener: () => void) => (trace ? subscribeToRunRecords(trace, listener) : () => {}),
    [trace],
  )
  return useSyncExternalStore(subscribe, () => trace && select(trace))
}

/** Whether `trace` has an unfinished run that this window is not executing, such as one whose window was closed. */
export function useCanContinueRun(trace: Trace | undefined): boolean {
  const hasNoController = useRunStore((runs) => getRunController(runs, trace) === undefined)
  const state = useLatestRunState(trace, getRunStatus)
  return hasNoController && state !== undefined && !hasEnded({ state }) && trace?.header.kind === 'run'
}

// The view of the trace that the window's panels display.
import { useSyncExternalStore } from 'react'
import type { Trace } from '../../../core/trace/trace'
import {
  createTraceViewStore,
  getViewOptions,
  isMapSelection,
  isTraceSelection,
  type TraceView,
  type TraceViewState,
  type ViewSelection,
} from '../trace-view/trace-view-store'
import { watchTraceLength } from '../trace-view/watch-trace-length'
import { useWorkspaceStore } from './workspace-store'

export const getActiveView = (): TraceView => useWorkspaceStore.getState().activeView

export const useActiveView = (): TraceView => useWorkspaceStore((workspace) => workspace.activeView)

export const getActiveTrace = (): Trace | undefined => getActiveView().getState().trace

let stopWatchingLength: (() => void) | undefined

/**
 * Replaces the active view with a view of `trace`. Until the next render `useTraceView` still returns the previous
 * view, so code that continues after this call must use `getActiveView`.
 */
export function showTrace(trace: Trace | undefined): void {
  const previous = getActiveView().getState()
  if (trace === previous.trace) return
  // The filter is not inherited, because it could hide every record of a new run.
  const activeView = createTraceViewStore(trace, {
    ...getViewOptions(previous),
    selection:
      isTraceSelection(previous.selection) || isMapSelection(previous.selection) ? undefined : previous.selection,
  })
  stopWatchingLength?.()
  stopWatchingLength = watchTraceLength(activeView)
  useWorkspaceStore.setState({ activeView })
}

/** Calls `listener` when the active view's state changes, and when `showTrace` replaces the view. */
export function subscribeToActiveView(listener: (state: TraceViewState, previous: TraceViewState) => void): () => void {
  let view = getActiveView()
  let unsubscribeView = view.subscribe(listener)
  const unsubscribeWorkspace = useWorkspaceStore.subscribe(({ activeView }) => {
    if (activeView === view) return
    const previous = view.getState()
    unsubscribeView()
    view = activeView
    unsubscribeView = view.subscribe(listener)
    listener(view.getState(), previous)
  })
  return () => {
    unsubscribeWorkspace()
    unsubscribeView()
  }
}

/**
 * Selects a value from the active view. Unlike `useTraceViewStore`, it does not render the component again whenever
 * the view is replaced, so it suits the rows of a list.
 */
export function useActiveViewStore<Value>(selector: (state: TraceViewState) => Value): Value {
  return useSyncExternalStore(subscribeToActiveView, () => selector(getActiveView().getState()))
}

export const setSelection = (selection: ViewSelection | undefined): void => getActiveView().setSelection(selection)

export const setCursor = (cursor: number | undefined): void => getActiveView().setCursor(cursor)

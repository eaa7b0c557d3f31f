// This window's flow runs, their controllers and the prompt of each flow. `run-actions.ts` starts and displays runs.
import { create } from 'zustand'
import type { Flow } from '../../../core/trace/format/flow-schema'
import type { RunController } from '../../../core/flow/run-controller'
import type { Trace } from '../../../core/trace/trace'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import { getDraft, setDraft, useDraft, type DraftKey } from '../drafts/draft-store'
import { useEditorStore } from './editor-store'
import { retainSelectedTraces } from '../../host-client/retain-traces'

interface RunStoreState {
  /** Each flow's latest run in this window, by the flow's id. */
  latest: Record<string, RecordingTransport>
  /** By trace id. A run that is being claimed has `null`. */
  controllers: Record<string, RunController | null | undefined>
  /** A flow's latest run if it was opened from the history. It is displayed read-only, with its recorded flow. */
  reviewedTrace?: Trace
}

export const useRunStore = create<RunStoreState>(() => ({ latest: {}, controllers: {} }))

export const getLatestRun = (): RecordingTransport | undefined =>
  useRunStore.getState().latest[useEditorStore.getState().flowId]

const getPromptKey = (flowId: string): DraftKey => ['flow', flowId, 'prompt']

export const getPrompt = (flowId: string, flow: Flow): string => getDraft(getPromptKey(flowId)) ?? flow.example ?? ''

export const usePrompt = (flowId: string, flow: Flow): [string, (text: string) => void] =>
  useDraft(getPromptKey(flowId), flow.example ?? '')

export const setPrompt = (text: string, flowId = useEditorStore.getState().flowId): void =>
  setDraft(getPromptKey(flowId), text)

export const setRunController = (id: string, runController: RunController | null | undefined): void =>
  useRunStore.setState(({ controllers }) => ({ controllers: { ...controllers, [id]: runController } }))

export const getRunController = (
  runs: Pick<RunStoreState, 'controllers'>,
  trace: Trace | undefined,
): RunController | null | undefined => trace && runs.controllers[trace.header.id]

export const hasRunController = (transport: RecordingTransport | undefined): boolean =>
  getRunController(useRunStore.getState(), transport?.trace) !== undefined

/** Waits while the run is being claimed. Resolves to undefined if this window does not execute it. */
export function waitForRunController(trace: Trace): Promise<RunController | undefined> {
  return new Promise((resolve) => {
    const resolveIfClaimed = (runs: RunStoreState): void => {
      const runController = getRunController(runs, trace)
      if (runController === null) return
      unsubscribe()
      resolve(runController)
    }
    const unsubscribe = useRunStore.subscribe(resolveIfClaimed)
    resolveIfClaimed(useRunStore.getState())
  })
}

/** Cancels the run of a deleted flow and removes its state. */
export function removeFlowRuns(flowId: string): void {
  const runs = useRunStore.getState()
  getRunController(runs, runs.latest[flowId]?.trace)?.cancel()
  useRunStore.setState(({ latest: { [flowId]: _run, ...latest } }) => ({ latest }))
}

/** Cancels and removes the run of a deleted trace, which would otherwise run with no record and no Cancel button. */
export function removeRun(traceId: string): void {
  useRunStore.getState().controllers[traceId]?.cancel()
  useRunStore.setState(({ latest }) => ({
    latest: Object.fromEntries(Object.entries(latest).filter(([, { trace }]) => trace.header.id !== traceId)),
  }))
}

/** The part of the store that is restored after a reload. */
export interface SavedRuns {
  /** Each flow's id, with the trace id of its latest run. */
  runs: [flowId: string, traceId: string][]
  /** The trace ids of the runs that this window executes. */
  driven: string[]
}

export function getSavedRuns({ latest, controllers }: RunStoreState): SavedRuns {
  return {
    runs: Object.entries(latest).map(([flowId, { trace }]) => [flowId, trace.header.id]),
    driven: Object.keys(controllers).filter((id) => controllers[id] !== undefined),
  }
}

export function retainRunTraces(): void {
  retainSelectedTraces(useRunStore, ({ latest, reviewedTrace }) => [
    reviewedTrace,
    ...Object.values(latest).map(({ trace }) => trace),
  ])
}

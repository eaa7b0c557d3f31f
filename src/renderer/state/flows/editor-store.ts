// The flow being edited, with its undo and redo stacks.
import { create } from 'zustand'
import { FLOW_VERSION, type Flow } from '../../../core/trace/format/flow-schema'
import { mergeFlows } from '../../../core/flow/merge-flows'
import { checkConnection } from '../../host-client/check-connection'
import { assignMissingPositions } from './node-layout'

export interface EditorState {
  flowId: string
  flow: Flow
  undoStack: Flow[]
  redoStack: Flow[]
  /** The `coalesceKey` of the last edit. */
  coalesceKey?: string
}

const MAX_UNDO_STEPS = 200

export const useEditorStore = create<EditorState>(() => ({
  flowId: '',
  flow: { version: FLOW_VERSION, name: '', nodes: [], edges: [] },
  undoStack: [],
  redoStack: [],
}))

export const loadFlow = (flowId: string, flow: Flow): void =>
  useEditorStore.setState({
    flowId,
    flow: assignMissingPositions(flow),
    undoStack: [],
    redoStack: [],
    coalesceKey: undefined,
  })

/** Consecutive edits with the same `coalesceKey`, such as the keystrokes in one field, form one undo step. */
export function editFlow(change: (flow: Flow) => Flow, coalesceKey?: string): void {
  const { flow, undoStack, coalesceKey: lastCoalesceKey } = useEditorStore.getState()
  const next = change(flow)
  if (next === flow || !checkConnection()) return
  const shouldCoalesce = coalesceKey !== undefined && coalesceKey === lastCoalesceKey
  useEditorStore.setState({
    flow: next,
    undoStack: shouldCoalesce ? undoStack : [...undoStack, flow].slice(-MAX_UNDO_STEPS),
    redoStack: [],
    coalesceKey,
  })
}

/**
 * Applies another window's change, from `base` to `remote`, to the flow and to each undo and redo step, so that undo
 * reverts only this window's edits. The steps from the first one that contradicts the change are dropped.
 */
export function rebaseEdits(
  { flowId, flow, undoStack, redoStack }: EditorState,
  base: Flow,
  remote: Flow,
): EditorState {
  function rebaseSteps(steps: Flow[]): Flow[] {
    const merges = steps.map((step) => mergeFlows(base, step, remote))
    const conflictIndex = merges.findIndex(({ hasConflict }) => hasConflict)
    return merges.slice(0, conflictIndex < 0 ? undefined : conflictIndex).map((merge) => merge.flow)
  }
  return {
    flowId,
    flow: mergeFlows(base, flow, remote).flow,
    undoStack: rebaseSteps(undoStack.toReversed()).toReversed(),
    redoStack: rebaseSteps(redoStack),
    coalesceKey: undefined,
  }
}

export function undoEdit(): void {
  const { flow, undoStack, redoStack } = useEditorStore.getState()
  const previousFlow = undoStack.at(-1)
  if (previousFlow && checkConnection())
    useEditorStore.setState({
      flow: previousFlow,
      undoStack: undoStack.slice(0, -1),
      redoStack: [flow, ...redoStack],
      coalesceKey: undefined,
    })
}

export function redoEdit(): void {
  const { flow, undoStack, redoStack } = useEditorStore.getState()
  const [nextFlow, ...rest] = redoStack
  if (nextFlow && checkConnection())
    useEditorStore.setState({
      flow: nextFlow,
      undoStack: [...undoStack, flow],
      redoStack: rest,
      coalesceKey: undefined,
    })
}

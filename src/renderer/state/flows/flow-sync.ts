import type { Flow } from '../../../core/trace/format/flow-schema'
import { DEFAULT_FLOW_ID } from '../../../core/flow/default-flow'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import { copyMissingPositions } from '../../../core/flow/merge-flows'
import type { FlowEntry } from '../../../core/host-api/contract'
import { setSelection } from '../workspace/active-view'
import { getPreference, setPreference } from '../workspace/preferences'
import { showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { clearSingleSelection } from './clear-selection'
import { loadFlow, rebaseEdits, useEditorStore, type EditorState } from './editor-store'
import { assignMissingPositions } from './node-layout'
import { showEditor } from './run-actions'

const OPEN_FLOW_KEY = 'canvas.flow'

const findFlowEntry = (id: string): FlowEntry | undefined =>
  useHostStore.getState().flows.find((entry) => entry.id === id)

let pendingSaveCount = 0
/** By flow id, the flow before the first edit that could not be saved. The next save includes every edit since. */
const unsavedEditBases = new Map<string, Flow>()
/** By flow id, the editor's state when another flow was opened, so that each flow keeps its undo and redo stacks. */
const closedEditors = new Map<string, EditorState>()
let isApplyingHostChange = false

function replaceEditorState(editor: EditorState): void {
  isApplyingHostChange = true
  useEditorStore.setState(editor)
  isApplyingHostChange = false
}

/** Applies the changes that other windows have made to `entry`, unless a save of this window is still unanswered. */
function mergeHostFlow(editor: EditorState, entry: FlowEntry): EditorState {
  if (pendingSaveCount > 0) return editor
  const base = unsavedEditBases.get(entry.id) ?? editor.flow
  const hostFlow = assignMissingPositions(copyMissingPositions(entry.flow, base))
  if (isJsonEqual(hostFlow, base)) return editor
  if (unsavedEditBases.has(entry.id)) unsavedEditBases.set(entry.id, hostFlow)
  return rebaseEdits(editor, base, hostFlow)
}

function switchEditor(entry: FlowEntry): void {
  const previousEditor = useEditorStore.getState()
  closedEditors.set(previousEditor.flowId, { ...previousEditor, coalesceKey: undefined })
  const editor = closedEditors.get(entry.id)
  closedEditors.delete(entry.id)
  if (editor) replaceEditorState(mergeHostFlow(editor, entry))
  else loadFlow(entry.id, entry.flow)
}

/** Discards the undo and redo stacks of a starter flow that has been reset to its original. */
function discardEdits({ id, flow }: FlowEntry): void {
  unsavedEditBases.delete(id)
  closedEditors.delete(id)
  if (id === useEditorStore.getState().flowId) loadFlow(id, flow)
}

export function openFlow(id: string): void {
  const entry = findFlowEntry(id)
  if (!entry) return
  if (id !== useEditorStore.getState().flowId) {
    switchEditor(entry)
    setPreference(OPEN_FLOW_KEY, id)
    // Another flow can have nodes with the same ids.
    setSelection(undefined)
  }
  clearSingleSelection()
  showEditor()
}

/** Opens the first flow that exists of `preferredId`, the flow that any window opened last, and the default flow. */
export function openDefaultFlow(preferredId?: string): void {
  const candidateIds = [preferredId, getPreference(OPEN_FLOW_KEY, DEFAULT_FLOW_ID), DEFAULT_FLOW_ID]
  openFlow(candidateIds.find((id) => id && findFlowEntry(id)) ?? '')
}

function applyHostFlow(): void {
  const editor = useEditorStore.getState()
  const entry = findFlowEntry(editor.flowId)
  if (entry) replaceEditorState(mergeHostFlow(editor, entry))
  else if (pendingSaveCount === 0) openDefaultFlow()
}

/** The host applies the difference between `base` and `flow` to the stored flow, which another window may have changed. */
async function saveEdit(id: string, flow: Flow, previousFlow: Flow): Promise<void> {
  const base = unsavedEditBases.get(id) ?? previousFlow
  unsavedEditBases.delete(id)
  pendingSaveCount++
  try {
    const { id: savedId } = await callHost('flows.save', { id, flow, base })
    // The edit of a flow that another window has deleted is saved as a new flow.
    if (savedId !== id && id === useEditorStore.getState().flowId) openFlow(savedId)
  } catch (error) {
    if (!unsavedEditBases.has(id)) unsavedEditBases.set(id, base)
    showErrorToast(error)
  }
  pendingSaveCount--
  applyHostFlow()
}

/** Saves each edit of the open flow, and loads the changes that other windows make to it. */
export function startFlowSync(): void {
  useEditorStore.subscribe(({ flowId, flow, undoStack, redoStack }, previous) => {
    const isEdit = flow !== previous.flow && undoStack.length + redoStack.length > 0 && !isApplyingHostChange
    if (isEdit) void saveEdit(flowId, flow, previous.flow)
  })
  useHostStore.subscribe(({ flows }, previous) => {
    if (flows === previous.flows) return
    const editedIds = new Set(previous.flows.filter(({ edited }) => edited).map(({ id }) => id))
    if (pendingSaveCount === 0) flows.filter(({ id, edited }) => !edited && editedIds.has(id)).forEach(discardEdits)
    for (const id of closedEditors.keys()) if (!findFlowEntry(id)) closedEditors.delete(id)
    applyHostFlow()
  })
}

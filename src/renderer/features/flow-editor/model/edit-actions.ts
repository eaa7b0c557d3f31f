// The editing actions that the mouse, the keyboard and the menus share.
import { getEdgeKey, type Flow, type FlowEdge } from '../../../../core/trace/format/flow-schema'
import { parseFlow, serializeFlow } from '../../../../core/flow/flow-file'
import { limits } from '../../../../core/common/limits'
import { showToast } from '../../../components'
import { checkConnection } from '../../../host-client/check-connection'
import { editFlow, useEditorStore } from '../../../state/flows/editor-store'
import {
  addNode,
  connectNodes,
  extractSubflow,
  insertSubflow,
  createNode,
  removeElements,
  type NodeDraft,
} from './flow-edits'
import { assignMissingPositions, type Point } from '../../../state/flows/node-layout'
import { getCanvasSelection, setCanvasSelection } from './selection'
import { useCanvasStore } from './flow-view-store'
import { useCanvasText } from '../common/messages'

const t = useCanvasText.translate
const getEditedFlow = (): Flow => useEditorStore.getState().flow

export type EdgeSource = Pick<FlowEdge, 'from' | 'branch'>

export function checkNodeLimit(addedCount: number): boolean {
  const isWithinLimit = getEditedFlow().nodes.length + addedCount <= limits.flowNodes
  if (!isWithinLimit) showToast(() => t('tooManyNodes', { max: limits.flowNodes }), { tone: 'danger' })
  return isWithinLimit
}

export function addNodeFromDraft(draft: NodeDraft, position: Point, source?: EdgeSource): void {
  if (!checkConnection() || !checkNodeLimit(1)) return
  const node = createNode(draft, position)
  editFlow((flow) => (source ? connectNodes(addNode(flow, node), { ...source, to: node.id }) : addNode(flow, node)))
  setCanvasSelection([node.id])
}

/** Selects the edge, so that the inspector displays its settings, and shows a toast if it has `maxLoops`. */
export function selectEdge(edge: FlowEdge): void {
  const createdEdge = getEditedFlow().edges.find((other) => getEdgeKey(other) === getEdgeKey(edge))
  if (!createdEdge) return
  setCanvasSelection([getEdgeKey(createdEdge)])
  if (createdEdge.maxLoops) showToast(() => t('loopCreated', { count: createdEdge.maxLoops }))
}

export function addEdge(edge: FlowEdge): void {
  editFlow((flow) => connectNodes(flow, edge))
  selectEdge(edge)
}

export function deleteElements(ids = getCanvasSelection()): void {
  if (ids.size === 0 || !checkConnection()) return
  editFlow((flow) => removeElements(flow, ids))
  setCanvasSelection([])
}

const getSelectedSubflow = (ids = getCanvasSelection()): Flow => extractSubflow(useCanvasStore.getState().flow, ids)

function pasteSubflow(subflow: Flow): void {
  if (subflow.nodes.length === 0 || !checkConnection() || !checkNodeLimit(subflow.nodes.length)) return
  editFlow((flow) => insertSubflow(flow, assignMissingPositions(subflow)))
  setCanvasSelection(
    getEditedFlow()
      .nodes.slice(-subflow.nodes.length)
      .map(({ id }) => id),
  )
}

export const duplicateNodes = (ids?: ReadonlySet<string>): void => pasteSubflow(getSelectedSubflow(ids))

/** The clipboard format is a flow file, so nodes can be copied between flows, windows and text editors. */
export function serializeSelection(): string | undefined {
  const subflow = getSelectedSubflow()
  return subflow.nodes.length > 0 ? serializeFlow(subflow) : undefined
}

export const pasteFlowText = (text: string): void => pasteSubflow(parseFlow(text))

export const selectAllNodes = (): void => setCanvasSelection(useCanvasStore.getState().flow.nodes.map(({ id }) => id))

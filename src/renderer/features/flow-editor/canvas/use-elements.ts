// Converts the canvas state to React Flow's nodes and edges.
import type { Dimensions, EdgeChangeset, NodeChangeset } from '@xyflow/react'
import { useMemo, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { getEdgeKey, type Flow, type FlowNode } from '../../../../core/trace/format/flow-schema'
import { acceptsAnswer } from '../../../../core/flow/agent-step'
import { usePartyName } from '../../../components'
import type { Delegation } from '../model/delegation'
import type { DelegationEdge, DelegateNode } from './delegation-view'
import { findDetourY, type Rect } from '../../../widgets/canvas/edge-routing'
import { editFlow } from '../../../state/flows/editor-store'
import { moveNodes } from '../model/flow-edits'
import type { HandoffEdge } from './flow-edge'
import { getDisplacedPositions, isStacked } from './question-layout'
import type { StepNode } from '../nodes/flow-node'
import { findFreePosition, getNodePosition, getNodeWidth, type Point } from '../../../state/flows/node-layout'
import { getNodeKind, getNodeName } from '../nodes/node-kinds'
import { getCanvasSelection, setCanvasSelection, useSelectedElementIds } from '../model/selection'
import { findNode, useCanvasStore } from '../model/flow-view-store'
import { useStableElements } from './use-stable-elements'
import { useCanvasText } from '../common/messages'

export type GraphNode = StepNode | DelegateNode
export type GraphEdge = HandoffEdge | DelegationEdge

/** React Flow puts a node's id in a CSS selector unescaped, so an id that contains a quote would throw. */
const toGraphNodeId = encodeURIComponent
export const toFlowNodeId = decodeURIComponent

const DELEGATE_NODE_GAP = 44

/** Positions a caller's delegates in a row below it. In a column, they would look like a chain of calls. */
function getDelegatePositions(
  flow: Flow,
  delegations: Delegation[],
  sizes: Map<string, Dimensions>,
): Map<string, Point> {
  const positions = new Map<string, Point>()
  const positionedNodes = [...flow.nodes]
  for (const { from, to, agent } of delegations) {
    const caller = positionedNodes.find(({ id }) => id === from)
    if (!caller) continue
    const siblingIds = delegations.filter((delegation) => delegation.from === from).map((sibling) => sibling.to)
    const columnOffset = siblingIds.indexOf(to) - (siblingIds.length - 1) / 2
    const callerPosition = getNodePosition(caller)
    const x = callerPosition.x + columnOffset * (getNodeWidth('agent') + DELEGATE_NODE_GAP)
    const y = callerPosition.y + (sizes.get(from)?.height ?? 0) + DELEGATE_NODE_GAP * Math.min(siblingIds.length, 2)
    const otherNodes = positionedNodes.filter((node) => node !== caller)
    const position = findFreePosition(otherNodes, { x, y })
    positions.set(to, position)
    positionedNodes.push({ id: to, type: 'agent', agent, position })
  }
  return positions
}

/** The edges of `flow`, without the fields that change during a run. */
function useHandoffEdges(flow: Flow): HandoffEdge[] {
  const t = useCanvasText()
  const getPartyName = usePartyName()
  return useMemo(
    () =>
      flow.edges.flatMap((edge): HandoffEdge[] => {
        const [from, to] = [findNode(flow, edge.from), findNode(flow, edge.to)]
        if (!from || !to) return []
        const endpoints = {
          source: toGraphNodeId(from.id),
          sourceHandle: getNodeKind(from).outputs.includes('yes') ? (edge.branch ?? 'yes') : 'out',
          target: toGraphNodeId(to.id),
          targetHandle: 'in',
        }
        const ariaLabel = t('edgeName', { from: getNodeName(from), to: getNodeName(to) })
        return [{ id: getEdgeKey(edge), type: 'handoff', data: { edge }, ariaLabel, ...endpoints }]
      }),
    // oxlint-disable-next-line react-hooks/exhaustive-deps -- `getPartyName` changes when `getNodeName` gives new names
    [flow, t, getPartyName],
  )
}

/** Gives a detour to each edge that would cross a node. */
function routeEdges(edges: HandoffEdge[], nodes: FlowNode[], sizes: Map<string, Dimensions>): HandoffEdge[] {
  const getNodeRect = (node: FlowNode): Rect => {
    const { x, y } = getNodePosition(node)
    return { x, y, width: getNodeWidth(node.type), height: sizes.get(node.id)?.height ?? 0 }
  }
  const boxes = nodes.map(getNodeRect)
  const boxesById = new Map(nodes.map(({ id }, index) => [toGraphNodeId(id), boxes[index]!]))
  return edges.map((edge) => {
    const detourY = findDetourY(boxesById.get(edge.source)!, boxesById.get(edge.target)!, boxes)
    return { ...edge, data: { ...edge.data!, detourY } }
  })
}

function applySelectionChanges(changes: { id: string; selected: boolean }[]): void {
  if (changes.length === 0) return
  // React Flow cannot deselect an element that an undo or another window has removed.
  const { nodes, edges } = useCanvasStore.getState().flow
  const elementIds = new Set([...nodes.map(({ id }) => id), ...edges.map(getEdgeKey)])
  const selectedIds = elementIds.intersection(getCanvasSelection())
  for (const { id, selected } of changes) selectedIds[selected ? 'add' : 'delete'](id)
  setCanvasSelection(selectedIds)
}

const onEdgesChange = (changes: EdgeChangeset<GraphEdge>): void => applySelectionChanges(changes.getByType('select'))

interface GraphElements {
  nodes: GraphNode[]
  edges: GraphEdge[]
  onNodesChange(changes: NodeChangeset<GraphNode>): void
  onEdgesChange(changes: EdgeChangeset<GraphEdge>): void
}

interface GraphMetrics {
  sizes: Map<string, Dimensions>
  /** The number of questions and delegates, which enlarge the graph only while a run shows them. */
  temporaryElementCount: number
}

export function useGraphElements(): GraphElements & GraphMetrics {
  const t = useCanvasText()
  const getPartyName = usePartyName()
  const flow = useCanvasStore((canvasState) => canvasState.flow)
  const delegations = useCanvasStore((canvasState) => canvasState.delegations)
  const selectedIds = useSelectedElementIds()
  const [sizes, setSizes] = useState(new Map<string, Dimensions>())
  /** The positions of the nodes during a drag. The flow is updated once, on drop. */
  const [dragPositions, setDragPositions] = useState(new Map<string, Point>())
  const stabilizeNodes = useStableElements<GraphNode>()
  const stabilizeEdges = useStableElements<GraphEdge>()
  const waitingNodeIds = useCanvasStore(
    useShallow(({ run }) => [...(run?.current.values() ?? [])].filter(acceptsAnswer).map(({ node }) => node)),
  )
  const displayedFlow = useMemo(() => {
    const positions = getDisplacedPositions(flow.nodes, waitingNodeIds, sizes)
    return positions.size > 0 ? moveNodes(flow, positions) : flow
  }, [flow, waitingNodeIds, sizes])

  const delegateNodes = useMemo(() => {
    const positions = getDelegatePositions(displayedFlow, delegations, sizes)
    return delegations.flatMap((delegation): DelegateNode[] => {
      const { to, agent } = delegation
      const position = positions.get(to)
      const staticProps = { draggable: false, selectable: false, focusable: false, ariaRole: 'group' }
      const delegateProps = {
        ariaLabel: t('delegateName', { name: getPartyName(agent) }),
        measured: sizes.get(to),
        data: { delegation },
      }
      return position ? [{ id: toGraphNodeId(to), type: 'delegate', position, ...staticProps, ...delegateProps }] : []
    })
  }, [displayedFlow, delegations, sizes, t, getPartyName])

  const nodes = useMemo(() => {
    const steps = flow.nodes.map((node): StepNode => ({
      id: toGraphNodeId(node.id),
      type: 'step',
      data: node,
      position: dragPositions.get(node.id) ?? getNodePosition(findNode(displayedFlow, node.id) ?? node),
      className:
        waitingNodeIds.includes(node.id) && (delegateNodes.length > 0 || isStacked(node, flow.nodes))
          ? 'stacked-node'
          : undefined,
      measured: sizes.get(node.id),
      selected: selectedIds.has(node.id),
      ariaLabel: getNodeName(node),
    }))
    return stabilizeNodes([...steps, ...delegateNodes])
  }, [flow, displayedFlow, waitingNodeIds, delegateNodes, selectedIds, sizes, dragPositions, stabilizeNodes])

  const handoffEdges = useHandoffEdges(flow)
  const routedEdges = useMemo(
    () => routeEdges(handoffEdges, displayedFlow.nodes, sizes),
    [handoffEdges, displayedFlow, sizes],
  )

  const edges = useMemo(() => {
    const handoffs = routedEdges.map((edge) => ({ ...edge, selected: selectedIds.has(edge.id) }))
    const delegationEdges = delegations.map((delegation): DelegationEdge => {
      const { from, to, agent, exchanges } = delegation
      const caller = findNode(flow, from)
      const callerName = caller ? getNodeName(caller) : getPartyName(exchanges[0]?.request.from ?? from)
      return {
        id: JSON.stringify([from, to]),
        type: 'delegation',
        data: { delegation },
        source: toGraphNodeId(from),
        sourceHandle: 'delegates',
        target: toGraphNodeId(to),
        targetHandle: 'delegate',
        selectable: false,
        focusable: false,
        reconnectable: false,
        ariaLabel: t('delegationName', { from: callerName, to: getPartyName(agent) }),
      }
    })
    return stabilizeEdges([...handoffs, ...delegationEdges])
  }, [flow, routedEdges, delegations, selectedIds, t, getPartyName, stabilizeEdges])

  const [onNodesChange] = useState(() => (changes: NodeChangeset<GraphNode>): void => {
    const resized = changes
      .getByType('dimensions')
      .flatMap(({ id, dimensions }) => (dimensions ? [[toFlowNodeId(id), dimensions] as const] : []))
    if (resized.length > 0) setSizes((previous) => new Map([...previous, ...resized]))
    applySelectionChanges(changes.getByType('select').map(({ id, selected }) => ({ id: toFlowNodeId(id), selected })))

    const positionChanges = changes.getByType('position')
    if (positionChanges.length === 0) return
    const newPositions = new Map(
      positionChanges.flatMap(({ id, position }) => (position ? [[toFlowNodeId(id), position] as const] : [])),
    )
    const dropped = !positionChanges.some((move) => move.dragging)
    if (dropped) editFlow((editedFlow) => moveNodes(editedFlow, newPositions))
    setDragPositions(dropped ? new Map() : newPositions)
  })

  const temporaryElementCount = waitingNodeIds.length + delegateNodes.length
  return { nodes, edges, sizes, temporaryElementCount, onNodesChange, onEdgesChange }
}

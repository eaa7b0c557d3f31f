import '@xyflow/react/base.css'
import { Background, MiniMap, ReactFlow, SelectionMode, useReactFlow, useViewportStore } from '@xyflow/react'
import type { Connection, ReactFlowProps } from '@xyflow/react'
import { useMemo, useRef, type DragEvent, type ReactNode } from 'react'
import type { FlowEdge } from '../../../../core/trace/format/flow-schema'
import { addNodeFromDraft, addEdge, selectEdge, type EdgeSource } from '../model/edit-actions'
import { DelegationEdgeView, DelegateNodeView, selectDelegation } from './delegation-view'
import { HANDLE_OFFSET_Y } from '../../../widgets/canvas/edge-routing'
import { editFlow } from '../../../state/flows/editor-store'
import { reconnectEdge } from '../model/flow-edits'
import { HandoffEdgeView } from './flow-edge'
import { FlowNodeView } from '../nodes/flow-node'
import { getNodeWidth, type Point } from '../../../state/flows/node-layout'
import { getAddNodeMenuItems, getEdgeMenuItems, getNodeMenuItems, getPaneMenuItems } from '../menus/menu-items'
import { getNodeKind, getNodeName } from '../nodes/node-kinds'
import { findNode, useCanvasStore } from '../model/flow-view-store'
import { useCanvasText } from '../common/messages'
import { toFlowNodeId, useGraphElements, type GraphEdge, type GraphNode } from './use-elements'
import { LayoutHint } from './layout-hint'
import { useAutoFit, useDisableAutoFit } from '../../../widgets/canvas/use-fit-view'
import { openContextMenu } from '../../../components'
import { ZoomedOutContext } from '../common/zoom-context'
import './zoom-levels.css'

const AGENT_DRAG_TYPE = 'application/x-baton-agent'
/** From this node count on, the canvas has a minimap and renders only the visible elements. */
const LARGE_GRAPH_NODE_COUNT = 24
const MIN_READABLE_ZOOM = 0.25
const ZOOMED_OUT_CLASS_NAME = 'large-graph zoomed-out'
/** Below this zoom, the nodes of a smaller graph enlarge their text and buttons. */
const COMPACT_ZOOM = 0.56
const nodeTypes = { step: FlowNodeView, delegate: DelegateNodeView }
const edgeTypes = { handoff: HandoffEdgeView, delegation: DelegationEdgeView }
const multiSelectionKeys = ['Shift', 'Meta', 'Control']

type GraphProps = ReactFlowProps<GraphNode, GraphEdge>

const toEdgeSource = (node: string, handle?: string | null): EdgeSource => ({
  from: toFlowNodeId(node),
  branch: handle === 'yes' || handle === 'no' ? handle : undefined,
})
const toFlowEdge = ({ source, sourceHandle, target }: Connection): FlowEdge => ({
  ...toEdgeSource(source, sourceHandle),
  to: toFlowNodeId(target),
})

function getEventPoint(event: Pick<MouseEvent, 'clientX' | 'clientY'> | TouchEvent): Point {
  const { clientX: x = 0, clientY: y = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  return { x, y }
}

const inspectionHandlers: GraphProps = {
  onNodeClick: (_, node) => node.type === 'delegate' && selectDelegation(node.data.delegation),
  onEdgeClick: (_, edge) => edge.type === 'delegation' && edge.data && selectDelegation(edge.data.delegation),
}

function useEditingHandlers(): GraphProps {
  const t = useCanvasText()
  const { screenToFlowPosition } = useReactFlow()
  /** The key of the edge whose end is being moved. */
  const reconnectingEdgeKey = useRef<string>(undefined)
  return useMemo(() => {
    /** Offsets the position so that `point` is on the new node's title. */
    const toNodePosition = (point: Point, inset = 0): Point => {
      const { x, y } = screenToFlowPosition(point)
      return { x: Math.round(x - inset), y: Math.round(y - HANDLE_OFFSET_Y) }
    }
    function commitEdge(edge: FlowEdge): void {
      const key = reconnectingEdgeKey.current
      if (!key) return addEdge(edge)
      editFlow((flow) => reconnectEdge(flow, key, edge))
      selectEdge(edge)
    }
    return {
      isValidConnection: ({ source, target }) => source !== target,
      onConnect: (connection) => commitEdge(toFlowEdge(connection)),
      onReconnect: (_, connection) => commitEdge(toFlowEdge(connection)),
      onReconnectStart: (_, edge) => {
        reconnectingEdgeKey.current = edge.id
      },
      onReconnectEnd: () => {
        reconnectingEdgeKey.current = undefined
      },
      // A connection can be dropped anywhere on a node, or on the empty pane to add a node there.
      onConnectEnd(event, { isValid, fromHandle }) {
        if (isValid || fromHandle?.type !== 'source') return
        const point = getEventPoint(event)
        const source = toEdgeSource(fromHandle.nodeId, fromHandle.id)
        const hoveredElement = document.elementFromPoint(point.x, point.y)
        const target = findNode(
          useCanvasStore.getState().flow,
          hoveredElement?.closest<HTMLElement>('[data-node]')?.dataset.node ?? '',
        )
        if (target && target.id !== source.from && getNodeKind(target).acceptsInput)
          commitEdge({ ...source, to: target.id })
        else if (!target && !reconnectingEdgeKey.current && hoveredElement?.closest('.react-flow__pane'))
          openContextMenu(
            point,
            t('add'),
            getAddNodeMenuItems(() => toNodePosition(point), source),
          )
      },
      onDragOver: (event: DragEvent) => event.dataTransfer.types.includes(AGENT_DRAG_TYPE) && event.preventDefault(),
      onDrop(event: DragEvent) {
        const agent = event.dataTransfer.getData(AGENT_DRAG_TYPE)
        if (agent)
          addNodeFromDraft({ type: 'agent', agent }, toNodePosition(getEventPoint(event), getNodeWidth('agent') / 2))
      },
      onPaneContextMenu(event) {
        event.preventDefault()
        openContextMenu(getEventPoint(event), t('add'), getPaneMenuItems(toNodePosition(getEventPoint(event))))
      },
      onNodeContextMenu(event, node) {
        if (node.type !== 'step' || event.target instanceof HTMLTextAreaElement) return
        event.preventDefault()
        openContextMenu(getEventPoint(event), getNodeName(node.data), getNodeMenuItems(node.data, getEventPoint(event)))
      },
      onEdgeContextMenu(event, edge) {
        event.preventDefault()
        if (edge.type === 'handoff' && edge.data)
          openContextMenu(getEventPoint(event), t('handoff'), getEdgeMenuItems(edge.data.edge))
      },
    }
  }, [screenToFlowPosition, t])
}

function getGraphClassName(isLargeGraph: boolean, zoom: number): string | undefined {
  if (isLargeGraph) return zoom < MIN_READABLE_ZOOM ? ZOOMED_OUT_CLASS_NAME : 'large-graph'
  return zoom < COMPACT_ZOOM ? 'compact-nodes' : undefined
}

export function FlowGraph(): ReactNode {
  const t = useCanvasText()
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const { sizes, temporaryElementCount, ...elements } = useGraphElements()
  useAutoFit(sizes, temporaryElementCount)
  const disableAutoFit = useDisableAutoFit()
  const isLargeGraph = elements.nodes.length >= LARGE_GRAPH_NODE_COUNT
  const className = useViewportStore(({ transform: [, , zoom] }) => getGraphClassName(isLargeGraph, zoom))
  const editingHandlers = useEditingHandlers()
  const ariaLabels = useMemo(
    (): GraphProps['ariaLabelConfig'] => ({
      'node.a11yDescription.default': t('nodeKeys'),
      'node.a11yDescription.ariaLiveMessage': ({ x, y }) => t('movedTo', { x, y }),
      'edge.a11yDescription.default': t('edgeKeys'),
      'minimap.ariaLabel': t('map'),
    }),
    [t],
  )
  const onMoveStart = useMemo(() => (userEvent: unknown) => userEvent && disableAutoFit(), [disableAutoFit])
  return (
    <ZoomedOutContext value={className === ZOOMED_OUT_CLASS_NAME}>
      <ReactFlow
        {...elements}
        {...inspectionHandlers}
        {...(!readOnly && editingHandlers)}
        className={className}
        onlyRenderVisibleElements={isLargeGraph}
        aria-label={t('canvas')}
        ariaLabelConfig={ariaLabels}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        nodesDraggable={!readOnly}
        nodesConnectable={!readOnly}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        multiSelectionKeyCode={multiSelectionKeys}
        selectionMode={SelectionMode.Partial}
        selectNodesOnDrag={false}
        elevateEdgesOnSelect={false}
        connectOnClick={false}
        connectionRadius={28}
        zoomOnDoubleClick={false}
        minZoom={0.05}
        onMoveStart={onMoveStart}
        onNodeDragStart={disableAutoFit}
      >
        <Background gap={20} size={1.5} />
        {!isLargeGraph && !readOnly && <LayoutHint />}
        {isLargeGraph && <MiniMap pannable zoomable style={{ width: 120, height: 80 }} />}
      </ReactFlow>
    </ZoomedOutContext>
  )
}

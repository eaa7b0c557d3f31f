import '@xyflow/react/base.css'
import {
  Background,
  ReactFlow,
  useReactFlow,
  useViewportStore,
  ViewportPortal,
  type Node,
  type NodeProps,
} from '@xyflow/react'
import { useMemo, type FocusEvent, type ReactNode } from 'react'
import type { Trace } from '../../../../core/trace/trace'
import { useTraceView } from '../../../state/trace-view/trace-view-context'
import { useAutoFit, useDisableAutoFit } from '../../../widgets/canvas/use-fit-view'
import { useMapText } from '../common/messages'
import { MapEdgeView } from './map-edge'
import { LARGE_MAP_EDGE_COUNT, NODE_SIZE, type MapGeometry } from './map-geometry'
import { getItemCenter, moveMapFocus } from './map-keyboard'
import { PartyButton } from './party-button'
import { useMapGeometry } from './use-map-geometry'

type PartyNode = Node<MapGeometry['nodes'][number], 'party'>

/** Below this zoom, the labels are unreadable and are hidden, and the names are enlarged. */
const MIN_LABEL_ZOOM = 0.4
const nodeTypes = { party: ({ data }: NodeProps<PartyNode>) => <PartyButton party={data.party} kind={data.kind} /> }

const toPartyNode = (data: PartyNode['data'], index: number): PartyNode => ({
  id: `party-${index}`,
  type: 'party',
  position: data.position,
  data,
  measured: NODE_SIZE,
  ...NODE_SIZE,
})

export function MapGraph({ trace }: { trace: Trace }): ReactNode {
  const t = useMapText()
  const { setSelection } = useTraceView()
  const { setCenter, getZoom, screenToFlowPosition } = useReactFlow()
  const { nodes: nodeGeometries, edges } = useMapGeometry(trace)
  const nodes = useMemo(() => nodeGeometries.map(toPartyNode), [nodeGeometries])
  const sizes = useMemo(() => new Map(nodes.map(({ id }) => [id, NODE_SIZE])), [nodes])
  const isZoomedOut = useViewportStore(({ transform: [, , zoom] }) => zoom < MIN_LABEL_ZOOM)
  useAutoFit(sizes)
  const disableAutoFit = useDisableAutoFit()

  function revealFocusedItem({ target, currentTarget }: FocusEvent<HTMLElement>): void {
    // The browser scrolls to a focused element, but only the viewport's transform may move the map.
    currentTarget.scrollTo(0, 0)
    const center = getItemCenter(target)
    const { left, right, top, bottom } = currentTarget.getBoundingClientRect()
    if (center.x > left && center.x < right && center.y > top && center.y < bottom) return
    const { x, y } = screenToFlowPosition(center)
    void setCenter(x, y, { zoom: getZoom() })
  }

  return (
    <ReactFlow
      nodes={nodes}
      nodeTypes={nodeTypes}
      className={edges.length >= LARGE_MAP_EDGE_COUNT ? 'large-map' : undefined}
      data-zoomed-out={isZoomedOut || undefined}
      aria-label={t('systemMap')}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      elementsSelectable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomOnDoubleClick={false}
      minZoom={0.1}
      onKeyDown={moveMapFocus}
      onFocus={revealFocusedItem}
      onPaneClick={() => setSelection(undefined)}
      onMoveStart={(userEvent) => userEvent && disableAutoFit()}
    >
      <Background gap={20} size={1.5} />
      <ViewportPortal>
        {edges.map((geometry) => (
          <MapEdgeView key={geometry.edge.key} geometry={geometry} />
        ))}
      </ViewportPortal>
    </ReactFlow>
  )
}

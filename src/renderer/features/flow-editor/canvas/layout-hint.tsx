import { Panel, useViewportStore } from '@xyflow/react'
import { Network } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { Flow } from '../../../../core/trace/format/flow-schema'
import { Button } from '../../../components'
import { getNodePosition, getNodeWidth, layoutFlow } from '../../../state/flows/node-layout'
import { useCanvasText } from '../common/messages'
import { useCanvasStore } from '../model/flow-view-store'
import { useAutoLayout } from './use-auto-layout'

/** Below this zoom, even the enlarged text of a compact node is smaller than 10 px. */
const MIN_LEGIBLE_ZOOM = 0.42
/** The automatic layout is offered if it is at most this fraction of the current width. */
const MAX_WIDTH_RATIO = 0.7

function getFlowWidth({ nodes }: Flow): number {
  const left = Math.min(...nodes.map((node) => getNodePosition(node).x))
  return Math.max(...nodes.map((node) => getNodePosition(node).x + getNodeWidth(node.type))) - left
}

/** Offers the automatic layout for a flow that is too wide to be legible. Positions never change without a click. */
export function LayoutHint(): ReactNode {
  const t = useCanvasText()
  const applyAutoLayout = useAutoLayout()
  const flow = useCanvasStore((canvasState) => canvasState.flow)
  const flowWidth = getFlowWidth(flow)
  const isIllegible = useViewportStore(
    ({ width, transform: [, , zoom] }) => Math.max(zoom, width / flowWidth) < MIN_LEGIBLE_ZOOM,
  )
  const isLayoutNarrower = useMemo(
    () => isIllegible && flow.nodes.length > 0 && getFlowWidth(layoutFlow(flow)) <= flowWidth * MAX_WIDTH_RATIO,
    [isIllegible, flow, flowWidth],
  )
  if (!isLayoutNarrower) return null
  return (
    <Panel position="bottom-left">
      <Button size="small" icon={Network} onClick={applyAutoLayout}>
        {t('arrangeToEnlarge')}
      </Button>
    </Panel>
  )
}

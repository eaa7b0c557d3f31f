import { BaseEdge, EdgeLabelRenderer, getBezierPath, type Edge, type EdgeProps } from '@xyflow/react'
import { Boxes, Braces, CirclePause, FileText, Repeat, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { EdgePayload, FlowEdge } from '../../../../core/trace/format/flow-schema'
import { severityTones } from '../../../components'
import { getDetourPath } from '../../../widgets/canvas/edge-routing'
import { useFlowPanelText } from '../common/inspector-messages'
import { getCurrentStep, useCanvasStore } from '../model/flow-view-store'
import { useCanvasText } from '../common/messages'

export type HandoffEdge = Edge<{ edge: FlowEdge; detourY?: number }, 'handoff'>

const payloadIcons: Partial<Record<EdgePayload['kind'], LucideIcon>> = {
  parts: Boxes,
  artifact: FileText,
  template: Braces,
}

/** The label ignores pointer events, so clicks reach the edge. `vertical` stacks the icons to fit a short edge. */
export function EdgeLabel({
  x,
  y,
  vertical,
  children,
}: {
  x: number
  y: number
  vertical?: boolean
  children: ReactNode
}): ReactNode {
  return (
    <EdgeLabelRenderer>
      <div
        className="edge-label"
        data-vertical={vertical || undefined}
        style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
      >
        {children}
      </div>
    </EdgeLabelRenderer>
  )
}

export function HandoffEdgeView(props: EdgeProps<HandoffEdge>): ReactNode {
  const t = useCanvasText()
  const panelText = useFlowPanelText()
  const { id: key, sourceX, sourceY, targetX, targetY } = props
  const { edge, detourY } = props.data as NonNullable<HandoffEdge['data']>
  const { to, carries, breakpoint, maxLoops } = edge
  const receivingStepId = useCanvasStore((canvasState) => {
    const step = getCurrentStep(canvasState, to)
    return step?.edges.includes(key) && step.state !== 'held' ? step.id : undefined
  })
  const isActive = useCanvasStore(
    (canvasState) => receivingStepId !== undefined && getCurrentStep(canvasState, to)?.state === 'running',
  )
  const loopCount = useCanvasStore((canvasState) => canvasState.run?.loopCounts.get(key))
  const severity = useCanvasStore(
    (canvasState) => canvasState.problems.find((problem) => problem.edge === key)?.severity,
  )

  const [path, x, y] =
    detourY === undefined
      ? getBezierPath(props)
      : getDetourPath({ x: sourceX, y: sourceY }, { x: targetX, y: targetY }, detourY)
  const PayloadIcon = carries && payloadIcons[carries.kind]
  return (
    <g
      className="handoff"
      data-traversed={receivingStepId && ''}
      data-running={isActive || undefined}
      data-tone={severity && severityTones[severity]}
    >
      <BaseEdge path={path} />
      <path className="handoff-arrow" d={`M${targetX - 7} ${targetY - 4.5}l7 4.5l-7 4.5z`} />
      {receivingStepId && <path key={receivingStepId} className="handoff-pulse" d={path} pathLength={1} />}
      {(PayloadIcon || breakpoint || maxLoops) && (
        <EdgeLabel x={x} y={y} vertical={!maxLoops}>
          {breakpoint && <CirclePause data-tone="warning" role="img" aria-label={t('breakpoint')} />}
          {PayloadIcon && <PayloadIcon role="img" aria-label={panelText(`carries-${carries.kind}`)} />}
          {maxLoops && <Repeat />}
          {maxLoops && (loopCount ? `${loopCount} / ${maxLoops}` : t('loopLimit', { count: maxLoops }))}
        </EdgeLabel>
      )}
    </g>
  )
}

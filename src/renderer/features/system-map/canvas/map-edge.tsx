import { CircleEllipsis, LoaderCircle } from 'lucide-react'
import { memo, useMemo, type ReactNode } from 'react'
import { summarizeEdge, type EdgeSummary } from '../../../../core/trace/system-map/edge-summary'
import { getEdgeKey, type MapEdge } from '../../../../core/trace/system-map/system-graph'
import { formatDuration, usePartyName } from '../../../components'
import { useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import { getCursorSeq, type TraceViewState } from '../../../state/trace-view/trace-view-store'
import { showPanel } from '../../../state/workspace/panel-layout'
import { useStatusAppearance } from '../../../widgets/exchange/exchange-status-badge'
import { formatCallCount, formatEdgeSummary } from '../common/edge-text'
import { useMapText } from '../common/messages'
import type { EdgeGeometry } from './map-geometry'

/** An edge is `related` to a selected node at either end, and to a selected record or task that it carried. */
function getEmphasis({ trace, selection }: TraceViewState, edge: MapEdge): 'selected' | 'related' | undefined {
  if (selection?.kind === 'map-edge') return selection.key === edge.key ? 'selected' : undefined
  if (selection?.kind === 'map-node') return [edge.from, edge.to].includes(selection.id) ? 'related' : undefined
  const seq = selection?.kind === 'task' ? trace?.tasks[selection.key]?.seq : undefined
  const exchange = trace?.getExchangeAt(selection?.kind === 'record' ? selection.seq : (seq ?? -1))
  return exchange?.callee === edge.to && getEdgeKey(exchange) === edge.key ? 'related' : undefined
}

function VisibleEdge({ geometry, summary }: { geometry: EdgeGeometry; summary: EdgeSummary }): ReactNode {
  const t = useMapText()
  const getPartyName = usePartyName()
  const { setSelection } = useTraceView()
  const { edge, path, arrowPath, label, isLabelHidden } = geometry
  const { callCount, failedCount, inferredCount, openCount, meanMs } = summary
  const emphasis = useTraceViewStore((viewState) => getEmphasis(viewState, edge))
  const { tone, icon, label: statusLabel } = useStatusAppearance(summary.status)
  const Icon = icon === LoaderCircle ? CircleEllipsis : icon
  const description = [
    `${getPartyName(edge.from)} → ${getPartyName(edge.to)}: ${statusLabel}`,
    formatEdgeSummary(summary),
    ...(inferredCount > 0 ? [t('inferred')] : []),
  ].join(' · ')
  function selectEdge(): void {
    setSelection({ kind: 'map-edge', key: edge.key })
    showPanel('inspector')
  }
  return (
    <div
      className="map-edge nopan"
      data-tone={tone}
      data-emphasis={emphasis}
      data-open={openCount > 0 || undefined}
      data-inferred={inferredCount > 0 || undefined}
      data-auxiliary={summary.isAuxiliary || undefined}
    >
      <svg aria-hidden>
        <path className="map-edge-target" d={path} onClick={selectEdge} />
        <path className="map-edge-line" d={path} />
        <path className="map-edge-arrow" d={arrowPath} />
      </svg>
      <button
        type="button"
        className="edge-label"
        style={{ left: label.x, top: label.y }}
        data-hidden={isLabelHidden || undefined}
        aria-pressed={emphasis === 'selected'}
        aria-label={description}
        title={description}
        onClick={selectEdge}
      >
        <span className="map-edge-status">
          <Icon />
          {statusLabel}
        </span>
        <span>
          {formatCallCount(summary)}
          {meanMs !== undefined && ` · ${formatDuration(meanMs)}`}
        </span>
        {failedCount > 0 && callCount > 1 && (
          <span className="map-edge-failures">{t('failedCount', { count: failedCount })}</span>
        )}
      </button>
    </div>
  )
}

export const MapEdgeView = memo(function MapEdgeView({ geometry }: { geometry: EdgeGeometry }): ReactNode {
  // The selector returns a string, so that an edge renders only when its own summary changes.
  const summaryJson = useTraceViewStore(
    (viewState) =>
      viewState.trace && JSON.stringify(summarizeEdge(viewState.trace, geometry.edge, getCursorSeq(viewState))),
  )
  const summary = useMemo(() => summaryJson && (JSON.parse(summaryJson) as EdgeSummary), [summaryJson])
  return summary && <VisibleEdge geometry={geometry} summary={summary} />
})

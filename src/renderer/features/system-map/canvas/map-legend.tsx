import type { ReactNode } from 'react'
import { getSystemGraph } from '../../../../core/trace/system-map/system-graph'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import { useMapText } from '../common/messages'

export function MapLegend(): ReactNode {
  const t = useMapText()
  const hasInferredCalls = useTraceViewStore(({ trace }) => trace && getSystemGraph(trace).hasInferredCalls)
  return (
    hasInferredCalls && (
      <p className="map-legend row" title={t('inferredHint')}>
        {t('inferredLegend')}
      </p>
    )
  )
}

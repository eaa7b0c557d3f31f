import type { EdgeSummary } from '../../../../core/trace/system-map/edge-summary'
import { formatDuration } from '../../../components'
import { useMapText } from './messages'

export const formatCallCount = ({ isAuxiliary, callCount }: EdgeSummary): string =>
  useMapText.translate(isAuxiliary ? 'requests' : 'calls', { count: callCount })

/** Returns a line such as `3 calls · mean 1.2 s · 1 failed`. */
export function formatEdgeSummary(summary: EdgeSummary): string {
  const t = useMapText.translate
  const { callCount, meanMs, failedCount, openCount } = summary
  const duration = meanMs === undefined ? undefined : formatDuration(meanMs)
  return [
    formatCallCount(summary),
    duration && callCount > 1 ? t('meanDuration', { duration }) : duration,
    failedCount > 0 && t('failedCount', { count: failedCount }),
    openCount > 0 && t('openCount', { count: openCount }),
  ]
    .filter(Boolean)
    .join(' · ')
}

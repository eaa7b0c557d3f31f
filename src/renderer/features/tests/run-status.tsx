import type { ReactNode } from 'react'
import type { TestRunState } from '../../../core/host-api/tests'
import { Badge, Button, showErrorToast, toneIcons } from '../../components'
import { callHost } from '../../host-client/host'
import { useTestText } from './messages'

export const isRunInProgress = ({ status }: TestRunState): boolean => status === 'running' || status === 'canceling'

interface VerdictBadgeProps {
  passed: boolean
  /** The counts are shown if `totalCount` is more than 1. */
  passCount: number
  totalCount: number
}

export function VerdictBadge({ passed, passCount, totalCount }: VerdictBadgeProps): ReactNode {
  const t = useTestText()
  const tone = passed ? 'success' : 'danger'
  const count = passed ? passCount : totalCount - passCount
  return (
    <Badge tone={tone} icon={toneIcons[tone]}>
      {t(passed ? 'passed' : 'failed')}
      {totalCount > 1 && ` ${count}/${totalCount}`}
    </Badge>
  )
}

function useStatusText({ status, problem, results, finishedRunCount, totalRunCount }: TestRunState): string {
  const t = useTestText()
  if (problem) return t('notStarted')
  if (status === 'canceling') return t('canceling')
  if (status === 'running')
    return totalRunCount > 0 ? t('progress', { index: finishedRunCount + 1, total: totalRunCount }) : t('starting')
  const passedCount = results.filter(({ passed }) => passed).length
  const counts = { passedCount, failedCount: results.length - passedCount }
  return t(status === 'canceled' ? 'canceledSummary' : 'summary', counts)
}

/** The progress of a run with its Cancel button, or its summary. */
export function RunStatus({ run }: { run: TestRunState }): ReactNode {
  const t = useTestText()
  const statusText = useStatusText(run)
  const cancelRun = (): unknown => callHost('tests.cancel', {}).catch(showErrorToast)
  return (
    <div className="test-run-status row">
      <div className="grow">
        <div role="status">{statusText}</div>
        {isRunInProgress(run) && (
          <progress aria-label={statusText} value={run.finishedRunCount} max={run.totalRunCount || 1} />
        )}
      </div>
      {isRunInProgress(run) && (
        <Button size="small" busy={run.status === 'canceling'} onClick={cancelRun}>
          {t('cancel')}
        </Button>
      )}
    </div>
  )
}

import { ClipboardCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { getStudentLabel } from '../../../core/grading/result-summary'
import type { GradingRow } from '../../../core/host-api/grading'
import { Button } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useGradingViewStore } from './grading-view'
import { useGradingText } from './messages'

const hasTrace = ({ summary }: GradingRow, traceId: string): boolean =>
  !!summary && (summary.checkTraceId === traceId || summary.tests.some((test) => test.traceId === traceId))

/** Displayed above a trace that belongs to a student's result. */
export function StudentTraceBanner(): ReactNode {
  const t = useGradingText()
  const traceId = useTraceViewStore(({ trace }) => trace?.header.id)
  const row = useHostStore(({ grading }) => traceId && grading?.rows.find((other) => hasTrace(other, traceId)))
  if (!row) return null
  const showResults = (): void => useGradingViewStore.setState({ view: 'results', studentId: row.id })
  return (
    <div className="incoming-banner row">
      <ClipboardCheck />
      <span className="grow truncate">{getStudentLabel(row)}</span>
      <Button size="small" variant="ghost" onClick={showResults}>
        {t('backToResults')}
      </Button>
    </div>
  )
}

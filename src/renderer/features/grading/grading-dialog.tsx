import type { ReactNode } from 'react'
import { useHostStore } from '../../host-client/host'
import { FeedbackDialog } from './feedback-dialog'
import { useGradingViewStore } from './grading-view'
import { ResultsDialog } from './results-dialog'
import { RosterDialog } from './roster-dialog'
import './grading.css'

/** Another window may have deleted the results or the student that the view refers to. */
export function GradingDialog(): ReactNode {
  const { view, studentId } = useGradingViewStore()
  const grading = useHostStore((host) => host.grading)
  if (view === 'list' || !grading) return <RosterDialog />
  const feedbackRow = view === 'feedback' ? grading.rows.find(({ id }) => id === studentId) : undefined
  return feedbackRow ? <FeedbackDialog row={feedbackRow} /> : <ResultsDialog grading={grading} />
}

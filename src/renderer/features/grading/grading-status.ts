import type { GradingRow } from '../../../core/host-api/grading'
import { useGradingText } from './messages'

export const isGradingInProgress = (rows: GradingRow[]): boolean => rows.some(({ activity }) => activity)

export const countGradedRows = (rows: GradingRow[]): number =>
  rows.filter(({ summary, activity }) => summary && !activity).length

/** The progress until every student has a result, and then the number who passed. */
export function formatGradingStatus(rows: GradingRow[]): string {
  const t = useGradingText.translate
  const totalCount = rows.length
  const gradedCount = countGradedRows(rows)
  if (gradedCount < totalCount) return t('progress', { gradedCount, totalCount })
  return t('summary', { passedCount: rows.filter(({ summary }) => summary?.outcome === 'passed').length, totalCount })
}

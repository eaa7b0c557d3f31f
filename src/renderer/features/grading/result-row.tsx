import { CircleDashed, FileText, Hourglass, LoaderCircle, RotateCw, Unplug, type LucideIcon } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { getStudentLabel, outcomeNames, verdictNames, type StudentOutcome } from '../../../core/grading/result-summary'
import type { Verdict } from '../../../core/grading/student-result'
import type { GradingRow } from '../../../core/host-api/grading'
import { Badge, IconButton, showErrorToast, toneIcons, type Tone } from '../../components'
import { callHost } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { closeGradingDialog, useGradingViewStore } from './grading-view'
import { useGradingText } from './messages'

const outcomeStyles: Record<StudentOutcome, { tone: Tone; icon: LucideIcon }> = {
  passed: { tone: 'success', icon: toneIcons.success },
  failed: { tone: 'danger', icon: toneIcons.danger },
  unreachable: { tone: 'warning', icon: Unplug },
  'not-graded': { tone: 'neutral', icon: CircleDashed },
}

const activityStyles = {
  queued: { tone: 'neutral', icon: Hourglass },
  running: { tone: 'accent', icon: LoaderCircle },
} as const

function OutcomeBadge({ row: { activity, summary } }: { row: GradingRow }): ReactNode {
  const t = useGradingText()
  const localize = useLocalize()
  if (activity) return <Badge {...activityStyles[activity]}>{t(activity)}</Badge>
  const outcome = summary?.outcome ?? 'not-graded'
  return <Badge {...outcomeStyles[outcome]}>{localize(outcomeNames[outcome])}</Badge>
}

interface VerdictButtonProps {
  row: GradingRow
  column: string
  verdict: Verdict
  /** A skipped test has no trace. */
  traceId?: string
}

function VerdictButton({ row, column, verdict, traceId }: VerdictButtonProps): ReactNode {
  const t = useGradingText()
  const verdictName = useLocalize()(verdictNames[verdict])
  if (!traceId) return <span className="muted">{verdictName}</span>
  const label = t('openTrace', { student: getStudentLabel(row), column, verdict: verdictName })
  const openTrace = (): unknown => revealStoredTrace(traceId).then(closeGradingDialog, showErrorToast)
  const tone = verdict === 'pass' ? 'success' : 'danger'
  const Icon = toneIcons[tone]
  return (
    <button
      type="button"
      className="grading-verdict"
      data-tone={tone}
      aria-label={label}
      title={label}
      onClick={openTrace}
    >
      <Icon />
      {verdictName}
    </button>
  )
}

interface ResultRowProps {
  row: GradingRow
  testNames: string[]
  /** The current `revision` of the test file. */
  testRevision?: string
}

export function ResultRow({ row, testNames, testRevision }: ResultRowProps): ReactNode {
  const t = useGradingText()
  const localize = useLocalize()
  const { id, name, url, summary, activity } = row
  const student = getStudentLabel(row)
  const isCurrent = useGradingViewStore(({ studentId }) => studentId === id)
  const rowRef = useRef<HTMLTableRowElement>(null)
  useEffect(() => {
    if (isCurrent) rowRef.current?.scrollIntoView({ block: 'center' })
  }, [isCurrent])
  const problem = summary?.problem && localize(summary.problem)
  const showFeedback = (): void => useGradingViewStore.setState({ view: 'feedback', studentId: id })
  const gradeAgain = (): unknown => callHost('grading.run', { ids: [id] }).catch(showErrorToast)
  return (
    <tr ref={rowRef} aria-current={isCurrent || undefined}>
      <th scope="row">
        {student}
        {name && <div className="grading-note">{url}</div>}
      </th>
      <td className="grading-outcome">
        <OutcomeBadge row={row} />
        {problem && !activity && (
          <div className="grading-note grading-clamp" title={problem}>
            {problem}
          </div>
        )}
        {summary && row.testRevision !== testRevision && <div className="grading-note">{t('outdated')}</div>}
      </td>
      <td>
        {summary && (
          <VerdictButton
            row={row}
            column={t('checks')}
            verdict={summary.failedCheckCount > 0 ? 'fail' : 'pass'}
            traceId={summary.checkTraceId}
          />
        )}
      </td>
      {testNames.map((testName) => {
        const test = summary?.tests.find((other) => other.name === testName)
        return (
          <td key={testName}>
            {test && <VerdictButton row={row} column={testName} verdict={test.result} traceId={test.traceId} />}
          </td>
        )
      })}
      <td className="grading-actions">
        <IconButton
          size="small"
          icon={FileText}
          label={t('feedbackFor', { student })}
          disabled={!summary}
          onClick={showFeedback}
        />
        <IconButton
          size="small"
          icon={RotateCw}
          label={t('gradeAgain', { student })}
          disabled={!!activity}
          onClick={gradeAgain}
        />
      </td>
    </tr>
  )
}

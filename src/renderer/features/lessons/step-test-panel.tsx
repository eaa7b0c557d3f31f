import { CircleCheck, CircleX, FlaskConical, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TestFailure, TestResult } from '../../../core/testing/test-result'
import { Button, ProblemNotice, showErrorToast } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { MockBadge } from '../../widgets/mock/mock-badge'
import type { LessonSession } from './lesson-session'
import { useLessonText } from './messages'
import { clearStepTest, runStepTest, useStepTestStore } from './step-test'

function FailureText({ failure }: { failure: TestFailure }): ReactNode {
  const t = useLessonText()
  const { message, expected, actual } = failure
  return (
    <div className="lesson-test-failure">
      <div>{useLocalize()(message)}</div>
      {expected !== undefined && <div className="muted">{t('expected', { value: expected })}</div>}
      {actual !== undefined && <div className="muted">{t('actual', { value: actual })}</div>}
    </div>
  )
}

function ResultItem({ result: { name, passed, failures, traceId, mocked } }: { result: TestResult }): ReactNode {
  const t = useLessonText()
  const Icon = passed ? CircleCheck : CircleX
  return (
    <li>
      <button type="button" title={t('openTrace')} onClick={() => revealStoredTrace(traceId).catch(showErrorToast)}>
        <Icon data-tone={passed ? 'success' : 'danger'} />
        {t(passed ? 'testPassed' : 'testFailed', { name })}
      </button>
      {mocked && <MockBadge kind="answered" />}
      {failures.map((failure, index) => (
        <FailureText key={index} failure={failure} />
      ))}
    </li>
  )
}

/** The button that runs a test file of the lesson, and the results of its latest run. */
export function StepTestPanel({ session, fileName }: { session: LessonSession; fileName: string }): ReactNode {
  const t = useLessonText()
  const run = useStepTestStore((state) => state.run)
  const startTest = (): unknown => runStepTest(session, fileName).catch(showErrorToast)
  return (
    <>
      <Button icon={run?.isRunning ? Square : FlaskConical} onClick={run?.isRunning ? clearStepTest : startTest}>
        {t(run?.isRunning ? 'cancelTest' : 'runTest')}
      </Button>
      <ProblemNotice problem={run?.problem} />
      {!!run?.results.length && (
        <ul className="lesson-test-results" aria-label={t('testResults')}>
          {run.results.map((result) => (
            <ResultItem key={result.name} result={result} />
          ))}
        </ul>
      )}
    </>
  )
}

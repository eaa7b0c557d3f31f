import { CircleCheck, CircleDashed, RotateCcw, TriangleAlert } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { ExchangeMatcher } from '../../../core/lessons/exchange-matcher'
import type { TestGoal } from '../../../core/lessons/plan'
import { useLocalize } from '../../i18n/i18n'
import { Button, usePartyName, useStateName } from '../../components'
import { resetStep, useLessonStore } from './lesson-store'
import { useGoalText } from './goal-messages'
import { useLessonText } from './messages'

/** A client pauses between its requests, so only a longer pause means that an attempt has ended. */
const IDLE_DELAY_MS = 1500

/** Returns true once `condition` has been true for `IDLE_DELAY_MS`. */
function useDelayedCondition(condition: boolean): boolean {
  const [hasElapsed, setHasElapsed] = useState(false)
  useEffect(() => {
    if (!condition) return
    const timer = setTimeout(() => setHasElapsed(true), IDLE_DELAY_MS)
    return () => {
      clearTimeout(timer)
      setHasElapsed(false)
    }
  }, [condition])
  return condition && hasElapsed
}

/** Returns a function that describes a matcher, such as "a streaming call (Writer, Completed)". */
function useMatcherDescription(): (matcher: ExchangeMatcher) => string {
  const t = useGoalText()
  const getPartyName = usePartyName()
  const getStateName = useStateName()
  const localize = useLocalize()
  function getSubject({ answer, finding, label, operation, event, state, protocol }: ExchangeMatcher): string {
    if (answer) return t('answer', { text: localize(answer) })
    if (finding) return t('finding', { rule: finding })
    if (label) return label
    if (operation) return t(`operation-${operation}`)
    if (event) return t('event', { event })
    if (state) return t('task')
    return protocol ? t('protocolCall', { protocol: protocol.toUpperCase() }) : t('operation-unknown')
  }
  return (matcher) => {
    const { to, version, status, state, operation, event, text } = matcher
    const subject = getSubject(matcher)
    const details = [
      to && getPartyName(to),
      version && `A2A ${version}`,
      status && `HTTP ${status}`,
      operation && event !== operation && event,
      state && t('state', { state: getStateName(state) }),
      matcher.continues && t('continues'),
      text && t('stepMessage'),
    ].filter(Boolean)
    return details.length > 0 ? t('withDetails', { subject, details: details.join(t('separator')) }) : subject
  }
}

/** Whether the current step is done, and otherwise what it is waiting for. */
export function StepGoal({ done, test }: { done: boolean; test?: TestGoal }): ReactNode {
  const t = useGoalText()
  const lessonText = useLessonText()
  const describeMatcher = useMatcherDescription()
  const status = useLessonStore((state) => (done ? undefined : state.status))
  const hasAttemptEnded = useDelayedCondition(status?.kind === 'unmet' && status.isIdle)
  const isBlocked = hasAttemptEnded || status?.kind === 'obstacle'
  function getDetail(): string | undefined {
    if (!status || status.kind === 'matched') return undefined
    if (status.kind !== 'unmet') return t(status.reason)
    return t(hasAttemptEnded ? 'endedWithout' : 'waitingFor', { goal: describeMatcher(status.matcher) })
  }
  const pendingStyle = isBlocked ? { Icon: TriangleAlert, tone: 'warning' } : { Icon: CircleDashed, tone: 'neutral' }
  const { Icon, tone } = done ? { Icon: CircleCheck, tone: 'success' } : pendingStyle
  return (
    <div className="lesson-goal" data-tone={tone}>
      <Icon />
      <p role="status">{done ? t(test ? `test-${test.outcome}` : 'seen') : (getDetail() ?? t('preparing'))}</p>
      {isBlocked && (
        <Button size="small" icon={RotateCcw} onClick={resetStep}>
          {lessonText('resetNow')}
        </Button>
      )}
    </div>
  )
}

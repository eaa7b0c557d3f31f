import { ArrowLeft, ArrowRight, RotateCcw, Send, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { hasGoal } from '../../../core/lessons/plan'
import type { Lesson } from '../../../core/lessons/lesson'
import { Button, IconButton } from '../../components'
import { useHostStore } from '../../host-client/host'
import { AgentSelector } from './agent-selector'
import { listStepAliases } from './step-aliases'
import { StepTestPanel } from './step-test-panel'
import { useLanguage } from '../../i18n/i18n'
import { LessonMarkdown } from './lesson-markdown'
import { goToStep, leaveLesson, resetStep, startLesson, useLessonStore } from './lesson-store'
import { getCurrentStep, type LessonSession } from './lesson-session'
import { StepGoal } from './step-goal'
import { sendStepRequest, getPostBody } from './step-setup'
import { RegistryRequest } from './registry-request'
import { useLessonText } from './messages'
import { useRootClass } from './use-root-class'

function StepPage({ session }: { session: LessonSession }): ReactNode {
  const t = useLessonText()
  const step = getCurrentStep(session)
  const { title, task, explanation } = step.page[useLanguage()]
  const done = !hasGoal(step) || session.proofs[session.index] !== undefined
  const aliases = listStepAliases(
    session,
    useHostStore((host) => host.agents),
  )
  // One agent is requested at a time, so that the selectors, which stay in view, do not cover the text.
  const unboundAlias = aliases.find(({ boundId }) => !boundId)
  const hasAgents = !unboundAlias
  const pageRef = useRef<HTMLDivElement>(null)
  // The button that opened this step is now removed or disabled. The conversation tab sets the focus itself.
  useEffect(() => {
    if (step.tab !== 'conversation' || !hasAgents) pageRef.current?.focus()
  }, [step, hasAgents])
  const resultRef = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (done && hasGoal(step)) resultRef.current?.scrollIntoView({ block: 'nearest' })
  }, [done, step])
  return (
    <div ref={pageRef} className="lesson-page stack" role="group" aria-label={title || t('lesson')} tabIndex={0}>
      {title && <h3>{title}</h3>}
      <LessonMarkdown text={task} />
      {aliases.map((stepAlias) => stepAlias.boundId && <AgentSelector key={stepAlias.aliasName} {...stepAlias} />)}
      {hasAgents && step.test?.file && <StepTestPanel session={session} fileName={step.test.file} />}
      {hasAgents && step.post && (
        <>
          <pre className="lesson-request">{`POST ${step.post}\n${getPostBody(step)}`}</pre>
          <Button icon={Send} onClick={() => sendStepRequest(session)}>
            {t('post')}
          </Button>
        </>
      )}
      {step.registry && <RegistryRequest />}
      <div className="stack lesson-result" data-pending={!done || !hasAgents} ref={resultRef}>
        {unboundAlias && <AgentSelector key={unboundAlias.aliasName} {...unboundAlias} />}
        {hasGoal(step) && <StepGoal done={done} test={step.test} />}
        {done && hasAgents && <LessonMarkdown text={explanation} />}
      </div>
    </div>
  )
}

export function LessonView({ session, next }: { session: LessonSession; next?: Lesson }): ReactNode {
  const t = useLessonText()
  const busy = useLessonStore((state) => state.busy)
  const { lesson, index, proofs } = session
  const tab = lesson.steps[index]?.tab
  useRootClass('lesson-open')
  useRootClass('lesson-hides-run-bar', tab !== undefined)
  const total = lesson.steps.length
  const title = lesson.title[useLanguage()]
  const nextAction = index + 1 < total ? 'next' : next ? 'nextLesson' : 'finish'
  const actionHandlers = {
    next: () => goToStep(index + 1),
    nextLesson: () => next && startLesson(next),
    finish: leaveLesson,
  }
  return (
    <section className="lesson" aria-label={t('lesson')} aria-busy={busy} data-tab={tab}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        <IconButton size="small" icon={RotateCcw} label={t('reset')} onClick={resetStep} />
        <IconButton size="small" icon={X} label={t('leave')} onClick={leaveLesson} />
      </header>
      <StepPage key={`${lesson.id} ${index} ${session.stepBegan}`} session={session} />
      <footer className="row">
        <IconButton icon={ArrowLeft} label={t('back')} disabled={index === 0} onClick={() => goToStep(index - 1)} />
        <span className="grow muted">{t('stepOf', { number: index + 1, total })}</span>
        <Button
          variant="primary"
          busy={busy}
          disabled={hasGoal(getCurrentStep(session)) && !proofs[index]}
          onClick={actionHandlers[nextAction]}
        >
          {t(nextAction)} <ArrowRight />
        </Button>
      </footer>
    </section>
  )
}

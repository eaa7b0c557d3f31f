// Displays one step of a node in the inspector.
import { RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { getPartsText } from '../../../../core/protocol/model'
import type { FlowNode } from '../../../../core/trace/format/flow-schema'
import { acceptsAnswer } from '../../../../core/flow/agent-step'
import type { RunStep } from '../../../../core/flow/run-progress'
import { isAuthRejection } from '../../../../core/trace/exchange-summary'
import { getTaskSnapshot } from '../../../../core/trace/task-snapshot'
import { Section } from '../../../components/section'
import { AnswerControls } from '../../../widgets/task/answer-controls'
import { SignInButton } from '../../../widgets/task/sign-in-button'
import { TaskPanel } from '../../../widgets/task/task-panel'
import { TextActions } from '../../../widgets/task/text-actions'
import { useHostStore } from '../../../host-client/host'
import { useMessageDraft } from '../../../state/drafts/message-draft'
import { Button, Notice, StateBadge } from '../../../components'
import { Composer } from '../../../components/parts/composer'
import type { MessageContent } from '../../../components/parts/composer-draft'
import { PartsView } from '../../../components/parts/parts-view'
import { useLocalize } from '../../../i18n/i18n'
import { BreakpointEditor } from './breakpoint-editor'
import { ApprovalButtons, useRunController } from './step-controls'
import { useRunText } from './messages'
import { useRunDraftKey } from './use-run-draft-key'

function AnswerComposer({ stepId, onSend }: { stepId: string; onSend(message: MessageContent): void }): ReactNode {
  const t = useRunText()
  const isConnected = useHostStore((host) => host.connected)
  const draftState = useMessageDraft(useRunDraftKey('answer', stepId))
  return <Composer draftState={draftState} disabled={!isConnected} placeholder={t('answerHere')} onSend={onSend} />
}

export function StepView({ step, node, onRetry }: { step: RunStep; node: FlowNode; onRetry?(): void }): ReactNode {
  const t = useRunText()
  const localize = useLocalize()
  const runController = useRunController()
  if (step.state === 'held')
    return <BreakpointEditor step={step} agent={node.type === 'agent' ? node.agent : undefined} />

  const retryButton = onRetry && (
    <Button icon={RotateCcw} onClick={onRetry}>
      {t('tryAgain')}
    </Button>
  )
  const { answer } = step
  const isAnswerUndelivered = step.state === 'waiting' && answer
  const resendButton = isAnswerUndelivered && runController && (
    <Button icon={RotateCcw} onClick={() => runController.submitAnswer(step.id, answer, step.answerMetadata)}>
      {t('resendAnswer')}
    </Button>
  )
  // `TaskPanel` displays the cause if the task has its own `problem`.
  const cause = step.problem && !(step.task && getTaskSnapshot(step.task).problem) && localize(step.problem)
  // A request is not sent once its sign-in has ended. For one that was rejected, `TaskPanel` offers the sign-in.
  const mayNeedSignIn = step.state === 'failed' && !step.task?.exchanges.some(isAuthRejection)
  return (
    <>
      {mayNeedSignIn && node.type === 'agent' && <SignInButton agentId={node.agent} />}
      {cause ? (
        <Notice
          tone="danger"
          title={t(isAnswerUndelivered ? 'answerNotSent' : 'stepFailed')}
          action={resendButton || retryButton}
        >
          {cause}
        </Notice>
      ) : (
        step.state === 'failed' && retryButton
      )}
      {step.state === 'waiting' && node.type === 'approval' && (
        <Notice
          tone="warning"
          title={node.question ?? t('approvalQuestion')}
          action={<ApprovalButtons step={step} />}
        />
      )}
      {acceptsAnswer(step) && runController && (
        <AnswerComposer
          stepId={step.id}
          onSend={({ parts, metadata }) => runController.submitAnswer(step.id, parts, metadata)}
        />
      )}
      {step.task ? (
        <TaskPanel
          taskHistory={step.task}
          answerControls={
            acceptsAnswer(step) &&
            runController && (
              <AnswerControls taskHistory={step.task} onSend={(parts) => runController.submitAnswer(step.id, parts)} />
            )
          }
        />
      ) : (
        step.input.length > 0 && (
          <Section
            title={step.branch ? t(`took-${step.branch}`) : t('received')}
            actions={
              <>
                {node.type === 'output' && <TextActions text={getPartsText(step.input)} filename="output.md" />}
                <StateBadge state={step.state} />
              </>
            }
          >
            <PartsView parts={step.input} />
          </Section>
        )
      )}
    </>
  )
}

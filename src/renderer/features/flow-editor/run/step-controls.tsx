// The controls of a step that is waiting for user input.
import { KeyRound, ListChecks, SendHorizontal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunStep } from '../../../../core/flow/run-progress'
import type { RunController } from '../../../../core/flow/run-controller'
import { getRunSnapshot } from '../../../../core/flow/run-snapshot'
import { canContinueAfterRefusal } from '../../../../core/flow/step-update'
import type { Part } from '../../../../core/protocol/model'
import type { TaskSnapshot } from '../../../../core/trace/task-history'
import { getPendingConfirmations, getPendingForm } from '../../../../core/trace/task-question'
import { Button, IconButton, TextArea, showErrorToast } from '../../../components'
import { convertDraftToMessage, emptyDraft, hasContent } from '../../../components/parts/composer-draft'
import { checkConnection } from '../../../host-client/check-connection'
import { useDraft } from '../../../state/drafts/draft-store'
import { useMessageDraft } from '../../../state/drafts/message-draft'
import { getRunController, useRunStore } from '../../../state/flows/run-store'
import { ConfirmationControls } from '../../../widgets/task/confirmation-controls'
import { useRunText } from './messages'
import { useRunDraftKey } from './use-run-draft-key'
import { setSelection } from '../../../state/workspace/active-view'
import { openConnectDialog } from '../../../state/workspace/dialogs'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'

/** Returns the controller of the active trace's run, if this window is executing it. */
export function useRunController(): RunController | undefined {
  const trace = useTraceViewStore((viewState) => viewState.trace)
  return useRunStore((runs) => getRunController(runs, trace)) ?? undefined
}

/** The controls unmount after use, so the focus moves to their node. */
const focusNode = (): void => document.activeElement?.closest<HTMLElement>('.react-flow__node')?.focus()

export function ApprovalButtons({ step }: { step: RunStep }): ReactNode {
  const t = useRunText()
  const runController = useRunController()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const [comment, setComment] = useDraft(useRunDraftKey('comment', step.id), '')
  const run = trace && getRunSnapshot(trace)
  if (!runController || !run) return null
  const submitDecision = (approved: boolean): void => {
    if (!checkConnection()) return
    focusNode()
    runController.submitApproval(step.id, approved, comment)
    setComment('')
  }
  return (
    <div className="approval-controls nodrag nokey">
      {canContinueAfterRefusal(run, step.node) && (
        <TextArea
          aria-label={t('comment')}
          placeholder={t('comment')}
          value={comment}
          onValue={setComment}
          onSubmit={() => comment.trim() && submitDecision(false)}
        />
      )}
      <div className="row step-controls">
        <Button size="small" variant="primary" onClick={() => submitDecision(true)}>
          {t('approve')}
        </Button>
        <Button size="small" onClick={() => submitDecision(false)}>
          {t('refuse')}
        </Button>
      </div>
    </div>
  )
}

function ReplyForm({ step, needsCredential }: { step: RunStep; needsCredential: boolean }): ReactNode {
  const t = useRunText()
  const runController = useRunController()
  const [draft, updateDraft] = useMessageDraft(useRunDraftKey('answer', step.id))
  if (!runController) return null
  const sendReply = (): void => {
    if (!hasContent(draft) || !checkConnection()) return
    try {
      // The inspector's composer can have added files, data and metadata to the same draft.
      const { parts, metadata } = convertDraftToMessage({ ...draft, text: draft.text.trim() })
      runController.submitAnswer(step.id, parts, metadata)
      focusNode()
      updateDraft(() => emptyDraft)
    } catch (error) {
      showErrorToast(error)
    }
  }
  return (
    <>
      {needsCredential && (
        <Button className="nodrag nokey" size="small" icon={KeyRound} onClick={() => openConnectDialog(step.task?.to)}>
          {t('addCredential')}
        </Button>
      )}
      <div className="row step-controls nodrag nokey">
        <TextArea
          aria-label={t('answer')}
          placeholder={t('answer')}
          value={draft.text}
          onValue={(text) => updateDraft((currentDraft) => ({ ...currentDraft, text }))}
          onSubmit={sendReply}
        />
        <IconButton variant="primary" icon={SendHorizontal} label={t('sendAnswer')} onClick={sendReply} />
      </div>
    </>
  )
}

/** The controls on a node whose `task` waits for an answer. A form is too large for a node, so the inspector has it. */
export function NodeAnswerControls({ step, task }: { step: RunStep; task: TaskSnapshot }): ReactNode {
  const t = useRunText()
  const runController = useRunController()
  if (!runController) return null
  const sendDecisions = (parts: Part[]): void => {
    if (!checkConnection()) return
    focusNode()
    runController.submitAnswer(step.id, parts)
  }
  const confirmations = getPendingConfirmations(task)
  if (confirmations.length > 0)
    return <ConfirmationControls taskId={task.id} confirmations={confirmations} onSend={sendDecisions} />
  if (!getPendingForm(task)) return <ReplyForm step={step} needsCredential={task.state === 'auth-required'} />
  return (
    <Button
      className="nodrag nokey"
      size="small"
      icon={ListChecks}
      onClick={() => setSelection({ kind: 'node', id: step.node })}
    >
      {t('openForm')}
    </Button>
  )
}

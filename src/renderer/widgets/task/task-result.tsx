import type { ReactNode } from 'react'
import { isFinished, isWaiting, getPartsText, textPart, type Part } from '../../../core/protocol/model'
import { isAuthRejection } from '../../../core/trace/exchange-summary'
import type { TaskHistory, TaskSnapshot } from '../../../core/trace/task-history'
import { readFormRequest } from '../../../core/protocol/form-request'
import { removeToolParts } from '../../../core/protocol/tool-parts'
import { findFormInstructions } from '../../../core/trace/question-text'
import { getPendingConfirmations, getPendingForm } from '../../../core/trace/task-question'
import { Button, Notice } from '../../components'
import { PartsView } from '../../components/parts/parts-view'
import { ToolPartList } from '../../components/parts/tool-part-view'
import { useTraceView } from '../../state/trace-view/trace-view-context'
import { useLocalize } from '../../i18n/i18n'
import { useTaskText } from './messages'
import { TaskReasoning } from './task-reasoning'
import { TextActions } from './text-actions'
import { useHostSlots } from '../slots/host-slots'

export function TaskTextActions({ task }: { task: TaskSnapshot }): ReactNode {
  const filename = `${task.artifacts[0]?.name?.replace(/\.md$/i, '') || 'answer'}.md`
  return <TextActions text={task.text} filename={filename} />
}

/** Returns the task's output, without an input request or a failure reason. */
function getOutputParts({ state, text, parts, artifacts, problem }: TaskSnapshot): Part[] {
  if (isWaiting(state)) return artifacts.flatMap((artifact) => artifact.parts)
  const nonTextParts = parts.filter((part) => part.kind !== 'text')
  return text && text !== problem?.en ? [textPart(text), ...nonTextParts] : nonTextParts
}

/** A question that was sent as data has its derived text first. */
function getQuestionParts({ text, statusMessage, artifacts }: TaskSnapshot): Part[] {
  const parts = statusMessage?.parts ?? []
  const isTextDisplayed =
    getPartsText(parts) || (parts.length === 0 && artifacts.some((artifact) => getPartsText(artifact.parts)))
  return isTextDisplayed || !text ? parts : [textPart(text), ...parts]
}

/** A confirmation displays its own text. If `isFormDrawn`, only the instructions of a form are left to display. */
function getInputRequestParts(task: TaskSnapshot, isFormDrawn: boolean): Part[] {
  const hasConfirmation = getPendingConfirmations(task).length > 0
  if (!hasConfirmation && !(isFormDrawn && getPendingForm(task))) return getQuestionParts(task)
  // Without a status message, the question is in the artifacts, whose text is displayed as output.
  const parts = task.statusMessage?.parts.length ? task.parts : task.parts.filter(({ kind }) => kind === 'data')
  return parts.map((part) =>
    part.kind === 'data' && readFormRequest(part) ? textPart(`\n\n${findFormInstructions(part) ?? ''}`) : part,
  )
}

function TaskFailureNotice({ taskHistory, task }: { taskHistory: TaskHistory; task: TaskSnapshot }): ReactNode {
  const t = useTaskText()
  const { AddCredentialButton } = useHostSlots()
  const { setSelection } = useTraceView()
  const localize = useLocalize()
  const lastExchange = taskHistory.exchanges.at(-1)
  const seq = task.path.at(-1)?.seq ?? taskHistory.seq
  const action = (
    <>
      {lastExchange && isAuthRejection(lastExchange) && <AddCredentialButton agentId={taskHistory.to} />}
      <Button size="small" onClick={() => setSelection({ kind: 'record', seq })}>
        {t('showRecord')}
      </Button>
    </>
  )
  return (
    <Notice tone="danger" title={t(task.state === 'rejected' ? 'rejected' : 'failed')} action={action}>
      {task.problem ? localize(task.problem).slice(0, 4000) : t('noReason')}
    </Notice>
  )
}

interface TaskResultProps {
  taskHistory: TaskHistory
  task: TaskSnapshot
  /** Displayed below a question. */
  answerControls?: ReactNode
}

/** Displays a task's output and, depending on its state, its failure, input request or status message. */
export function TaskResult({ taskHistory, task, answerControls }: TaskResultProps): ReactNode {
  const t = useTaskText()
  const { AddCredentialButton } = useHostSlots()
  const localize = useLocalize()
  const { state } = task
  const output = removeToolParts(getOutputParts(task))
  const statusParts = task.statusMessage?.parts ?? []
  const isStreamOpen = taskHistory.exchanges.some(({ call, end }) => call?.operation === 'stream' && !end)
  const requestParts = state === 'input-required' ? getInputRequestParts(task, Boolean(answerControls)) : []
  const isFormOnly = getPendingForm(task) && requestParts.every((part) => part.kind === 'text' && !part.text.trim())
  const failed = state === 'failed' || state === 'rejected'
  const statusText =
    !failed && !isWaiting(state) && task.artifacts.length > 0 && getPartsText(statusParts).slice(0, 500)
  return (
    <>
      {failed && <TaskFailureNotice taskHistory={taskHistory} task={task} />}
      {task.reasoning && <TaskReasoning reasoning={task.reasoning} />}
      {task.toolParts && <ToolPartList toolParts={task.toolParts} />}
      {output.length > 0 && <PartsView parts={output} />}
      {statusText && !task.text.startsWith(statusText) && <p className="muted">{statusText}</p>}
      {state === 'input-required' && !isFormOnly && (
        <Notice tone="accent" title={t('question')}>
          <PartsView parts={requestParts} />
        </Notice>
      )}
      {state === 'input-required' && answerControls}
      {state === 'auth-required' && (
        <Notice tone="warning" title={t('authorisation')} action={<AddCredentialButton agentId={taskHistory.to} />}>
          <PartsView parts={getQuestionParts(task)} />
          <p className="muted">{t(isStreamOpen ? 'authorisationPending' : 'authorisationHint')}</p>
        </Notice>
      )}
      {state === 'unknown' && task.problem && <Notice tone="warning">{localize(task.problem)}</Notice>}
      {output.length === 0 && !task.toolParts && !failed && !isWaiting(state) && (
        <p className="muted">{t(isFinished(state) ? 'nothing' : 'nothingYet')}</p>
      )}
    </>
  )
}

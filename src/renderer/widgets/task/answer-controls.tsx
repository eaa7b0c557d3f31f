// The form or the buttons that answer a task's question. Any other question is answered in a composer.
import type { ReactNode } from 'react'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import type { FormRequest } from '../../../core/protocol/form-request'
import type { Part } from '../../../core/protocol/model'
import type { TaskHistory } from '../../../core/trace/task-history'
import { getPendingConfirmations, getPendingForm } from '../../../core/trace/task-question'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import { FormAnswer } from '../../components/parts/form/form-answer'
import { useHostStore } from '../../host-client/host'
import { useDraft } from '../../state/drafts/draft-store'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { ConfirmationControls } from './confirmation-controls'

/** It is kept after the send, in case the answer is not delivered or the agent asks for the same form again. */
interface FormDraft {
  form: FormRequest
  json: string
}

interface AnswerControlsProps {
  taskHistory: TaskHistory
  disabled?: boolean
  onSend(parts: Part[]): void
}

export function AnswerControls({ taskHistory, disabled, onSend }: AnswerControlsProps): ReactNode {
  const traceId = useTraceViewStore(({ trace }) => trace?.header.id ?? '')
  const isConnected = useHostStore((host) => host.connected)
  const [draft, setDraft] = useDraft<FormDraft | undefined>(['trace', traceId, 'form', `${taskHistory.key}`], undefined)
  const task = getTaskSnapshot(taskHistory)
  const confirmations = getPendingConfirmations(task)
  const form = getPendingForm(task)
  const controlProps = { disabled: disabled || !isConnected, onSend }
  if (confirmations.length > 0)
    return <ConfirmationControls taskId={task.id} confirmations={confirmations} {...controlProps} />
  if (!form) return null

  const isDraftCurrent = draft !== undefined && isJsonEqual(draft.form, form)
  return (
    <FormAnswer
      key={task.messages.findLastIndex(({ role }) => role === 'agent')}
      schema={form.schema}
      json={isDraftCurrent ? draft.json : JSON.stringify(form.initialData, null, 2)}
      onJson={(json) => setDraft({ form, json })}
      {...controlProps}
    />
  )
}

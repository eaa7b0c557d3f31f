import { CircleStop, Ellipsis, PanelRight, Radio, RefreshCw, TriangleAlert, Undo2, Webhook } from 'lucide-react'
import type { ReactNode } from 'react'
import { isSendOperation } from '../../../core/protocol/operations'
import { isFinished, getPartsText, type Part } from '../../../core/protocol/model'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { sliceThroughSeq } from '../../../core/trace/seq'
import type { TaskHistory } from '../../../core/trace/task-history'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import type { Trace } from '../../../core/trace/trace'
import { openDialog } from '../../state/workspace/dialogs'
import { AnswerControls } from '../../widgets/task/answer-controls'
import { TaskResult, TaskTextActions } from '../../widgets/task/task-result'
import {
  Button,
  IconButton,
  Menu,
  StateBadge,
  showErrorToast,
  useAsyncAction,
  usePartyName,
  useStateName,
} from '../../components'
import { shortenId } from '../../components/short-id'
import { getExchangeFindings } from '../../state/trace-selectors/findings'
import { setSelection } from '../../state/workspace/active-view'
import { CallRow } from './transcript-call'
import {
  sendConversationMessage,
  sendOperation,
  cancelConversationTask,
} from '../../state/conversations/conversation-actions'
import { openConversation } from '../../state/conversations/conversation-store'
import { useIsDiscovering } from '../../state/conversations/pending-discovery'
import { PushConfigsDialog } from './push-configs-dialog'
import { useConversationText } from './messages'
import { sliceToolParts, TurnMessages } from './turn-messages'

/** A task can have many polls and push notifications. The log displays all of them. */
const MAX_VISIBLE_CALLS = 4

interface TurnProps {
  trace: Trace
  taskHistory: TaskHistory
  cursorSeq: number
  /** Undefined when the agent can no longer be called. */
  entry?: AgentEntry
}

function TurnAnswerControls({ entry, taskHistory }: { entry: AgentEntry; taskHistory: TaskHistory }): ReactNode {
  const { id: taskId, contextId, exchanges, statuses } = taskHistory
  const isDiscovering = useIsDiscovering(entry.id)
  const questionSeq = statuses.at(-1)?.seq ?? 0
  // The task stays `input-required` until the agent responds to the answer.
  const isAnswerPending = exchanges.some(({ call, seq, end }) => call?.message && !end && seq > questionSeq)
  const sendAnswer = (parts: Part[]): void =>
    void sendConversationMessage(entry, { parts, taskId, contextId }).catch(showErrorToast)
  return <AnswerControls taskHistory={taskHistory} disabled={isAnswerPending || isDiscovering} onSend={sendAnswer} />
}

/** One task of a conversation: its messages, its result and its actions. */
export function Turn({ trace, taskHistory, cursorSeq, entry }: TurnProps): ReactNode {
  const t = useConversationText()
  const getPartyName = usePartyName()
  const getStateName = useStateName()
  // Canceling takes several seconds if the agent has not returned the task id.
  const cancelAction = useAsyncAction()
  const task = getTaskSnapshot(taskHistory, cursorSeq)
  const { id: taskId, messages } = task
  // `TaskResult` renders the agent messages that follow the last user message.
  const precedingMessages = messages.slice(0, messages.findLastIndex(({ role }) => role === 'user') + 1)
  const lastSentSeq = taskHistory.messages[precedingMessages.length - 1]?.seq ?? 0
  const toolParts = sliceToolParts(taskHistory, lastSentSeq, cursorSeq + 1)
  const exchanges = sliceThroughSeq(taskHistory.exchanges, cursorSeq)
  const calls = exchanges.filter(({ call }) => call && !isSendOperation(call.operation)).slice(-MAX_VISIBLE_CALLS)
  const findings = exchanges
    .flatMap((exchange) => getExchangeFindings(trace, exchange, cursorSeq))
    .filter(({ severity }) => severity !== 'info')
  const showDetails = (): void => setSelection({ kind: 'task', key: taskHistory.key })
  const lastSentText = getPartsText(precedingMessages.at(-1)?.parts ?? [])
  const callableEntry = entry && taskId !== undefined && entry
  const canAnswer = entry && cursorSeq >= taskHistory.lastSeq
  return (
    <article className="stack turn">
      <TurnMessages taskHistory={taskHistory} messageCount={precedingMessages.length} />
      {sliceThroughSeq(trace.tasks, cursorSeq)
        .filter((delegatedTask) => delegatedTask.exchanges[0]?.parent?.task === taskHistory)
        .map((delegatedTask) => (
          <div key={delegatedTask.key} className="row turn-call">
            <button
              type="button"
              className="inspector-link"
              onClick={() => setSelection({ kind: 'task', key: delegatedTask.key })}
            >
              {t('delegated', { name: getPartyName(delegatedTask.to) })}
            </button>
            {getStateName(getTaskSnapshot(delegatedTask, cursorSeq).state)}
          </div>
        ))}
      <TaskResult
        taskHistory={taskHistory}
        task={{ ...task, toolParts }}
        answerControls={canAnswer && <TurnAnswerControls entry={entry} taskHistory={taskHistory} />}
      />
      <div className="row turn-bar">
        <StateBadge state={task.state} />
        <button
          type="button"
          className="inspector-link truncate"
          title={t('details')}
          hidden={!taskId}
          onClick={showDetails}
        >
          <code>{shortenId(taskId)}</code>
        </button>
        {findings.length > 0 && (
          <IconButton
            size="small"
            icon={TriangleAlert}
            className="turn-findings"
            label={t('findings', { count: findings.length })}
            onClick={showDetails}
          />
        )}
        <span className="grow" />
        {entry && task.state === 'failed' && lastSentText && (
          <Button size="small" variant="ghost" icon={Undo2} onClick={() => openConversation(entry.id, lastSentText)}>
            {t('reuseText')}
          </Button>
        )}
        {entry && !isFinished(task.state) ? (
          <Button
            size="small"
            variant="ghost"
            icon={CircleStop}
            busy={cancelAction.busy}
            onClick={() => cancelAction.start(() => cancelConversationTask(entry, taskHistory))}
          >
            {t('cancel')}
          </Button>
        ) : (
          <TaskTextActions task={task} />
        )}
        <Menu
          trigger={<IconButton size="small" icon={Ellipsis} label={t('taskActions')} />}
          items={[
            { label: t('details'), icon: PanelRight, onSelect: showDetails },
            callableEntry && {
              label: t('get'),
              icon: RefreshCw,
              onSelect: () => sendOperation(callableEntry, { operation: 'get', taskId }),
            },
            callableEntry && {
              label: t('resubscribe'),
              icon: Radio,
              onSelect: () => sendOperation(callableEntry, { operation: 'subscribe', taskId }),
            },
            callableEntry && {
              label: t('webhooks'),
              icon: Webhook,
              onSelect: () => openDialog(<PushConfigsDialog entry={callableEntry} taskId={taskId} />),
            },
          ]}
        />
      </div>
      {calls.map((exchange) => (
        <CallRow key={exchange.id} trace={trace} exchange={exchange} cursorSeq={cursorSeq} />
      ))}
    </article>
  )
}

import { useMemo, type ReactNode } from 'react'
import { describeRepeatedPageToken } from '../../../core/client/tasks/list'
import { hasRepeatedPageToken } from '../../../core/client/tasks/page-cycle'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { Exchange } from '../../../core/trace/exchange'
import { describeExchangeFailure } from '../../../core/trace/exchange-summary'
import type { Trace } from '../../../core/trace/trace'
import { Button, ProblemNotice, StateBadge, showErrorToast, useStateName } from '../../components'
import { setSelection } from '../../state/workspace/active-view'
import { useLocalize } from '../../i18n/i18n'
import { abortOperation, attachToTask, listAgentTasks } from '../../state/conversations/conversation-actions'
import { PendingRequest } from '../../widgets/agent/pending-request'
import { useConversationText } from './messages'

interface CallRowProps {
  trace: Trace
  exchange: Exchange
  cursorSeq: number
}

/** An operation other than a send, and its result. */
export function CallRow({ trace, exchange, cursorSeq, children }: CallRowProps & { children?: ReactNode }): ReactNode {
  const t = useConversationText()
  const localize = useLocalize()
  const getStateName = useStateName()
  const { seq, call, label, error, end, endSeq = Infinity, chunks } = exchange
  const isPushNotification = call?.operation === 'notify'
  const lastChunkSeq = chunks.findLast((chunkSeq) => chunkSeq <= cursorSeq) ?? -1
  const summary = trace.getSummaryAt(isPushNotification ? seq : lastChunkSeq)
  const shortLabel = call?.taskId ? label.replace(call.taskId, '…') : label
  const hasFailed = endSeq <= cursorSeq && (error ?? end?.failure)
  return (
    <div className="row turn-call">
      <button type="button" className="inspector-link" onClick={() => setSelection({ kind: 'record', seq })}>
        {isPushNotification ? t('pushNotification') : <code>{shortLabel}</code>}
      </button>
      {hasFailed ? (
        <span data-tone="danger">{localize(describeExchangeFailure(exchange)).slice(0, 500)}</span>
      ) : (
        (children ?? (summary?.state ? getStateName(summary.state) : summary?.kind !== 'result' && summary?.kind))
      )}
      {!exchange.response && !end && (
        <PendingRequest onCancel={() => abortOperation(trace, exchange.id).catch(showErrorToast)}>
          {t('noResponseYet')}
        </PendingRequest>
      )}
    </div>
  )
}

/** The result of ListTasks. Clicking a task fetches it and adds it to the conversation. */
export function ListTasksResult({ entry, ...props }: CallRowProps & { entry?: AgentEntry }): ReactNode {
  const t = useConversationText()
  const { trace, exchange, cursorSeq } = props
  const seq = exchange.chunks.find((chunk) => chunk <= cursorSeq)
  const event = useMemo(() => trace.getEventAt(seq ?? -1), [trace, seq])
  const page = event?.kind === 'task-list' ? event : undefined
  const isRepeated = useMemo(() => page && hasRepeatedPageToken(trace, exchange), [trace, exchange, page])
  return (
    <div>
      <CallRow {...props}>{page && t('taskCount', { count: page.tasks.length })}</CallRow>
      {page?.tasks.slice(0, 100).map(({ id, status }, index) => (
        <button
          key={index}
          type="button"
          className="row listed-task"
          title={t('getListedTask', { id })}
          disabled={!entry}
          onClick={() => entry && attachToTask(entry, id)}
        >
          <code className="grow truncate">{id}</code>
          <StateBadge isStatic state={status.state} />
        </button>
      ))}
      {page?.nextPageToken && isRepeated && <ProblemNotice problem={describeRepeatedPageToken(page.nextPageToken)} />}
      {page?.nextPageToken && !isRepeated && (
        <Button
          size="small"
          variant="ghost"
          disabled={!entry}
          onClick={() => entry && listAgentTasks(entry, page.nextPageToken)}
        >
          {t('nextPage')}
        </Button>
      )}
    </div>
  )
}

import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { stateTerms } from '../../../core/explain/glossary/event-terms'
import type { TaskHistory, TaskSnapshot } from '../../../core/trace/task-history'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import type { Trace } from '../../../core/trace/trace'
import { TermList } from '../explain/explanation'
import { FindingList } from '../findings/finding-list'
import { CopyButton, StateBadge, usePartyName } from '../../components'
import { getExchangeFindings } from '../../state/trace-selectors/findings'
import { TaskStateDiagram } from './task-state-diagram'
import { PartsView } from '../../components/parts/parts-view'
import { PropertyRow, Section } from '../../components/section'
import { shortenId } from '../../components/short-id'
import { getTaskLinks } from '../../state/trace-selectors/task-links'
import { TaskResult, TaskTextActions } from './task-result'
import { useTaskText } from './messages'
import { useHostSlots } from '../slots/host-slots'
import { useCursorSeq, useTraceView, useTraceViewStore } from '../../state/trace-view/trace-view-context'

const MAX_LISTED_ARTIFACTS = 5

function IdRow({ name, value }: { name: string; value: string }): ReactNode {
  const t = useTaskText()
  return (
    <PropertyRow name={name}>
      <code className="truncate grow" title={value}>
        {value}
      </code>
      <CopyButton text={value} label={t('copyValue', { name })} />
    </PropertyRow>
  )
}

function TaskDetails({
  trace,
  taskHistory,
  task,
  cursorSeq,
}: {
  trace: Trace
  taskHistory: TaskHistory
  task: TaskSnapshot
  cursorSeq: number
}): ReactNode {
  const t = useTaskText()
  const getPartyName = usePartyName()
  const { setSelection } = useTraceView()
  const call = taskHistory.exchanges[0]?.call
  return (
    <dl className="facts">
      {getTaskLinks(trace, taskHistory, cursorSeq).map(({ relation, other }) => (
        <PropertyRow key={relation + other.key} name={t(relation)}>
          <button
            type="button"
            className="inspector-link truncate"
            onClick={() => setSelection({ kind: 'task', key: other.key })}
          >
            {getPartyName(other.to)} <code>{shortenId(other.id)}</code>
          </button>
        </PropertyRow>
      ))}
      {call && (
        <PropertyRow name={t('sentAs')}>
          <button
            type="button"
            className="inspector-link truncate"
            onClick={() => setSelection({ kind: 'record', seq: taskHistory.seq })}
          >
            <code>{call.method}</code>
          </button>
          <span className="muted">{call.version}</span>
        </PropertyRow>
      )}
      {task.id ? (
        <IdRow name="taskId" value={task.id} />
      ) : (
        task.state === 'completed' && <PropertyRow name="taskId">{t('noTask')}</PropertyRow>
      )}
      {task.contextId && <IdRow name="contextId" value={task.contextId} />}
      {task.artifacts.slice(0, MAX_LISTED_ARTIFACTS).map(({ artifactId, name }) => (
        <PropertyRow key={artifactId} name={t('artifact')}>
          <code className="truncate">{name ?? artifactId}</code>
        </PropertyRow>
      ))}
      {task.artifacts.length > MAX_LISTED_ARTIFACTS && (
        <PropertyRow name={t('artifact')}>
          {t('moreArtifacts', { count: task.artifacts.length - MAX_LISTED_ARTIFACTS })}
        </PropertyRow>
      )}
    </dl>
  )
}

/** Collapsed by default, because a handoff message is as long as the previous task's result. */
function TaskMessages({ taskHistory, task }: { taskHistory: TaskHistory; task: TaskSnapshot }): ReactNode {
  const t = useTaskText()
  const getPartyName = usePartyName()
  const [open, setOpen] = useState(false)
  return (
    <details className="inspector-section" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="row">
        <h3 className="grow">
          {t('messages')} · {task.messages.length}
        </h3>
        <ChevronRight />
      </summary>
      {open &&
        task.messages.map(({ role, parts }, index) => (
          <div key={index} className="task-message">
            <strong className="muted">{getPartyName(role === 'user' ? taskHistory.from : taskHistory.to)}</strong>
            <PartsView parts={parts} />
          </div>
        ))}
    </details>
  )
}

interface TaskPanelProps {
  taskHistory: TaskHistory
  /** Displayed below the task's latest question. */
  answerControls?: ReactNode
}

/** Displays a task's snapshot at the enclosing view's cursor. The parent supplies padding and scrolling. */
export function TaskPanel({ taskHistory, answerControls }: TaskPanelProps): ReactNode {
  const t = useTaskText()
  const { ContinueInConversationLink } = useHostSlots()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const cursorSeq = useCursorSeq()
  if (!trace || cursorSeq < taskHistory.seq) return <p className="muted">{t('notYet')}</p>
  const task = getTaskSnapshot(taskHistory, cursorSeq)
  const findings = taskHistory.exchanges.flatMap((exchange) => getExchangeFindings(trace, exchange, cursorSeq))
  const actions = (
    <>
      <TaskTextActions task={task} />
      <StateBadge state={task.state} />
    </>
  )
  return (
    <div className="task-panel" key={`${trace.header.id} ${taskHistory.key}`}>
      <Section title={t('result')} actions={actions}>
        <TaskResult
          taskHistory={taskHistory}
          task={task}
          answerControls={cursorSeq >= taskHistory.lastSeq && answerControls}
        />
      </Section>
      {findings.length > 0 && (
        <Section title={t('findings')}>
          <FindingList findings={findings} />
        </Section>
      )}
      <Section title={t('lifeCycle')}>
        <TaskStateDiagram path={task.path} />
        <TermList terms={[stateTerms[task.state]]} />
      </Section>
      <Section title={t('details')}>
        <TaskDetails trace={trace} taskHistory={taskHistory} task={task} cursorSeq={cursorSeq} />
        {task.id && <ContinueInConversationLink agentId={taskHistory.to} taskId={task.id} />}
      </Section>
      {task.messages.length > 0 && <TaskMessages taskHistory={taskHistory} task={task} />}
    </div>
  )
}

// The content of the inspector when there is no selection.
import { GraduationCap, IdCard, Link2, MessageSquare, MousePointerClick, Play, type LucideIcon } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { TaskState } from '../../../core/protocol/model'
import { countThroughSeq, findLastThroughSeq } from '../../../core/trace/seq'
import { isCausedBy } from '../../../core/trace/students'
import type { Trace } from '../../../core/trace/trace'
import { openConversation } from '../../state/conversations/conversation-store'
import { EmptyState, StateBadge, showErrorToast, usePartyName } from '../../components'
import { enableGuidedPace } from '../../state/replay/player'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { setSelection, getActiveView } from '../../state/workspace/active-view'
import { Section } from '../../components/section'
import { useRecycledKeyOffset } from '../../components/use-recycled-keys'
import { useInspectorText } from './messages'
import { openConnectDialog } from '../../state/workspace/dialogs'
import { useLessonMode, usePresenterMode } from '../../state/workspace/workspace-store'
import { runFlow } from '../../state/flows/run-actions'
import { useCursorSeq, useTraceViewStore } from '../../state/trace-view/trace-view-context'
import './overview.css'

const MAX_LISTED_TASKS = 50
/** A longer list has no spinners, because 50 of them halve the frame rate. */
const MAX_ANIMATED_TASKS = 10
/** When the list moves by this many tasks at once, as it does in a scrub, its buttons are reused. */
const JUMP_DISTANCE = 8

/** An offline run ends within two frames, so it is paced to make the handoff visible. */
function startGuidedRun(): void {
  runFlow().catch(showErrorToast)
  enableGuidedPace(getActiveView())
}

const welcomeActions = [
  { name: 'run', icon: Play, onSelect: startGuidedRun },
  { name: 'learn', icon: GraduationCap, onSelect: () => showSidebarSection('lessons') },
  { name: 'sendMessage', icon: MessageSquare, onSelect: () => openConversation('after-sales') },
  { name: 'readCard', icon: IdCard, onSelect: () => setSelection({ kind: 'agent', id: 'researcher' }) },
  { name: 'connect', icon: Link2, onSelect: () => openConnectDialog() },
] as const satisfies { name: string; icon: LucideIcon; onSelect(): unknown }[]

function Welcome(): ReactNode {
  const t = useInspectorText()
  const isLessonMode = useLessonMode()
  const isPresenterMode = usePresenterMode()
  // In these modes the lesson or the presenter gives the instructions.
  if (isLessonMode || isPresenterMode)
    return (
      <EmptyState icon={MousePointerClick} title={t('nothingSelected')}>
        {t('selectHint')}
      </EmptyState>
    )
  return (
    <div className="welcome stack inspector-padding">
      <h2>{t('welcome')}</h2>
      <p className="muted">{t('welcomeHint')}</p>
      <div className="choices">
        {welcomeActions.map(({ name, icon: Icon, onSelect }) => (
          <button key={name} type="button" className="row" onClick={onSelect}>
            <Icon />
            <span className="grow">
              <strong>{t(name)}</strong>
              <span className="muted">{t(`${name}Hint`)}</span>
            </span>
          </button>
        ))}
      </div>
      <p className="muted">{t('selectHint')}</p>
    </div>
  )
}

interface TaskLabelProps {
  route: string
  state: TaskState
  isStatic: boolean
}

const TaskLabel = memo(function TaskLabel({ route, state, isStatic }: TaskLabelProps): ReactNode {
  return (
    <>
      <strong className="grow truncate">{route}</strong>
      <StateBadge state={state} isStatic={isStatic} />
    </>
  )
})

function TaskList({ trace, cursorSeq }: { trace: Trace; cursorSeq: number }): ReactNode {
  const t = useInspectorText()
  const getPartyName = usePartyName()
  const student = useTraceViewStore(({ filter }) => filter.student)
  const tasks = student ? trace.tasks.filter(({ exchanges }) => isCausedBy(exchanges[0], student)) : trace.tasks
  const taskCount = countThroughSeq(tasks, cursorSeq, ({ seq }) => seq)
  const startIndex = Math.max(taskCount - MAX_LISTED_TASKS, 0)
  const keyOffset = useRecycledKeyOffset(startIndex, JUMP_DISTANCE)
  return (
    <div className="stack inspector-padding">
      <Section title={t(taskCount > MAX_LISTED_TASKS ? 'latestTasks' : 'tasks', { count: MAX_LISTED_TASKS })}>
        <div className="choices task-choices">
          {tasks.slice(startIndex, taskCount).map(({ key, from, to, statuses }) => (
            <button
              key={key + keyOffset}
              type="button"
              className="row"
              onClick={() => setSelection({ kind: 'task', key })}
            >
              <TaskLabel
                route={`${getPartyName(from)} → ${getPartyName(to)}`}
                state={findLastThroughSeq(statuses, cursorSeq)?.state ?? 'submitted'}
                isStatic={taskCount > MAX_ANIMATED_TASKS}
              />
            </button>
          ))}
        </div>
      </Section>
      <p className="muted">{t('selectHint')}</p>
    </div>
  )
}

export function Overview(): ReactNode {
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const cursorSeq = useCursorSeq()
  return (
    <div className="inspector-scroll">
      {trace?.tasks.length ? <TaskList trace={trace} cursorSeq={cursorSeq} /> : <Welcome />}
    </div>
  )
}

// Reads a turn's task as Baton's model, with the recorded ids.
import type { AgentEvent, Message, Task, TaskStatus } from '../../../core/protocol/model'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import { isSettled, type Turn, type TurnEvent } from '../recording/turns'

/** For an agent that reported no such id. A replay replaces them like any other. */
export const getRecordedIds = ({ exchange }: Turn): { taskId: string; contextId: string } => ({
  taskId: exchange.task?.id ?? `task ${exchange.id}`,
  contextId: exchange.task?.contextId ?? `context ${exchange.id}`,
})

export const isMessageReply = ({ trace, events }: Turn): boolean =>
  events.length > 0 && events.every(({ seq }) => trace.getSummaryAt(seq)?.kind === 'message')

/** Returns the task after `lastEvent`, or before the turn's first event if `lastEvent` is undefined. */
export function readRecordedTask(turn: Turn, lastEvent: TurnEvent | undefined): Task {
  const { trace, exchange } = turn
  const event = lastEvent && trace.getEventAt(lastEvent.seq)
  if (event?.kind === 'task') return event.task
  const { taskId, contextId } = getRecordedIds(turn)
  const snapshot = exchange.task && getTaskSnapshot(exchange.task, lastEvent?.seq ?? exchange.seq)
  const { artifacts = [], messages = [], parts = [], statusMessage, state = 'unknown' } = snapshot ?? {}
  const task = { id: taskId, contextId, artifacts, history: messages }
  if (!lastEvent) return { ...task, status: { state: 'submitted' } }
  // Some agents send their answer only in `working` messages, which a caller that does not stream would lack.
  const isAnswerInProgress = isSettled(state) && artifacts.length === 0 && parts.length > 0
  const progressMessage: Message = { messageId: `answer ${exchange.id}`, role: 'agent', ...statusMessage, parts }
  const status: TaskStatus = {
    // A lost event makes the state of a finished task `unknown`.
    state: isSettled(lastEvent.state) ? state : lastEvent.state,
    message: isAnswerInProgress ? progressMessage : statusMessage,
    timestamp: event?.kind === 'status-update' ? event.status.timestamp : undefined,
  }
  return { ...task, status }
}

/** Returns the updates that bring a stream up to `task`. */
export function toTaskUpdates({ id: taskId, contextId, artifacts, status }: Task): AgentEvent[] {
  const ids = { taskId, contextId }
  return [
    ...artifacts.map((artifact): AgentEvent => ({
      kind: 'artifact-update',
      ...ids,
      artifact,
      append: false,
      lastChunk: isSettled(status.state),
    })),
    { kind: 'status-update', ...ids, status },
  ]
}

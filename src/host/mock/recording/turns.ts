// Groups a recording's exchanges into turns: one message, and everything that the agent reported until the next one.
import { parseWireRequest } from '../../../core/protocol/codecs/decode-call'
import { isFinished, isWaiting, type Call, type Operation, type TaskState } from '../../../core/protocol/model'
import type { Exchange } from '../../../core/trace/exchange'
import { isMessageExchange } from '../../../core/trace/mock-exchanges'
import type { TaskHistory } from '../../../core/trace/task-history'
import type { Trace } from '../../../core/trace/trace'
import { createKey, readMessageRequest, type MessageRequest } from './message-request'
import type { RecordedAgent } from './recording'

export interface TurnEvent {
  seq: number
  /** The time since the message was sent. */
  delayMs: number
  exchange: Exchange
  /** The task's state after this event. */
  state: TaskState
}

/** The messages that came before a turn, as keys. They are equal for all conversations that have equal messages. */
export interface TurnPosition {
  /** Covers the messages of the whole context. */
  contextKey: string
  /** Covers only the messages of the task. */
  taskKey: string
}

/** Its keys include its own message. */
export interface Turn extends TurnPosition {
  trace: Trace
  request: MessageRequest
  exchange: Exchange
  /** The turn of the same task whose question this one answers. */
  previous?: Turn
  /** The task's events, from the message's own response and then from polls, subscriptions and notifications. */
  events: TurnEvent[]
  /** The operations on the task that the agent rejected, although the task's state allowed them. */
  rejections: Map<Operation, Exchange>
  wasCanceled: boolean
}

const TASK_EVENT_KINDS = new Set<string | undefined>(['task', 'message', 'status-update', 'artifact-update'])

export const isSettled = (state: TaskState | undefined): boolean => !!state && (isFinished(state) || isWaiting(state))

export const getFinalState = ({ events }: Turn): TaskState | undefined => events.at(-1)?.state

/** `taskTurn` and `contextTurn` are the last turns of the task and the context that `request` names, if they exist. */
export function getTurnPosition(
  { call, contentKey }: MessageRequest,
  taskTurn: TurnPosition | undefined,
  contextTurn: TurnPosition | undefined,
): TurnPosition {
  const taskKey = createKey(taskTurn?.taskKey ?? (call.taskId ? 'unknown task' : 'new task'), contentKey)
  return { taskKey, contextKey: createKey(contextTurn?.contextKey ?? 'new context', taskKey) }
}

/** Skips the events that an earlier exchange of the turn has already covered. */
function addEvents(turn: Turn, exchange: Exchange): void {
  const { trace, events } = turn
  for (const seq of exchange.call?.operation === 'notify' ? [exchange.seq] : exchange.chunks) {
    const last = events.at(-1)
    const summary = trace.getSummaryAt(seq)
    if (!TASK_EVENT_KINDS.has(summary?.kind) || seq < (last?.seq ?? 0)) continue
    const isMessageReply = summary?.kind === 'message' && !last
    const state = summary?.state ?? last?.state ?? (isMessageReply ? 'completed' : 'working')
    const delayMs = (trace.records[seq]?.t ?? 0) - turn.exchange.request.t
    // Only a message or a cancellation changes such a task, so a later read adds detail and takes no time.
    const hasEnded = last && exchange !== last.exchange && isSettled(last.state) && last.state !== 'auth-required'
    if (!hasEnded) events.push({ seq, delayMs: Math.max(delayMs, last?.delayMs ?? 0), exchange, state })
    else if (summary?.kind === 'task' && state === last.state) events.push({ ...last, seq, exchange })
  }
}

function addFollowUp(turn: Turn, exchange: Exchange, { operation }: Call): void {
  const state = turn.events.findLast(({ seq }) => seq < exchange.seq)?.state ?? 'submitted'
  if (exchange.error) {
    if (exchange.error.code !== undefined && (operation === 'get' || !isFinished(state)))
      turn.rejections.set(operation, exchange)
    return
  }
  turn.rejections.delete(operation)
  if (operation === 'cancel') turn.wasCanceled ||= !isSettled(state)
  else if (!turn.wasCanceled) addEvents(turn, exchange)
}

export function listTurns({ trace, exchanges }: RecordedAgent): Turn[] {
  const turns: Turn[] = []
  const turnByHistory = new Map<TaskHistory | undefined, Turn>()
  const turnByTaskId = new Map<string | undefined, Turn>()
  const turnByContextId = new Map<string | undefined, Turn>()

  function addTurn(exchange: Exchange, request: MessageRequest): void {
    const previous = turnByTaskId.get(request.call.taskId)
    const contextTurn = turnByContextId.get(previous?.exchange.task?.contextId ?? request.message.contextId)
    const turn: Turn = {
      ...getTurnPosition(request, previous, contextTurn),
      trace,
      request,
      exchange,
      previous,
      events: [],
      rejections: new Map(),
      wasCanceled: false,
    }
    turns.push(turn)
    addEvents(turn, exchange)
    const { task } = exchange
    if (!task || (exchange.error && turn.events.length === 0)) return
    turnByHistory.set(task, turn)
    if (task.id) turnByTaskId.set(task.id, turn)
    if (task.contextId) turnByContextId.set(task.contextId, turn)
  }

  for (const exchange of exchanges) {
    const { call, task, request } = exchange
    const turn = turnByHistory.get(task)
    if (call?.message && isMessageExchange(exchange))
      addTurn(exchange, readMessageRequest(call, call.message, parseWireRequest(request)))
    else if (call && turn) addFollowUp(turn, exchange, call)
  }
  return turns
}

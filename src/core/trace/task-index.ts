// Decides which task each exchange and event belongs to.
import { isSendOperation, isStreamingOperation } from '../protocol/operations'
import { isFinished, isWaiting, type Task, type TaskStatus } from '../protocol/model'
import type { LocalizedText } from '../common/localized-text'
import type { Exchange } from './exchange'
import { isUndelivered } from './exchange-delivery'
import { addEvent, addMessage, addStatus, addStatusEntry, type TaskEvent } from './task-reducer'
import { createProgressLog } from './progress-log'
import { isUnverified, readTaskAnswer } from './task-answer'
import { closeGap, openGap } from './task-gaps'
import { createTextLog } from './text-log'
import { createToolLog } from './tool-log'
import type { TaskHistory } from './task-history'

export const isSendExchange = ({ call }: Exchange): boolean => call !== undefined && isSendOperation(call.operation)
const isStreamingExchange = ({ call }: Exchange): boolean => call !== undefined && isStreamingOperation(call.operation)
/** For a push notification, the agent id is taken from the request that registered the webhook. */
const getAgentId = ({ call, caller, callee, parent }: Exchange): string =>
  call?.operation === 'notify' ? (parent?.callee ?? caller) : callee
const createKey = (agent: string, taskId: string): string => `${agent} ${taskId}`

/** The last state that the agent reported, ignoring the statuses that the client added for a failed send. */
function getReportedState(taskHistory: TaskHistory): TaskStatus['state'] {
  return taskHistory.statuses.findLast((entry) => !entry.problem)?.state ?? 'submitted'
}

function isRunning(taskHistory: TaskHistory): boolean {
  const state = getReportedState(taskHistory)
  return !isFinished(state) && !isWaiting(state)
}

/** Moves the message that was recorded at `seq`, so that `source` does not appear to have received it. */
function moveMessage(seq: number, source: TaskHistory, target: TaskHistory): void {
  target.messages = source.messages.filter((entry) => entry.seq === seq).map((entry) => ({ ...entry, seq: target.seq }))
  source.messages = source.messages.filter((entry) => entry.seq !== seq)
  source.lastSeq = target.seq
}

function getEventIds(event: TaskEvent): { taskId?: string; contextId?: string } {
  if (event.kind === 'task') return { taskId: event.task.id, contextId: event.task.contextId }
  return event.kind === 'message' ? event.message : event
}

function getEventStatus(event: TaskEvent): TaskStatus | undefined {
  if (event.kind === 'task') return event.task.status
  return event.kind === 'status-update' ? event.status : undefined
}

export class TaskIndex {
  readonly histories: TaskHistory[] = []
  readonly #byTaskId = new Map<string, TaskHistory>()
  /** Tasks whose id is not known yet, keyed by agent and the id of the message that started them. */
  readonly #byMessageId = new Map<string, TaskHistory>()
  /**
   * Streams, polls and push notifications can report the same task concurrently. Events are applied from one source
   * exchange at a time, because the text would otherwise be duplicated.
   */
  readonly #sourceExchanges = new Map<TaskHistory, Exchange>()
  readonly #answeredExchanges = new Set<Exchange>()

  addRequest(exchange: Exchange): void {
    const { call, seq } = exchange
    const taskId = call?.taskId ?? call?.message?.taskId
    const existingHistory = taskId ? this.#byTaskId.get(createKey(getAgentId(exchange), taskId)) : undefined
    if (!isSendExchange(exchange)) {
      if (existingHistory) this.#attachExchange(existingHistory, exchange)
      return
    }
    const taskHistory =
      existingHistory && !isFinished(getReportedState(existingHistory))
        ? this.#attachExchange(existingHistory, exchange)
        : this.#createHistory(exchange, seq)
    taskHistory.contextId ??= call?.message?.contextId
    if (!taskId && call?.message?.messageId)
      this.#byMessageId.set(createKey(taskHistory.to, call.message.messageId), taskHistory)
    if (call?.message) addMessage(taskHistory, seq, call.message)
    this.#sourceExchanges.set(taskHistory, exchange)
  }

  /** Matches `tasks` to pending sends by message id, so that a list response can supply the id of a send's task. */
  assignTaskIds(exchange: Exchange, tasks: Task[]): void {
    for (const { id, history } of tasks)
      for (const { messageId } of history) {
        const taskHistory = this.#byMessageId.get(createKey(getAgentId(exchange), messageId))
        if (taskHistory && id) this.#assignTaskId(taskHistory, id)
      }
  }

  addTaskEvent(exchange: Exchange, seq: number, event: TaskEvent): void {
    const { taskId, contextId } = getEventIds(event)
    if (event.kind === 'task' && !exchange.task) this.assignTaskIds(exchange, [event.task])
    const taskHistory = exchange.task ?? this.#findHistory(exchange, taskId) ?? this.#createHistory(exchange, seq)
    if (taskId && !taskHistory.id) this.#assignTaskId(taskHistory, taskId)
    if (contextId) taskHistory.contextId = contextId
    this.#answeredExchanges.add(exchange)

    if (this.#shouldApplyEvent(taskHistory, exchange, event)) {
      if (event.kind === 'task') closeGap(taskHistory, seq, exchange.seq, event.task)
      else if (this.#isResubscription(taskHistory, exchange)) openGap(taskHistory, seq)
      this.#sourceExchanges.set(taskHistory, exchange)
      addEvent(taskHistory, seq, event)
    } else if (exchange.call?.operation === 'cancel' && !isFinished(getReportedState(taskHistory))) {
      const status = getEventStatus(event)
      if (status && isFinished(status.state)) addStatus(taskHistory, seq, status, true)
    }
  }

  /** Records that an event of `exchange` could not be decoded or was not received. */
  addLostEvent(exchange: Exchange, seq: number): void {
    const taskHistory = exchange.task
    if (!taskHistory || !(isSendExchange(exchange) || isStreamingExchange(exchange))) return
    const sourceExchange = this.#sourceExchanges.get(taskHistory)
    if (sourceExchange === exchange || (sourceExchange?.end && isRunning(taskHistory))) openGap(taskHistory, seq)
  }

  /** A damaged line of a trace file may have been an event of any exchange that is open at `seq`. */
  addDamagedLine(openExchanges: Iterable<Exchange>, seq: number): void {
    for (const exchange of openExchanges)
      if (exchange.task && !isFinished(getReportedState(exchange.task))) this.addLostEvent(exchange, seq)
  }

  /** An error among a task's events may have been sent in place of one. */
  addError(exchange: Exchange, seq: number): void {
    if (this.#answeredExchanges.has(exchange)) this.addLostEvent(exchange, seq)
  }

  /** If a send ends with an error or without a task event, records `problem` as the cause of its failure. */
  endExchange(exchange: Exchange, seq: number, problem: LocalizedText): void {
    const wasAnswered = this.#answeredExchanges.delete(exchange)
    const taskHistory = exchange.task
    if (!taskHistory) return
    if (wasAnswered && isStreamingExchange(exchange) && isRunning(taskHistory)) this.addLostEvent(exchange, seq)
    if (!isSendExchange(exchange)) return
    if (wasAnswered) {
      if (exchange.error && isRunning(taskHistory)) this.abandonTask(taskHistory, seq, problem)
      return
    }
    const state = exchange.end?.failure?.cause === 'aborted' && !exchange.error ? 'canceled' : 'failed'
    if (taskHistory.seq === exchange.seq) {
      if (taskHistory.statuses.length === 0) addStatusEntry(taskHistory, { seq, state, problem })
      return
    }
    // A rejected or lost follow-up message does not change its task, so the failure gets a separate history.
    if (state !== 'failed') return
    const failedHistory = this.#createHistory(exchange, seq)
    addStatusEntry(failedHistory, { seq, state, problem })
    if (isUndelivered(exchange)) moveMessage(exchange.seq, taskHistory, failedHistory)
  }

  /** Ends the history with `state` and `problem`, unless the task is finished or waiting, and lacks no event. */
  abandonTask(
    taskHistory: TaskHistory,
    seq: number,
    problem: LocalizedText,
    state: 'failed' | 'canceled' = 'failed',
  ): void {
    const lastState = taskHistory.statuses.at(-1)?.state ?? 'submitted'
    const isSettled = isFinished(lastState) || isWaiting(lastState)
    if (!isSettled || isUnverified(readTaskAnswer(taskHistory))) addStatusEntry(taskHistory, { seq, state, problem })
  }

  /** A subscription replays no events, so it lacks those that the agent sent since the previous exchange. */
  #isResubscription(taskHistory: TaskHistory, exchange: Exchange): boolean {
    const sourceExchange = this.#sourceExchanges.get(taskHistory) ?? exchange
    return sourceExchange !== exchange && exchange.call?.operation === 'subscribe' && isRunning(taskHistory)
  }

  #shouldApplyEvent(taskHistory: TaskHistory, exchange: Exchange, event: TaskEvent): boolean {
    const sourceExchange = this.#sourceExchanges.get(taskHistory)
    if (!sourceExchange || sourceExchange === exchange) return true
    const state = getReportedState(taskHistory)
    if (exchange.call?.operation === 'notify') return !isStreamingExchange(sourceExchange) && isRunning(taskHistory)
    if (event.kind === 'task' && isFinished(state)) return isFinished(event.task.status.state)
    const isSourceStreaming =
      isStreamingExchange(sourceExchange) && !sourceExchange.end && this.#answeredExchanges.has(sourceExchange)
    return !isSourceStreaming && !isFinished(state)
  }

  #assignTaskId(taskHistory: TaskHistory, taskId: string): void {
    this.#byMessageId.delete(createKey(taskHistory.to, taskHistory.messages[0]?.message.messageId ?? ''))
    taskHistory.id = taskId
    this.#byTaskId.set(createKey(taskHistory.to, taskId), taskHistory)
  }

  #findHistory(exchange: Exchange, taskId = ''): TaskHistory | undefined {
    const taskHistory = this.#byTaskId.get(createKey(getAgentId(exchange), taskId))
    return taskHistory && this.#attachExchange(taskHistory, exchange)
  }

  #attachExchange(taskHistory: TaskHistory, exchange: Exchange): TaskHistory {
    taskHistory.exchanges.push(exchange)
    exchange.task = taskHistory
    return taskHistory
  }

  #createHistory(exchange: Exchange, seq: number): TaskHistory {
    const to = getAgentId(exchange)
    const { caller, callee } = exchange
    const artifacts: TaskHistory['artifacts'] = new Map()
    const taskHistory: TaskHistory = {
      key: this.histories.length,
      seq,
      lastSeq: seq,
      from: to === callee ? caller : callee,
      to,
      exchanges: [],
      statuses: [],
      path: [],
      messages: [],
      artifacts,
      artifactSets: [{ seq, artifacts }],
      progress: createProgressLog(seq),
      reasoning: createTextLog(),
      toolLog: createToolLog(),
      gaps: [],
    }
    this.histories.push(taskHistory)
    return this.#attachExchange(taskHistory, exchange)
  }
}

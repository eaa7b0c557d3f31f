// Follows a task until it is finished or waiting. Nothing in this file sends a message.
import { Problem } from '../../common/problem'
import { isWaiting } from '../../protocol/model'
import { isSendOperation, isStreamingOperation } from '../../protocol/operations'
import type { Exchange } from '../../trace/exchange'
import { isPossiblyDelivered } from '../../trace/exchange-delivery'
import { describeExchangeFailure } from '../../trace/exchange-summary'
import { isUnverified, readTaskAnswer } from '../../trace/task-answer'
import type { TaskHistory } from '../../trace/task-history'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import type { Trace } from '../../trace/trace'
import type { ClientContext } from '../connection/context'
import { callOperation } from '../connection/operations'
import { closeExchange, getFirstEvent } from '../connection/request'
import { cancelFollowedTask } from './cancel'
import { containsMessage, findTaskId } from './find-task'
import {
  drainExchange,
  getLastSendExchange,
  getTaskState,
  hasTaskEvent,
  isSettled,
  watchTaskInactivity,
} from './progress'
import { restoreLostEvents, resumeTask } from './resume'

/** The stream of a follow-up message can fail after it has only repeated the task's previous question. */
function hasStaleQuestion({ call, end, task }: Exchange): boolean {
  if (!call?.message?.taskId || !task || !end?.failure) return false
  return end.failure.cause !== 'aborted' && isWaiting(getTaskState(task))
}

/** If a send got no result but may have been accepted, fetches its task and returns that task's history. */
async function recoverTask(context: ClientContext, sendExchange: Exchange): Promise<TaskHistory | undefined> {
  const { trace } = context.transport
  const message = sendExchange.call?.message
  const hasResult = hasTaskEvent(trace, sendExchange) && !hasStaleQuestion(sendExchange)
  if (!message || hasResult || !isPossiblyDelivered(sendExchange)) return undefined
  const taskId = sendExchange.call?.taskId ?? (await findTaskId(context, message))
  if (!taskId) return undefined
  const exchange = await callOperation(context, { operation: 'get', taskId })
  const event = getFirstEvent(trace, exchange)
  if (event?.kind !== 'task') return undefined
  const wasAccepted = containsMessage(event.task, message) || !isWaiting(event.task.status.state)
  return wasAccepted ? exchange.task : undefined
}

/** Some agents store their result without streaming it. */
function hasEmptyResult(taskHistory: TaskHistory): boolean {
  const { state, parts } = getTaskSnapshot(taskHistory)
  return state === 'completed' && parts.length === 0
}

/** Some servers, such as the Java SDK 0.3.2, can stream chunks out of order. The stored task is in order. */
const hasOutOfOrderEvents = (trace: Trace, stream: Exchange): boolean =>
  trace.findings.some(
    ({ rule, exchange }) => exchange === stream.id && (rule === 'append-unopened' || rule === 'event-after-end'),
  )

async function stopFollowingTask(context: ClientContext, taskHistory: TaskHistory): Promise<void> {
  if (!context.options.detachesOnAbort) return cancelFollowedTask(context, taskHistory)
  for (const exchange of taskHistory.exchanges) await closeExchange(context.transport, exchange, { timeoutMs: 0 })
}

/** `followTask` without `watchTaskInactivity`, which `sendMessage` has already started. */
export async function waitForTaskResult(context: ClientContext, initialHistory: TaskHistory): Promise<TaskHistory> {
  const { trace } = context.transport
  const { signal } = context.options
  const openExchange = initialHistory.exchanges.findLast(
    ({ call, end }) => !end && call && (isSendOperation(call.operation) || isStreamingOperation(call.operation)),
  )
  if (openExchange) await drainExchange(context, openExchange)
  const sendExchange = getLastSendExchange(initialHistory)
  // A follow-up message that got no result is moved to a separate history when its exchange ends.
  let taskHistory = sendExchange?.task ?? initialHistory
  if (sendExchange?.end && !signal?.aborted) taskHistory = (await recoverTask(context, sendExchange)) ?? taskHistory
  if (!isSettled(taskHistory) && !signal?.aborted) await resumeTask(context, taskHistory)
  else if (taskHistory.id && sendExchange?.call?.operation === 'stream') {
    const mayDifferFromStored = hasEmptyResult(taskHistory) || hasOutOfOrderEvents(trace, sendExchange)
    if (mayDifferFromStored) await callOperation(context, { operation: 'get', taskId: taskHistory.id })
  }
  if (!signal?.aborted && taskHistory.gaps.length > 0 && isUnverified(readTaskAnswer(taskHistory)))
    await restoreLostEvents(context, taskHistory)
  if (signal?.aborted) await stopFollowingTask(context, taskHistory)
  return taskHistory
}

export function followTask(context: ClientContext, taskHistory: TaskHistory): Promise<TaskHistory> {
  const stopWatching = watchTaskInactivity(context, () => taskHistory)
  return waitForTaskResult(context, taskHistory).finally(stopWatching)
}

export async function followTaskById(context: ClientContext, taskId: string): Promise<TaskHistory> {
  const exchange = await callOperation(context, { operation: 'get', taskId })
  if (!exchange.task || !hasTaskEvent(context.transport.trace, exchange))
    throw new Problem(describeExchangeFailure(exchange))
  return followTask(context, exchange.task)
}

// Cancels a task that is being followed. Closing the connection is not enough, because the task continues without it.
import type { LocalizedText } from '../../common/localized-text'
import { isFinished } from '../../protocol/model'
import { isStreamingOperation } from '../../protocol/operations'
import { createFinding } from '../../protocol/rules/registry'
import { describeExchangeFailure } from '../../trace/exchange-summary'
import type { TaskHistory } from '../../trace/task-history'
import type { ClientContext } from '../connection/context'
import { callOperation } from '../connection/operations'
import { closeExchange, recordFinding, waitUntil } from '../connection/request'
import { findListCodec, findTaskId } from './find-task'
import { getLastSendExchange, getTaskState } from './progress'

const RESPONSE_TIMEOUT_MS = 5000
const GRACE_PERIOD_MS = 1000
/** The agent may not have stored the task yet, so ListTasks is retried after each of these delays. */
const LIST_RETRY_DELAYS_MS = [0, 250, 750, 2000]
/** No retry starts after this period, so an agent that never responds costs only one timeout. */
const LIST_RETRY_PERIOD_MS = 4000

const missingIdCause: LocalizedText = {
  en: 'it had not returned the task id, and the task could not be found by listing.',
  zh: '智能体还没有给出任务 id，也无法通过任务列表找到它。',
}
const stillRunningCause: LocalizedText = { en: 'the task has not ended.', zh: '任务仍未结束。' }

async function resolveTaskId(context: ClientContext, taskHistory: TaskHistory): Promise<string | undefined> {
  const { trace } = context.transport
  const sendExchange = getLastSendExchange(taskHistory)
  const message = sendExchange?.call?.message
  const canListTasks = findListCodec(context.agent) !== undefined
  const getKnownTaskId = (): string | undefined => taskHistory.id ?? sendExchange?.call?.taskId
  const hasTaskIdOrEnded = (): unknown => getKnownTaskId() ?? sendExchange?.end
  if (sendExchange?.call && isStreamingOperation(sendExchange.call.operation))
    await waitUntil(trace, hasTaskIdOrEnded, { timeoutMs: canListTasks ? GRACE_PERIOD_MS : RESPONSE_TIMEOUT_MS })
  if (!canListTasks) return getKnownTaskId()
  const retryDeadline = performance.now() + LIST_RETRY_PERIOD_MS
  for (const delayMs of LIST_RETRY_DELAYS_MS) {
    await waitUntil(trace, hasTaskIdOrEnded, { timeoutMs: delayMs })
    if (hasTaskIdOrEnded() || !message) break
    const taskId = await findTaskId(context, message)
    if (taskId) return taskId
    if (performance.now() > retryDeadline) break
  }
  return getKnownTaskId()
}

/** Returns the cause if the task could not be confirmed as finished. */
async function requestCancel(context: ClientContext, taskHistory: TaskHistory): Promise<LocalizedText | undefined> {
  const isTaskFinished = (): boolean => isFinished(getTaskState(taskHistory))
  const taskId = await resolveTaskId(context, taskHistory)
  if (isTaskFinished()) return undefined
  if (!taskId) return missingIdCause

  const waitOptions = { timeoutMs: RESPONSE_TIMEOUT_MS }
  const cancelExchange = await callOperation(context, { operation: 'cancel', taskId }, waitOptions)
  await waitUntil(context.transport.trace, isTaskFinished, { timeoutMs: GRACE_PERIOD_MS })
  // The task may have finished just before the cancel request, or may still be stopping.
  if (!isTaskFinished() && cancelExchange.response)
    await callOperation(context, { operation: 'get', taskId }, waitOptions)
  if (isTaskFinished()) return undefined
  const hasFailed = cancelExchange.error || cancelExchange.end?.failure
  return hasFailed ? describeExchangeFailure(cancelExchange) : stillRunningCause
}

export async function cancelFollowedTask(context: ClientContext, taskHistory: TaskHistory): Promise<void> {
  const { transport, options } = context
  // The signal has usually aborted already, and would abort the cancel request.
  const cause = await requestCancel({ ...context, options: { ...options, signal: undefined } }, taskHistory)
  const timeoutMs = cause ? 0 : GRACE_PERIOD_MS
  await Promise.all(taskHistory.exchanges.map((exchange) => closeExchange(transport, exchange, { timeoutMs })))
  if (cause)
    await recordFinding(transport, createFinding('cancel-unreached', { cause }), taskHistory.exchanges[0], true)
}

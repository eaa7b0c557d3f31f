import { isWaiting } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import type { TaskHistory } from '../../trace/task-history'
import type { ClientContext } from '../connection/context'
import { callOperation } from '../connection/operations'
import { closeExchange, waitUntil } from '../connection/request'
import { getProgressKey, getTaskState } from './progress'

const BODY_TIMEOUT_MS = 1000
const POLL_DELAYS_MS = [100, 400, 1500]

/**
 * Ends a send with `returnImmediately` that the agent has accepted. The response to a follow-up message can still have
 * the task's previous question, so that task is fetched after each of `POLL_DELAYS_MS` until it changes.
 */
export async function waitForTaskStart(context: ClientContext, sendExchange: Exchange): Promise<TaskHistory> {
  const { transport, options } = context
  await closeExchange(transport, sendExchange, { timeoutMs: BODY_TIMEOUT_MS })
  const taskHistory = sendExchange.task as TaskHistory
  const taskId = sendExchange.call?.message?.taskId
  if (!taskId || !isWaiting(getTaskState(taskHistory))) return taskHistory

  const initialProgress = getProgressKey(taskHistory)
  for (const timeoutMs of POLL_DELAYS_MS) {
    await waitUntil(transport.trace, () => false, { signal: options.signal, timeoutMs })
    if (options.signal?.aborted) break
    await callOperation(context, { operation: 'get', taskId })
    if (getProgressKey(taskHistory) !== initialProgress) break
  }
  return taskHistory
}

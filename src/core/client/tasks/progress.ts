// Reads the progress of a task or an exchange from the trace, and waits for it.
import type { ChunkSummary, Exchange } from '../../trace/exchange'
import type { TaskHistory } from '../../trace/task-history'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import type { Trace } from '../../trace/trace'
import type { ClientContext } from '../connection/context'
import { isSendOperation } from '../../protocol/operations'
import { isFinished, isWaiting, type TaskState } from '../../protocol/model'
import { closeExchange, recordFinding, waitUntil } from '../connection/request'
import { createFinding } from '../../protocol/rules/registry'
import { waitForAuthorization } from './authorization'

/** How long a stream may stay open after its task has settled. */
const STREAM_CLOSE_TIMEOUT_MS = 500
const INACTIVITY_SECONDS = 5

export const getTaskState = (taskHistory: TaskHistory): TaskState => taskHistory.statuses.at(-1)?.state ?? 'submitted'

/** A task has settled when it is finished, or waiting for input or authentication. */
export const isSettled = (taskHistory: TaskHistory): boolean =>
  isFinished(getTaskState(taskHistory)) || isWaiting(getTaskState(taskHistory))

export const getLastSendExchange = (taskHistory: TaskHistory): Exchange | undefined =>
  taskHistory.exchanges.findLast(({ call }) => call && isSendOperation(call.operation))

/** A key that changes with the task's state or content, but not when a poll returns the same task again. */
export function getProgressKey(taskHistory: TaskHistory): string {
  const { path, text, parts, reasoning, statusMessage: latestMessage } = getTaskSnapshot(taskHistory)
  return `${path.length} ${text.length} ${parts.length} ${reasoning?.length} ${latestMessage?.messageId}`
}

const isTaskEventSummary = (summary: ChunkSummary | undefined): boolean =>
  summary !== undefined && ['task', 'message', 'status-update', 'artifact-update'].includes(summary.kind)

/** Whether the response contains a task event, which means that the agent accepted the message. */
export const hasTaskEvent = (trace: Trace, { chunks }: Exchange): boolean =>
  chunks.some((seq) => isTaskEventSummary(trace.getSummaryAt(seq)))

/** Waits until `exchange` has a task event or an error, or has ended. */
export async function waitForTaskEvent({ transport, options }: ClientContext, exchange: Exchange): Promise<void> {
  const { trace } = transport
  const hasResponse = (): unknown =>
    exchange.end ?? exchange.error ?? isTaskEventSummary(trace.getSummaryAt(exchange.chunks.at(-1) ?? -1))
  if (!hasTaskEvent(trace, exchange))
    await waitUntil(trace, hasResponse, { signal: options.signal, exchangeId: exchange.id })
}

/** Waits for `exchange` to end, and closes a stream that stays open after an error or after its task has settled. */
export async function drainExchange(context: ClientContext, exchange: Exchange): Promise<void> {
  const { transport, options } = context
  const { trace } = transport
  const { signal } = options
  const isFollowUp = exchange.call?.message?.taskId !== undefined
  let chunkIndex = 0
  let isTaskSettled = false
  const isDrained = (): boolean => {
    for (; chunkIndex < exchange.chunks.length; chunkIndex++) {
      const { kind, state } = trace.getSummaryAt(exchange.chunks[chunkIndex] ?? -1) ?? {}
      // The stream of a follow-up message starts with a snapshot of the task, which is still waiting.
      if (state) isTaskSettled = isFinished(state) || (isWaiting(state) && !(isFollowUp && kind === 'task'))
    }
    return isTaskSettled || exchange.error !== undefined || exchange.end !== undefined
  }
  const waitOptions = { signal, exchangeId: exchange.id }
  while (!exchange.end && !signal?.aborted) {
    await waitUntil(trace, isDrained, waitOptions)
    await waitUntil(trace, () => exchange.end ?? !isDrained(), { ...waitOptions, timeoutMs: STREAM_CLOSE_TIMEOUT_MS })
    if (await waitForAuthorization(context, exchange)) continue
    if (isDrained()) await closeExchange(transport, exchange, { timeoutMs: 0 })
  }
}

/** Records one `task-quiet` finding after `INACTIVITY_SECONDS` without progress. Returns a function that stops it. */
export function watchTaskInactivity(
  { transport }: ClientContext,
  getTaskHistory: () => TaskHistory | undefined,
): () => void {
  let previousProgress = ''
  let seconds = 0
  const timer = setInterval(() => {
    const taskHistory = getTaskHistory()
    const progress = taskHistory ? getProgressKey(taskHistory) : ''
    seconds = progress === previousProgress ? seconds + 1 : 0
    previousProgress = progress
    if (!taskHistory || seconds < INACTIVITY_SECONDS || getTaskState(taskHistory) === 'auth-required') return
    clearInterval(timer)
    void recordFinding(transport, createFinding('task-quiet', { seconds }), getLastSendExchange(taskHistory))
  }, 1000)
  return () => clearInterval(timer)
}

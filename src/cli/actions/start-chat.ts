import type { A2AClient } from '../../core/client/a2a-client'
import { isWaiting, type Part } from '../../core/protocol/model'
import type { MessageDraft, SendOptions } from '../../core/client/tasks/send'
import type { TaskSnapshot } from '../../core/trace/task-history'
import { getTaskSnapshot } from '../../core/trace/task-snapshot'
import { connectAgent, type AgentTraceParams } from './shared/agent-trace'
import type { TaskProgressListener } from './shared/task-progress'
import { createTaskResult, observeTask, type TaskResult } from './shared/task-result'
import type { HostProvider } from './shared/with-host'

/** `taskId` and `contextId` are those of the first message, and `metadata` is sent with every message. */
export interface ChatParams
  extends AgentTraceParams, Pick<MessageDraft, 'taskId' | 'contextId' | 'metadata'>, Pick<SendOptions, 'mode'> {}

/** A conversation in one context and one trace. */
export interface Chat {
  agentName: string
  /** Returns the ids of the next message. It has a `taskId` only while a task waits for an answer. */
  getIds(): Pick<MessageDraft, 'taskId' | 'contextId'>
  /** Returns the task that waits for an answer. It is undefined if the agent did not return the task of `taskId`. */
  getWaitingTask(): TaskSnapshot | undefined
  /** Answers the waiting task, or else starts a new one. Aborting `signal` cancels the task. */
  sendParts(parts: Part[], signal: AbortSignal, listener?: TaskProgressListener): Promise<TaskResult>
  /** The next message starts a new task, even if this rejects. */
  cancelWaitingTask(): Promise<void>
}

const CANCEL_TIMEOUT_MS = 5000
const GET_TIMEOUT_MS = 5000

/** Returns undefined after an error, because an agent that does not return a task may still accept an answer to it. */
async function fetchWaitingTask(client: A2AClient, taskId: string): Promise<TaskSnapshot | undefined> {
  const exchange = await client.callOperation({ operation: 'get', taskId }, { timeoutMs: GET_TIMEOUT_MS })
  const task = exchange.task && getTaskSnapshot(exchange.task)
  return task && isWaiting(task.state) ? task : undefined
}

export async function startChat(getHost: HostProvider, params: ChatParams): Promise<Chat> {
  const { mode, metadata } = params
  const client = await connectAgent(getHost, { ...params, traceTitle: `Chat with ${params.agent}` })
  const { trace } = client
  let { taskId: waitingTaskId, contextId } = params
  let reportedFindingCount = 0
  let latestTask = waitingTaskId ? await fetchWaitingTask(client, waitingTaskId) : undefined
  contextId ??= latestTask?.contextId

  return {
    agentName: client.agent.card.name,
    getIds: () => ({ taskId: waitingTaskId, contextId }),
    getWaitingTask: () => (waitingTaskId ? latestTask : undefined),
    async sendParts(parts, signal, listener) {
      const message = { parts, metadata, taskId: waitingTaskId, contextId }
      const task = await observeTask(trace, listener, () =>
        client.withOptions({ signal }).sendMessage(message, { mode }),
      )
      contextId = task.contextId ?? contextId
      // An answer that failed without a task id did not reach its task, which still waits.
      const isAnswerUndelivered = task.state === 'failed' && task.id === undefined
      if (!isAnswerUndelivered) {
        waitingTaskId = isWaiting(task.state) ? task.id : undefined
        latestTask = task
      }
      const result = createTaskResult(task, trace, reportedFindingCount)
      reportedFindingCount = trace.findings.length
      return result
    },
    async cancelWaitingTask() {
      const taskId = waitingTaskId
      waitingTaskId = undefined
      if (taskId) await client.withOptions({ signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) }).cancelTask(taskId)
    },
  }
}

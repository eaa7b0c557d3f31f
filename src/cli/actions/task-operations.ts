// The operations on a task that exists. Unlike `sendMessage`, each rejects if the agent does not return the task.
import type { A2AClient } from '../../core/client/a2a-client'
import { runWithFallbacks } from '../../core/client/tasks/fallback'
import { isFinished, type Task } from '../../core/protocol/model'
import type { TaskQuery } from '../../core/protocol/operations'
import type { TaskHistory } from '../../core/trace/task-history'
import { createOutputDirectory, saveTaskFiles } from './save-files/save-task-files'
import { callAgent, connectAgent, type AgentTraceParams } from './shared/agent-trace'
import type { TaskProgressListener } from './shared/task-progress'
import { createTaskResult, observeTask, type TaskResult } from './shared/task-result'
import type { HostProvider } from './shared/with-host'

const CANCEL_TIMEOUT_MS = 5000

export interface TaskParams extends AgentTraceParams {
  taskId: string
  /** The number of messages to request. Only `getTask` uses it. */
  historyLength?: number
  /** Receives the file parts of the task. */
  outputDirectory?: string
  progressListener?: TaskProgressListener
}

export interface ListTasksParams extends AgentTraceParams {
  query: TaskQuery
  maxCount?: number
}

/** Returns the history of the task that the latest call of `client` returned. */
const getLatestTaskHistory = ({ trace }: A2AClient): TaskHistory =>
  trace.exchanges.findLast(({ parent, task }) => task && !parent)?.task as TaskHistory

async function runTaskOperation(
  getHost: HostProvider,
  params: TaskParams & { scratch?: boolean },
  operation: (client: A2AClient) => Promise<TaskHistory>,
): Promise<TaskResult> {
  const { outputDirectory, scratch } = params
  const client = await connectAgent(getHost, params, { scratch })
  if (outputDirectory !== undefined) createOutputDirectory(outputDirectory)
  const task = await observeTask(client.trace, params.progressListener, () =>
    runWithFallbacks(client, () => operation(client)),
  )
  const result = createTaskResult(task, client.trace)
  if (outputDirectory === undefined) return result
  return { ...result, files: await saveTaskFiles({ host: await getHost(), client }, task, outputDirectory) }
}

export async function getTask(getHost: HostProvider, params: TaskParams): Promise<TaskResult> {
  let storedTask: Task | undefined
  const result = await runTaskOperation(getHost, { ...params, scratch: true }, async (client) => {
    storedTask = await client.getTask(params.taskId, { historyLength: params.historyLength })
    return getLatestTaskHistory(client)
  })
  return { ...result, history: storedTask?.history, metadata: storedTask?.metadata }
}

/** Follows the task until it has ended or waits for input. Aborting `signal` leaves the task running. */
export function subscribeToTask(getHost: HostProvider, params: TaskParams): Promise<TaskResult> {
  return runTaskOperation(getHost, { ...params, traceTitle: `Subscribe to ${params.taskId}` }, (client) =>
    client.withOptions({ detachesOnAbort: true }).followTaskById(params.taskId),
  )
}

/** An agent may respond before the task has stopped, so such a task is followed for `CANCEL_TIMEOUT_MS`. */
export function cancelTask(getHost: HostProvider, params: TaskParams): Promise<TaskResult> {
  return runTaskOperation(getHost, { ...params, traceTitle: `Cancel ${params.taskId}` }, async (client) => {
    const { status } = await client.cancelTask(params.taskId)
    const taskHistory = getLatestTaskHistory(client)
    if (isFinished(status.state)) return taskHistory
    const signal = AbortSignal.timeout(CANCEL_TIMEOUT_MS)
    return client.withOptions({ signal, detachesOnAbort: true }).followTask(taskHistory)
  })
}

export function listTasks(getHost: HostProvider, params: ListTasksParams): Promise<Task[]> {
  return callAgent(getHost, params, (client) => client.listAllTasks(params.query, params.maxCount), { scratch: true })
}

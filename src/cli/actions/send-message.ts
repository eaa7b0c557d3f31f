import { A2AClient } from '../../core/client/a2a-client'
import { waitUntil } from '../../core/client/connection/request'
import type { MessageDraft, SendOptions } from '../../core/client/tasks/send'
import { Problem } from '../../core/common/problem'
import { isFinished, isWaiting, type Part } from '../../core/protocol/model'
import type { ToolConfirmation } from '../../core/protocol/tool-confirmation'
import type { Exchange } from '../../core/trace/exchange'
import type { TaskSnapshot } from '../../core/trace/task-history'
import { getPendingConfirmations } from '../../core/trace/task-question'
import type { Trace } from '../../core/trace/trace'
import { createOutputDirectory, saveTaskFiles } from './save-files/save-task-files'
import { createAgentTrace, type AgentTraceParams } from './shared/agent-trace'
import type { TaskProgressListener } from './shared/task-progress'
import { createTaskResult, observeTask, type TaskResult } from './shared/task-result'
import type { HostProvider } from './shared/with-host'

const FINAL_PUSH_TIMEOUT_MS = 5000

/** Aborting `signal` cancels the task at the agent. */
export interface SendMessageParams extends AgentTraceParams, SendOptions {
  message: MessageDraft
  /** Also requests push notifications, to a receiver on loopback. */
  usePush?: boolean
  /** Receives the file parts of the answer. */
  outputDirectory?: string
  progressListener?: TaskProgressListener
  /** Called if `returnImmediately` is ignored, because the agent runs in this process and would stop with it. */
  onHostedWait?(): void
  /** Returns the parts that approve or reject `confirmations`, or undefined to leave the task waiting. */
  askConfirmation?(confirmations: ToolConfirmation[]): Promise<Part[] | undefined>
}

export interface SendMessageResult extends TaskResult {
  /** True if the agent accepted a streaming request and ended the stream without an event. */
  hasEmptyStream: boolean
  /** True if the agent replied with a Message, so that there is no task to fetch later. */
  isMessageReply: boolean
}

/** Sends one message, and resolves when its task has ended or waits for input or, with `returnImmediately`, has an id. */
export async function sendMessage(getHost: HostProvider, params: SendMessageParams): Promise<SendMessageResult> {
  const { message, signal, outputDirectory } = params
  const { host, address, transport } = await createAgentTrace(getHost, params)
  if (outputDirectory !== undefined) createOutputDirectory(outputDirectory)
  const { trace } = transport
  const push = params.usePush ? { url: await host.pushReceiver.getUrl() } : params.push
  const isHosted = host.agentRegistry.hosted.has(address.id)
  if (params.returnImmediately && isHosted) params.onHostedWait?.()
  const returnImmediately = params.returnImmediately && !isHosted

  let client: A2AClient | undefined
  const firstTask = await observeTask(trace, params.progressListener, async () => {
    client = await A2AClient.discover(transport, address, { signal })
    return client.sendMessage(message, { ...params, push, returnImmediately })
  }).catch(toFailedTask)
  const task = client ? await answerConfirmations(client, firstTask, params) : firstTask
  if (params.usePush && task.id) await waitForFinalPush(trace, signal)
  const result = {
    ...createTaskResult(task, trace),
    hasEmptyStream: hasEmptyStream(trace),
    isMessageReply: isMessageReply(trace),
  }
  if (!client || outputDirectory === undefined) return result
  return { ...result, files: await saveTaskFiles({ host, client }, task, outputDirectory) }
}

/** Asks for each confirmation that `firstTask` and its later turns wait for. Returns the task after the last answer. */
async function answerConfirmations(
  client: A2AClient,
  firstTask: TaskSnapshot,
  { message, mode, requestMetadata, askConfirmation, progressListener }: SendMessageParams,
): Promise<TaskSnapshot> {
  let task = firstTask
  while (true) {
    const confirmations = getPendingConfirmations(task)
    const parts = confirmations.length > 0 && (await askConfirmation?.(confirmations))
    if (!parts) return task
    const answer = { parts, metadata: message.metadata, taskId: task.id, contextId: task.contextId }
    task = await observeTask(client.trace, progressListener, () =>
      client.sendMessage(answer, { mode, requestMetadata }),
    )
  }
}

function isMessageReply(trace: Trace): boolean {
  const sendExchange = trace.exchanges.findLast(({ call, parent }) => call?.message && !parent)
  return trace.getSummaryAt(sendExchange?.chunks[0] ?? -1)?.kind === 'message'
}

function hasEmptyStream(trace: Trace): boolean {
  return trace.findings.some(({ rule, exchange: exchangeId = '' }) => {
    const exchange = trace.getExchange(exchangeId)
    return rule === 'empty-answer' && exchange?.call?.operation === 'stream' && !exchange.parent
  })
}

/** Polling can return the final state before the agent has pushed it, and the receiver closes with the host. */
async function waitForFinalPush(trace: Trace, signal: AbortSignal | undefined): Promise<void> {
  function isFinalPush({ call, seq, end }: Exchange): boolean {
    if (call?.operation !== 'notify' || !end) return false
    const state = trace.getSummaryAt(seq)?.state
    return state !== undefined && (isFinished(state) || isWaiting(state))
  }
  await waitUntil(trace, () => trace.exchanges.some(isFinalPush), { signal, timeoutMs: FINAL_PUSH_TIMEOUT_MS })
}

/** A failed discovery gives a result of the same shape as a failed task. Invalid input is rethrown. */
function toFailedTask(error: unknown): TaskSnapshot {
  if (!(error instanceof Problem) || error.kind === 'invalid') throw error
  return { state: 'failed', text: '', parts: [], artifacts: [], path: [], messages: [], problem: error.text }
}

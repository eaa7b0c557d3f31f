import type { A2AClient } from '../client/a2a-client'
import { isWaiting } from '../protocol/model'
import { Problem } from '../common/problem'
import type { LocalizedText } from '../common/localized-text'
import type { Exchange } from '../trace/exchange'
import { isUndelivered } from '../trace/exchange-delivery'
import type { Trace } from '../trace/trace'
import { getTaskSnapshot } from '../trace/task-snapshot'
import type { FlowGraph } from './graph'
import type { StepRecord } from '../trace/format/run-record'
import type { RunStep } from './run-progress'
import { getHandledStates } from './edge-status'

export type StepOutcome = Pick<StepRecord, 'state' | 'problem'>

/** True if the step's task waits for the user. That includes a running step whose stream stays open in `auth-required`. */
export function acceptsAnswer({ state, task, changedSeq }: RunStep): boolean {
  const status = task?.path.at(-1)
  if (state === 'running') return status?.state === 'auth-required' && status.seq > changedSeq
  return state === 'waiting' && task !== undefined
}

/** The HTTP statuses of a request that was refused before it reached its task, and can succeed later. */
const retryableStatuses = new Set([401, 403, 408, 429, 503])

const isRetryable = (exchange: Exchange): boolean =>
  isUndelivered(exchange) || retryableStatuses.has(exchange.response?.status ?? 0)

/** The task has not received the answer and still waits for it, so the step waits too. */
export const createUndeliveredAnswerOutcome = ({ en, zh }: LocalizedText): StepOutcome => ({
  state: 'waiting',
  problem: { en: `The answer was not delivered. ${en}`, zh: `回答未送达。${zh}` },
})

/** Returns the request that sent the step's current message, if there is one. */
export const findSendExchange = (trace: Trace, step: RunStep): Exchange | undefined =>
  trace.stepExchanges.get(step.id)?.findLast(({ seq, call }) => seq > step.changedSeq && call?.message)

/** Sends the step's input, or the user's answer, and follows the task until it is finished or waiting. */
export async function executeAgentStep(
  client: A2AClient,
  step: RunStep,
  getGraph: () => FlowGraph,
): Promise<StepOutcome> {
  const parts = step.answer ?? step.input
  if (parts.length === 0)
    throw new Problem({ en: 'The previous step produced no output to send.', zh: '上一步没有产生可发送的输出。' })

  // After a reload, the trace may already contain this step's send request. It must not be sent twice.
  const sendExchange = findSendExchange(client.trace, step)
  const waitingTask = step.answer && step.task
  const metadata = step.answer ? step.answerMetadata : step.metadata
  const taskHistory = sendExchange?.task
    ? await client.followTask(sendExchange.task)
    : await client.sendMessage({ parts, metadata, taskId: waitingTask?.id, contextId: waitingTask?.contextId })

  const { state, problem } = getTaskSnapshot(taskHistory)
  if (state === 'completed') return { state }
  if (state === 'canceled' || client.options.signal?.aborted) return { state: 'canceled' }
  const answerExchange = step.answer && findSendExchange(client.trace, step)
  if (problem && answerExchange && isRetryable(answerExchange)) return createUndeliveredAnswerOutcome(problem)
  if (!isWaiting(state))
    return {
      state: 'failed',
      problem: problem ?? { en: `The task ended as ${state}.`, zh: `任务以 ${state} 状态结束。` },
    }
  const isStateHandled = getHandledStates(getGraph(), step.node).includes(state)
  return { state: isStateHandled ? 'completed' : 'waiting' }
}

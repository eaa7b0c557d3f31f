// Builds the body of a send without sending it, and sends a body as written.
import { closeExchange } from '../../core/client/connection/request'
import type { MessageDraft, SendOptions } from '../../core/client/tasks/send'
import { Problem } from '../../core/common/problem'
import { describeExchangeFailure } from '../../core/trace/exchange-summary'
import { getTaskSnapshot } from '../../core/trace/task-snapshot'
import { connectAgent, type AgentTraceParams } from './shared/agent-trace'
import { createTaskResult, type TaskResult } from './shared/task-result'
import type { HostProvider } from './shared/with-host'

export interface RequestBodyParams extends AgentTraceParams, SendOptions {
  message: MessageDraft
}

/** `mode` selects the URL and the headers. */
export interface RawRequestParams extends AgentTraceParams, Pick<SendOptions, 'mode'> {
  body: string
}

/** Returns the body that `sendMessage` would send. Only the card is requested. */
export async function buildRequestBody(getHost: HostProvider, params: RequestBodyParams): Promise<string> {
  const client = await connectAgent(getHost, params, { scratch: true })
  return client.buildSendRequest(params.message, params).body ?? ''
}

/** Follows the task if `body` is a message. For any other `body` it returns the response, or rejects with its error. */
export async function sendRawRequest(
  getHost: HostProvider,
  params: RawRequestParams,
): Promise<TaskResult | { responseBody: string }> {
  const { body, mode, signal } = params
  const client = await connectAgent(getHost, params)
  const exchange = await client.sendRawRequest({ ...client.buildSendRequest({ parts: [] }, { mode }), body })
  if (exchange.task) return createTaskResult(getTaskSnapshot(exchange.task), client.trace)
  await closeExchange(client.transport, exchange, { signal })
  const hasErrorStatus = (exchange.response?.status ?? 0) >= 400
  if (hasErrorStatus || exchange.error || exchange.end?.failure) throw new Problem(describeExchangeFailure(exchange))
  return { responseBody: client.trace.getResponseBody(exchange) }
}

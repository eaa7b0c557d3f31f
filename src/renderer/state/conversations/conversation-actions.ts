// The actions of a conversation. The result of each call is recorded in the conversation's trace.
import type { A2AClient } from '../../../core/client/a2a-client'
import { getPartsText } from '../../../core/protocol/model'
import { assertMessageWithinLimits } from '../../../core/client/connection/request-limits'
import type { MessageDraft, SendOptions } from '../../../core/client/tasks/send'
import type { OperationRequest } from '../../../core/protocol/operations'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { TaskHistory } from '../../../core/trace/task-history'
import type { Trace } from '../../../core/trace/trace'
import type { OutgoingRequest, RecordingTransport } from '../../../core/trace/recording/transport'
import { showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { createTrace, acquireTrace, releaseTrace } from '../../host-client/trace-cache'
import { setCursor, showTrace } from '../workspace/active-view'
import { localizeText } from '../../i18n/i18n'
import { updateConversation, getConversation, useConversationStore } from './conversation-store'
import { trackFollowing } from './followed-traces'
import { discoverCancelably } from './pending-discovery'
import { getCardCacheKey, toLocalizedAddress } from '../agents/agent-lookup'

const clientCache = new WeakMap<RecordingTransport, { cacheKey: string; client: A2AClient }>()

/** Displays the agent's conversation, creating its trace if there is none, and fetches the card once per trace. */
async function connectConversation(entry: AgentEntry, title = localizeText(entry.name)): Promise<A2AClient> {
  const { trace, sendSettings } = getConversation(entry.id)
  const transport = trace ? await acquireTrace(trace.header.id) : createTrace('conversation', title)
  updateConversation(entry.id, { trace: transport.trace })
  releaseTrace(transport.trace)
  useConversationStore.setState({ lastCalledTraceId: transport.trace.header.id })
  showTrace(transport.trace)
  setCursor(undefined)
  const cacheKey = getCardCacheKey(entry)
  const cached = clientCache.get(transport)
  const client =
    cached?.cacheKey === cacheKey ? cached.client : await discoverCancelably(transport, toLocalizedAddress(entry))
  clientCache.set(transport, { cacheKey, client })
  const extensions = new Set([...(entry.overrides?.extensions ?? []), ...sendSettings.extensions])
  client.agent.extensions = [...extensions].filter(Boolean)
  return client
}

const connectForMessage = (entry: AgentEntry, { parts }: MessageDraft): Promise<A2AClient> =>
  connectConversation(entry, getPartsText(parts).trim().slice(0, 120) || undefined)

function getSendOptions(agentId: string): SendOptions {
  const { mode, push, returnImmediately } = getConversation(agentId).sendSettings
  return {
    mode: mode === 'auto' ? undefined : mode,
    push: push ? { url: useHostStore.getState().pushUrl } : undefined,
    returnImmediately,
  }
}

/** Resolves once the send has started, without waiting for the response. */
export async function sendConversationMessage(entry: AgentEntry, message: MessageDraft): Promise<void> {
  const client = await connectForMessage(entry, message)
  trackFollowing(client.trace, client.sendMessage(message, getSendOptions(entry.id))).catch(showErrorToast)
}

/** Returns the request that `sendConversationMessage` would send. */
export async function buildConversationRequest(entry: AgentEntry, message: MessageDraft): Promise<OutgoingRequest> {
  const client = await connectForMessage(entry, message)
  return client.buildSendRequest(message, getSendOptions(entry.id))
}

/** Sends an edited request and follows its task. Resolves once the send has started. */
export async function sendConversationRequest(entry: AgentEntry, request: OutgoingRequest): Promise<void> {
  assertMessageWithinLimits(request)
  const client = await connectConversation(entry)
  trackFollowing(client.trace, client.sendRawRequest(request)).catch(showErrorToast)
}

type AgentCall<Result> = (client: A2AClient) => Promise<Result>

/** Runs `call` in the agent's conversation. The caller displays the result or the error. */
export const callInConversation = <Result>(entry: AgentEntry, call: AgentCall<Result>): Promise<Result> =>
  connectConversation(entry).then(call)

const startAgentCall = (entry: AgentEntry, call: AgentCall<unknown>): void =>
  void callInConversation(entry, call).catch(showErrorToast)

export const sendOperation = (entry: AgentEntry, operationRequest: OperationRequest): void =>
  startAgentCall(entry, (client) => client.openOperation(operationRequest))

export const listAgentTasks = (entry: AgentEntry, pageToken?: string): void =>
  sendOperation(entry, { operation: 'list', query: { pageSize: 10, pageToken, historyLength: 0 } })

/** Fetches the task `taskId` into the conversation, and follows it. */
export const attachToTask = (entry: AgentEntry, taskId: string): void =>
  startAgentCall(entry, (client) => trackFollowing(client.trace, client.followTaskById(taskId)))

/** Closes the connection of an operation that the agent has not responded to. */
export async function abortOperation(trace: Trace, exchangeId: string): Promise<void> {
  const transport = await acquireTrace(trace.header.id)
  transport.abort(exchangeId)
  releaseTrace(trace)
}

export const cancelConversationTask = (entry: AgentEntry, taskHistory: TaskHistory): Promise<void> =>
  callInConversation(entry, (client) => client.cancelFollowedTask(taskHistory)).catch(showErrorToast)

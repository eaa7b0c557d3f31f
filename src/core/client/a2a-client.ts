import type { JsonObject } from '../common/json'
import { Problem } from '../common/problem'
import { decodePushConfig } from '../protocol/codecs/json/push-config'
import type { Task } from '../protocol/model'
import type { OperationRequest, PushConfig, TaskQuery } from '../protocol/operations'
import type { Exchange } from '../trace/exchange'
import { describeExchangeFailure } from '../trace/exchange-summary'
import type { OutgoingRequest, RecordingTransport } from '../trace/recording/transport'
import type { TaskHistory } from '../trace/task-history'
import type { Trace } from '../trace/trace'
import type { AgentAddress } from './connection/agent-address'
import type { ClientContext } from './connection/context'
import { callForEvent, callOperation, openOperation } from './connection/operations'
import type { RemoteAgent } from './connection/remote-agent'
import type { CallOptions, WaitOptions } from './connection/request'
import type { DiscoveryOptions } from './discovery/card-search'
import { discoverAgent } from './discovery/discover'
import { cancelFollowedTask } from './tasks/cancel'
import { followTask, followTaskById } from './tasks/follow'
import { listAllTasks, listPushConfigs } from './tasks/list'
import { buildSendRequest, sendMessage, sendRawRequest, type MessageDraft, type SendOptions } from './tasks/send'

/**
 * The client for one A2A agent. Every request goes through `transport`, which records it in `trace`, and uses
 * `options.step` and `options.signal`.
 *
 * The methods for a single operation, from `getTask` to `deletePushConfig`, reject with a `Problem` when the response
 * has no result.
 */
export class A2AClient implements ClientContext {
  readonly transport: RecordingTransport
  readonly agent: RemoteAgent
  readonly options: CallOptions

  /** Sends no request. Use `A2AClient.discover` unless the agent's card has been read already. */
  constructor(transport: RecordingTransport, agent: RemoteAgent, options: CallOptions = {}) {
    this.transport = transport
    this.agent = agent
    this.options = options
  }

  /**
   * Fetches the card at `address` and selects an interface, or rejects with a `Problem`. The client keeps
   * `options.step` and `options.signal` for its later calls.
   */
  static async discover(
    transport: RecordingTransport,
    address: AgentAddress,
    options: DiscoveryOptions = {},
  ): Promise<A2AClient> {
    const agent = await discoverAgent(transport, address, options)
    return new A2AClient(transport, agent, { step: options.step, signal: options.signal })
  }

  get trace(): Trace {
    return this.transport.trace
  }

  /**
   * Returns a client with `options` merged into this client's options, so `{ signal: undefined }` removes the signal.
   * Both clients share one `agent` object, so a fallback that succeeds in one applies to both.
   */
  withOptions(options: CallOptions): A2AClient {
    return new A2AClient(this.transport, this.agent, { ...this.options, ...options })
  }

  withAgent(agent: RemoteAgent): A2AClient {
    return new A2AClient(this.transport, agent, this.options)
  }

  /**
   * Sends a message and follows its task until the task is finished or waiting. An agent's failure does not reject: it
   * is in `getTaskSnapshot(taskHistory).problem`. Aborting `options.signal` cancels the task at the agent.
   */
  sendMessage(draft: MessageDraft, sendOptions: SendOptions = {}): Promise<TaskHistory> {
    return sendMessage(this, draft, sendOptions)
  }

  /** Returns the request that `sendMessage` would send, except for its random ids. */
  buildSendRequest(draft: MessageDraft, sendOptions: SendOptions = {}): OutgoingRequest {
    return buildSendRequest(this, draft, sendOptions)
  }

  /** Sends an edited result of `buildSendRequest`, and follows the task that results. */
  sendRawRequest(request: OutgoingRequest): Promise<Exchange> {
    return sendRawRequest(this, request)
  }

  /** Follows a task that is already in the trace, as `sendMessage` does after it has sent the message. */
  followTask(taskHistory: TaskHistory): Promise<TaskHistory> {
    return followTask(this, taskHistory)
  }

  /** Fetches the task, then follows it. Rejects with a `Problem` when the agent does not return the task. */
  followTaskById(taskId: string): Promise<TaskHistory> {
    return followTaskById(this, taskId)
  }

  /** Cancels the task, even if its id is not known yet, and closes its open exchanges. Ignores `options.signal`. */
  cancelFollowedTask(taskHistory: TaskHistory): Promise<void> {
    return cancelFollowedTask(this, taskHistory)
  }

  async getTask(taskId: string, query?: Pick<TaskQuery, 'historyLength'>): Promise<Task> {
    const { task } = await callForEvent(this, 'task', { operation: 'get', taskId, query })
    return task
  }

  /** If `options.signal` has aborted, call this on `withOptions({ signal: undefined })`. */
  async cancelTask(taskId: string): Promise<Task> {
    const { task } = await callForEvent(this, 'task', { operation: 'cancel', taskId })
    return task
  }

  /** Returns one page. */
  listTasks(query: TaskQuery = {}): Promise<{ tasks: Task[]; nextPageToken?: string }> {
    return callForEvent(this, 'task-list', { operation: 'list', query })
  }

  /** Follows `nextPageToken` to the last page, or until it has `maxCount` tasks. */
  listAllTasks(query: TaskQuery = {}, maxCount = Infinity): Promise<Task[]> {
    return listAllTasks(this, query, maxCount)
  }

  async getExtendedCard(): Promise<JsonObject> {
    const { json } = await callForEvent(this, 'card', { operation: 'extended-card' })
    return json
  }

  async setPushConfig(taskId: string, push: PushConfig): Promise<PushConfig> {
    const { json } = await callForEvent(this, 'result', { operation: 'push-set', taskId, push })
    return decodePushConfig(json)
  }

  async getPushConfig(taskId: string, configId: string): Promise<PushConfig> {
    const { json } = await callForEvent(this, 'result', { operation: 'push-get', taskId, configId })
    return decodePushConfig(json)
  }

  /** Follows `nextPageToken` to the last page. */
  listPushConfigs(taskId: string): Promise<PushConfig[]> {
    return listPushConfigs(this, taskId)
  }

  async deletePushConfig(taskId: string, configId: string): Promise<void> {
    // A successful response may have an empty body, and so no event.
    const exchange = await callOperation(this, { operation: 'push-delete', taskId, configId })
    if (exchange.error || exchange.end?.failure) throw new Problem(describeExchangeFailure(exchange))
  }

  /** Sends any operation and resolves when its exchange has ended, with a result, an error or a network failure. */
  callOperation(request: OperationRequest, waitOptions: WaitOptions = {}): Promise<Exchange> {
    return callOperation(this, request, waitOptions)
  }

  /** Sends any operation and resolves when the response headers arrive. The body, such as a stream, stays open. */
  openOperation(request: OperationRequest): Promise<Exchange> {
    return openOperation(this, request)
  }
}

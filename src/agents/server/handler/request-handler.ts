// The protocol's operations on Baton's model, the same for every version and binding. It replaces the SDK's
// DefaultRequestHandler, which copies the whole task for each event.
import { randomUUID } from 'node:crypto'
import { isFinished, isWaiting, type AgentEvent, type Message, type Task } from '../../../core/protocol/model'
import type { OperationRequest, PushConfig } from '../../../core/protocol/operations'
import type { AgentDefinition } from '../../shared/agent-definition'
import { isStudent, type CallerId } from '../access/caller'
import { assertAllowedForStudent } from '../access/student-restrictions'
import { getInputModes, isPartSupported } from '../card/agent-card'
import type { ServerDependencies } from '../dependencies/server-dependencies'
import { ProtocolError } from '../errors/protocol-error'
import type { ServerBehavior } from '../faults/faults'
import { normalizeMessage } from '../tasks/normalize'
import { createTaskManager, type AcceptedTurn } from '../tasks/task-manager'
import { copyTask, createAgentMessage } from '../tasks/task-updates'
import { getPreferredLanguage } from '../http/request'
import type { CallContext } from './call-context'
import { listTaskPage } from './list-tasks'
import { createPushNotifier } from './push-notifier'
import { createTaskSubscriptions, generateTaskEvents, type EventStream } from './task-subscriptions'

export type OperationResult =
  | AgentEvent
  | { kind: 'stream'; batches: EventStream }
  | { kind: 'push-configs'; configs: PushConfig[] }

export interface RequestHandler {
  /** `request` has been validated, so it has the fields that its operation requires. Throws a `ProtocolError`. */
  handleRequest(request: OperationRequest, context: CallContext): Promise<OperationResult>
  revokeCaller(caller: CallerId): void
  stop(): Promise<void>
}

export function createRequestHandler(
  definition: AgentDefinition,
  dependencies: ServerDependencies,
  getBehavior: () => ServerBehavior,
): RequestHandler {
  const pushNotifier = createPushNotifier(dependencies)
  const subscriptions = createTaskSubscriptions()
  const taskManager = createTaskManager(definition, dependencies, (task, update) => {
    if (update.kind === 'status-update') pushNotifier.notify(task)
    subscriptions.publish(task.id, update)
  })

  /** Returns the agent's direct reply, or a turn that has not started yet. */
  async function acceptMessage(request: OperationRequest, context: CallContext): Promise<AcceptedTurn | Message> {
    const message = normalizeMessage(request.message!)
    const inputModes = getInputModes(definition)
    if (!message.parts.some((part) => isPartSupported(part, inputModes)))
      throw new ProtocolError('CONTENT_TYPE_NOT_SUPPORTED', `message.parts: this agent reads ${inputModes.join(', ')}.`)
    const reply = message.taskId ? undefined : definition.reply?.(message)
    if (reply) return createAgentMessage(reply, message.contextId ?? randomUUID())
    const { push } = request
    if (push) pushNotifier.assertUrlAllowed(push.url)
    if (push && message.taskId)
      pushNotifier.add(await taskManager.getUnfinished(message.taskId, context.caller), push, context)
    const preferredLanguage = getPreferredLanguage(context.response.req)
    const accepted = await taskManager.accept(message, { ...context, preferredLanguage })
    if (push && !message.taskId) pushNotifier.add(accepted.task, push, context)
    return accepted
  }

  /** Starts listening immediately, so that no update is lost between the snapshot and the first read. */
  function subscribeToTask(task: Task, { response }: CallContext, historyLength?: number): EventStream {
    return generateTaskEvents(createTaskEvent(task, historyLength), subscriptions.subscribe(task.id, response))
  }

  // 1.0 §3.3.4: without the capability, both a streamed send and a subscription are rejected.
  function assertStreamingSupported(): void {
    if (getBehavior().supportsStreaming) return
    throw new ProtocolError(
      'UNSUPPORTED_OPERATION',
      'This agent does not stream. Send the message, or ask for the task.',
    )
  }

  async function sendMessage(request: OperationRequest, context: CallContext): Promise<AgentEvent> {
    const { returnImmediately, historyLength } = request.configuration ?? {}
    const accepted = await acceptMessage(request, context)
    if (!('task' in accepted)) return { kind: 'message', message: accepted }
    const turnEnded = accepted.run(getBehavior().answer)
    if (!returnImmediately) await getBehavior().waitForTurnEnd(turnEnded, context.response)
    const event = createTaskEvent(accepted.task, historyLength)
    await accepted.saved
    return event
  }

  async function streamMessage(request: OperationRequest, context: CallContext): Promise<EventStream> {
    assertStreamingSupported()
    const accepted = await acceptMessage(request, context)
    if (!('task' in accepted)) return generateTaskEvents({ kind: 'message', message: accepted })
    const batches = subscribeToTask(accepted.task, context, request.configuration?.historyLength)
    void accepted.run(getBehavior().answer)
    await accepted.saved
    return getBehavior().relayEvents(batches)
  }

  async function resumeSubscription(taskId: string, context: CallContext): Promise<EventStream> {
    assertStreamingSupported()
    const task = await taskManager.getUnfinished(taskId, context.caller)
    const { state } = task.status
    // The turn may have ended during the lookup.
    if (isFinished(state) || (isWaiting(state) && !context.codec.supportsSubscribeWhileWaiting))
      return generateTaskEvents(createTaskEvent(task))
    return subscribeToTask(task, context)
  }

  async function handleRequest(request: OperationRequest, context: CallContext): Promise<OperationResult> {
    const { operation, taskId = '', configId, query = {} } = request
    const { caller } = context
    if (isStudent(caller)) assertAllowedForStudent(request)
    switch (operation) {
      case 'send':
        return sendMessage(request, context)
      case 'stream':
        return { kind: 'stream', batches: await streamMessage(request, context) }
      case 'subscribe':
        return { kind: 'stream', batches: await resumeSubscription(taskId, context) }
      case 'get':
        return createTaskEvent(await taskManager.get(taskId, caller), query.historyLength)
      case 'list':
        return listTaskPage(taskManager.store, query, caller)
      case 'cancel':
        return createTaskEvent(await taskManager.cancel(taskId, context))
      case 'push-set':
        return {
          kind: 'push-configs',
          configs: [pushNotifier.add(await taskManager.get(taskId, caller), request.push!, context)],
        }
      case 'push-get':
        return { kind: 'push-configs', configs: [pushNotifier.get(await taskManager.get(taskId, caller), configId)] }
      case 'push-list':
        return { kind: 'push-configs', configs: pushNotifier.list(await taskManager.get(taskId, caller)) }
      case 'push-delete':
        pushNotifier.remove(await taskManager.get(taskId, caller), configId!)
        return { kind: 'result', json: null }
      case 'extended-card':
        throw new ProtocolError('UNSUPPORTED_OPERATION', 'This agent has no extended card.')
    }
  }

  return { handleRequest, revokeCaller: taskManager.revokeCaller, stop: taskManager.stop }
}

const createTaskEvent = (task: Task, historyLength?: number): AgentEvent => ({
  kind: 'task',
  task: copyTask(task, historyLength),
})

// Starts and ends an agent's turns. A turn is independent of any connection: clients only subscribe to its updates.
import { isFinished, isWaiting, getPartsText, type Message } from '../../../core/protocol/model'
import { getProblemText } from '../../../core/common/problem'
import { TransientMap } from '../../../core/common/transient-map'
import type { AgentDefinition, OutboundClients, Turn } from '../../shared/agent-definition'
import { canAccessTask, canContinueTask, type CallerId } from '../access/caller'
import type { ServerDependencies } from '../dependencies/server-dependencies'
import { ProtocolError, type ErrorReason } from '../errors/protocol-error'
import type { HostedTask, StoredTask, TimestampedStatus } from '../storage/stored-task'
import { readEarlierTasks } from './earlier-tasks'
import { executeTurn } from './execute-turn'
import { openTaskStore, type TaskStore } from './task-store'
import {
  applyStatus,
  copyTask,
  createFailedStatus,
  createNextRevision,
  createStatus,
  createTask,
  type TaskUpdate,
} from './task-updates'

const CANCEL_WAITING_TIMEOUT_MS = 5000

interface RunningTurn extends StoredTask {
  controller: AbortController
  /** Resolves when the turn's last status has been saved and published. */
  ended: PromiseWithResolvers<void>
  /** True while that status is being saved. */
  isEnding: boolean
}

/** The request that starts or cancels a turn. */
interface TurnRequest {
  caller: CallerId
  outlet: OutboundClients
  preferredLanguage?: Turn['preferredLanguage']
}

export interface AcceptedTurn {
  task: HostedTask
  /** Resolves when the task would survive a process kill. A client must not receive its id earlier. */
  saved: Promise<unknown>
  /** Starts the turn, and resolves when the task is finished or waiting. */
  run(answer: AgentDefinition['answer']): Promise<void>
}

export interface TaskManager {
  store: Pick<TaskStore, 'find' | 'list'>
  /** A task that `caller` may not access gets the same error as a task that does not exist. */
  get(id: string, caller: CallerId): Promise<HostedTask>
  /** Like `get`, but throws when the task is finished or is running in another process. */
  getUnfinished(id: string, caller: CallerId): Promise<HostedTask>
  accept(message: Message, request: TurnRequest): Promise<AcceptedTurn>
  cancel(id: string, request: TurnRequest): Promise<HostedTask>
  /** Cancels the running turns of `caller`, and those of its requests that are still being accepted. */
  revokeCaller(caller: CallerId): void
  stop(): Promise<void>
}

export function createTaskManager(
  definition: AgentDefinition,
  dependencies: ServerDependencies,
  publishUpdate: (task: HostedTask, update: TaskUpdate) => void,
): TaskManager {
  const runningTurns = new TransientMap<string, RunningTurn>()
  const revokedCallers = new Set<CallerId>()
  const store = openTaskStore(definition.id, dependencies, runningTurns)

  async function getStoredTask(id: string, caller: CallerId): Promise<StoredTask> {
    const stored = await store.find(id)
    if (!stored || !canAccessTask(caller, stored.owner))
      throw new ProtocolError('TASK_NOT_FOUND', `There is no task ${id}.`)
    return stored
  }

  async function getUnfinishedTask(id: string, caller: CallerId, errorReason: ErrorReason): Promise<StoredTask> {
    const stored = await getStoredTask(id, caller)
    const { state } = stored.task.status
    if (isFinished(state))
      throw new ProtocolError(errorReason, `Task ${id} is ${state}, and a finished task cannot change.`)
    if (!isWaiting(state) && !runningTurns.has(id))
      throw new ProtocolError(
        errorReason,
        `Task ${id} is running in another process that uses the same data directory.`,
      )
    return stored
  }

  /** Saves the revision that follows a waiting task. Throws if another request, in any process, saved it first. */
  async function claimWaitingTask(next: StoredTask, errorReason: ErrorReason): Promise<void> {
    if (await store.saveIfFirst(next)) return
    throw new ProtocolError(errorReason, `Task ${next.task.id} was answered or canceled by another request.`)
  }

  /** Saves before publishing, so that no client receives a final status that a process kill could lose. */
  async function endTurn(turn: RunningTurn, status: TimestampedStatus): Promise<void> {
    turn.isEnding = true
    const next = createNextRevision(turn, status, isWaiting(status.state) ? status.message : undefined)
    await store.save(next)
    runningTurns.delete(turn.task.id)
    turn.task.history = next.task.history
    publishUpdate(turn.task, applyStatus(turn.task, status))
    turn.ended.resolve()
  }

  function interruptTurn(turn: RunningTurn, status: TimestampedStatus): Promise<void> {
    if (turn.isEnding) return turn.ended.promise
    void endTurn(turn, status)
    turn.controller.abort()
    return turn.ended.promise
  }

  async function resumeTask(id: string, message: Message, caller: CallerId): Promise<StoredTask> {
    const waiting = await getUnfinishedTask(id, caller, 'UNSUPPORTED_OPERATION')
    // The turn would read the earlier tasks of `caller`, and the student would receive its answer.
    if (!canContinueTask(caller, waiting.owner))
      throw new ProtocolError(
        'UNSUPPORTED_OPERATION',
        `Task ${id} belongs to a student, and only that student can answer it.`,
      )
    const { contextId } = waiting.task
    if (message.contextId && message.contextId !== contextId)
      throw new ProtocolError('INVALID_PARAMS', `message.contextId: task ${id} belongs to another context.`)
    if (runningTurns.has(id))
      throw new ProtocolError('UNSUPPORTED_OPERATION', `Task ${id} is still working, and is not waiting for input.`)
    const resumed = createNextRevision(waiting, createStatus('working'), { ...message, contextId })
    await claimWaitingTask(resumed, 'UNSUPPORTED_OPERATION')
    publishUpdate(resumed.task, applyStatus(resumed.task, resumed.task.status))
    return resumed
  }

  const buildTurnFields = (
    { task, memory }: StoredTask,
    { caller, outlet, preferredLanguage }: TurnRequest,
    referenceTaskIds: string[] = [],
  ): Omit<Turn, 'message' | 'text' | 'history' | 'signal'> => ({
    memory,
    taskId: task.id,
    contextId: task.contextId,
    getEarlierTasks: () => readEarlierTasks(store, { task, caller, referenceTaskIds }),
    outlet,
    preferredLanguage,
    services: dependencies.agentContext,
  })

  async function runTurn(turn: RunningTurn, request: TurnRequest, answer: AgentDefinition['answer']): Promise<void> {
    if (revokedCallers.has(turn.owner)) return interruptTurn(turn, createStatus('canceled'))
    const { task, controller } = turn
    const message = task.history.at(-1)!
    const turnInput = {
      ...buildTurnFields(turn, request, message.referenceTaskIds),
      message,
      text: getPartsText(message.parts),
      history: task.history.slice(0, -1),
      signal: controller.signal,
    }
    void executeTurn({
      stored: turn,
      preferredLanguage: request.preferredLanguage,
      redactError: request.outlet.redactError,
      getOutputs: () => answer(turnInput),
      isActive: () => !turn.isEnding,
      publishUpdate: (update) => publishUpdate(task, update),
      endTurn: (status) => void endTurn(turn, status),
    })
    await turn.ended.promise
  }

  async function cancelWaitingTask(waiting: StoredTask, request: TurnRequest): Promise<HostedTask> {
    const canceled = createNextRevision(waiting, createStatus('canceled'))
    const { task } = canceled
    await claimWaitingTask(canceled, 'TASK_NOT_CANCELABLE')
    publishUpdate(task, applyStatus(task, task.status))
    const signal = AbortSignal.timeout(CANCEL_WAITING_TIMEOUT_MS)
    await definition
      .cancelWaiting?.({ ...buildTurnFields(canceled, request), history: [...task.history], signal })
      .catch((error: unknown) => dependencies.showNotice(getProblemText(error)))
    return task
  }

  async function cancelTask(id: string, request: TurnRequest): Promise<HostedTask> {
    const stored = await getUnfinishedTask(id, request.caller, 'TASK_NOT_CANCELABLE')
    const turn = runningTurns.get(id)
    if (!turn) return cancelWaitingTask(stored, request)
    await interruptTurn(turn, createStatus('canceled'))
    // A turn that was already ending has left the task finished or waiting.
    return turn.task.status.state === 'canceled' ? turn.task : cancelTask(id, request)
  }

  return {
    store,
    get: async (id, caller) => (await getStoredTask(id, caller)).task,
    getUnfinished: async (id, caller) => (await getUnfinishedTask(id, caller, 'UNSUPPORTED_OPERATION')).task,
    async accept(message, request) {
      const { caller } = request
      const stored = message.taskId ? await resumeTask(message.taskId, message, caller) : createTask(message, caller)
      const saved = message.taskId ? Promise.resolve() : store.save(stored)
      const turn = createRunningTurn(stored)
      runningTurns.set(turn.task.id, turn)
      return { task: turn.task, saved, run: (answer) => runTurn(turn, request, answer) }
    },
    cancel: cancelTask,
    revokeCaller(caller) {
      revokedCallers.add(caller)
      for (const turn of runningTurns.values())
        if (turn.owner === caller) void interruptTurn(turn, createStatus('canceled'))
    },
    async stop() {
      const cause = { en: 'The agent was stopped while this task was running.', zh: '任务运行期间，智能体被停止了。' }
      const turns = [...runningTurns.values()]
      await Promise.all(turns.map((turn) => interruptTurn(turn, createFailedStatus(turn.task, cause))))
      await store.close()
    },
  }
}

/** The turn modifies a copy of the task, because the store holds `stored`. */
function createRunningTurn({ task, memory, owner, revision }: StoredTask): RunningTurn {
  const controller = new AbortController()
  return { task: copyTask(task), memory, owner, revision, controller, ended: Promise.withResolvers(), isEnding: false }
}

// Delivers the updates of a task to the streams that have subscribed to it.
import type { AgentEvent } from '../../../core/protocol/model'
import { BatchQueue } from '../../shared/system/batch-queue'
import { isTurnEnded } from '../storage/stored-task'
import type { TaskUpdate } from '../tasks/task-updates'
import type { CallResponse } from './call-context'

/** Each item has the events of one event loop iteration, which share one write to the client. */
export type EventStream = AsyncGenerator<AgentEvent[], void, undefined>

export interface TaskSubscriptions {
  publish(taskId: string, update: TaskUpdate): void
  /** Queues the updates of `taskId` from now on, until its turn ends or `response` closes. */
  subscribe(taskId: string, response: CallResponse): BatchQueue<TaskUpdate>
}

export function createTaskSubscriptions(): TaskSubscriptions {
  const queuesByTaskId = new Map<string, Set<BatchQueue<TaskUpdate>>>()

  function unsubscribe(taskId: string, queue: BatchQueue<TaskUpdate>): void {
    queue.close()
    const queues = queuesByTaskId.get(taskId)
    queues?.delete(queue)
    if (queues?.size === 0) queuesByTaskId.delete(taskId)
  }

  return {
    publish(taskId, update) {
      const queues = queuesByTaskId.get(taskId)
      if (!queues) return
      for (const queue of queues) {
        queue.push(update)
        if (update.kind === 'status-update' && isTurnEnded(update.status.state)) unsubscribe(taskId, queue)
      }
    },
    subscribe(taskId, response) {
      const queue = new BatchQueue<TaskUpdate>()
      const queues = queuesByTaskId.get(taskId) ?? new Set()
      queuesByTaskId.set(taskId, queues.add(queue))
      response.once('close', () => unsubscribe(taskId, queue))
      return queue
    },
  }
}

export async function* generateTaskEvents(firstEvent: AgentEvent, updates?: BatchQueue<TaskUpdate>): EventStream {
  yield [firstEvent]
  if (updates) yield* updates.readBatches()
}

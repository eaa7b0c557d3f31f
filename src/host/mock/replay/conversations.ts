// The tasks and contexts that a mock has started. Each has its own ids, so concurrent conversations are independent.
import { LRUCache } from 'lru-cache'
import type { MockSpeed } from '../../../core/trace/mock-speed'
import type { MessageRequest } from '../recording/message-request'
import type { TurnLookup } from '../recording/turn-index'
import { getTurnPosition, type Turn } from '../recording/turns'
import { Playback } from './playback'
import { getRecordedIds, isMessageReply } from './recorded-task'
import { createSlot, type SlotValues } from './template'

const MAX_STORED_TASKS = 10_000

export interface Conversations {
  /** Returns the playback of the task's last turn. */
  findTask(taskId: string | undefined): Playback | undefined
  /** Newest first. */
  listTasks(contextId: string): Playback[]
  /** Returns undefined if no turn matches `request`. */
  startTurn(request: MessageRequest, speed: MockSpeed): Playback | undefined
}

/** Maps the ids of the recorded request to those of the received one, so that the response echoes the latter. */
function bindRequestIds(values: SlotValues, turn: Turn, { call, message }: MessageRequest, contextId?: string): void {
  const recordedMessage = turn.request.message
  function bindId(kind: 'task' | 'context' | 'message', recordedId?: string, id?: string): void {
    if (recordedId && id) values.set(createSlot(kind, recordedId).key, id)
  }
  bindId('message', recordedMessage.messageId, message.messageId)
  bindId('task', turn.request.call.taskId, call.taskId)
  bindId('context', recordedMessage.contextId ?? getRecordedIds(turn).contextId, contextId)
  recordedMessage.referenceTaskIds?.forEach((id, index) => bindId('task', id, message.referenceTaskIds?.[index]))
}

export function createConversations(findTurn: TurnLookup): Conversations {
  const playbackByTaskId = new LRUCache<string, Playback>({ max: MAX_STORED_TASKS })
  const playbackByContextId = new LRUCache<string, Playback>({ max: MAX_STORED_TASKS })

  return {
    findTask: (taskId = '') => playbackByTaskId.peek(taskId),
    listTasks: (contextId) => [...playbackByTaskId.values()].filter((task) => task.contextId === contextId),
    startTurn(request, speed) {
      const task = playbackByTaskId.peek(request.call.taskId ?? '')
      const contextId = task?.contextId ?? request.message.contextId
      const context = playbackByContextId.peek(contextId ?? '')
      const position = getTurnPosition(request, task?.turn, context?.turn)
      const turn = task?.isCanceled ? undefined : findTurn(request, position)
      if (!turn) return undefined
      // A turn outside the recorded order may have been played in this context already, so it needs new ids.
      const previous = task ?? (turn.contextKey === position.contextKey ? context : undefined)
      const sharesIds = previous && (task || getRecordedIds(previous.turn).contextId === turn.request.message.contextId)
      const values: SlotValues = sharesIds ? previous.values : new Map()
      bindRequestIds(values, turn, request, contextId)
      const playback = new Playback(turn, values, speed)
      if (turn.exchange.error && turn.events.length === 0) return playback
      task?.continueWith(playback)
      playbackByContextId.set(playback.contextId, playback)
      if (!isMessageReply(turn)) playbackByTaskId.set(playback.taskId, playback)
      return playback
    },
  }
}

// Follows the tasks of a conversation again after a reload or a restart has interrupted them. It sends no message.
import type { TaskHistory } from '../../../core/trace/task-history'
import type { Trace } from '../../../core/trace/trace'
import { showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { subscribeToActiveView } from '../workspace/active-view'
import { callInConversation } from './conversation-actions'
import { getConversationAgentId, useConversationStore } from './conversation-store'
import { getConversationTasks, isTaskInProgress } from './conversation-tasks'
import { isFollowedHere, trackFollowing, wasBeingFollowed } from './followed-traces'

function listInterruptedTasks(trace: Trace, agentId: string): TaskHistory[] {
  const taskHistories = getConversationTasks(trace, agentId).filter(isTaskInProgress)
  if (trace.header.id === useConversationStore.getState().lastCalledTraceId) return taskHistories
  // Opening any other trace contacts nobody. A task with an open exchange may be followed by another window.
  return wasBeingFollowed(trace) ? taskHistories.filter(({ exchanges }) => exchanges.every(({ end }) => end)) : []
}

function resumeConversation(trace: Trace): void {
  const entry = useHostStore.getState().agents.find(({ id }) => id === getConversationAgentId(trace))
  if (!entry || isFollowedHere(trace)) return
  const taskHistories = listInterruptedTasks(trace, entry.id)
  if (taskHistories.length === 0) return
  const following = callInConversation(entry, (client) =>
    Promise.all(taskHistories.map((taskHistory) => client.followTask(taskHistory))),
  )
  trackFollowing(trace, following).catch(showErrorToast)
}

/** Call it after `watchActiveConversation`, which makes the active trace its agent's conversation. */
export function watchInterruptedTasks(): void {
  subscribeToActiveView(({ trace }, previous) => {
    if (trace && trace !== previous.trace) resumeConversation(trace)
  })
}

// Records which conversations have a task that a window is following. The record outlives a window that is closed.
import type { Trace } from '../../../core/trace/trace'
import { clearDraft, getDraft, setDraft, type DraftKey } from '../drafts/draft-store'
import { getConversationAgentId } from './conversation-store'
import { getConversationTasks, isTaskInProgress } from './conversation-tasks'

const pendingCounts = new WeakMap<Trace, number>()

const getFollowedKey = (trace: Trace): DraftKey => ['trace', trace.header.id, 'is-followed']

const getPendingCount = (trace: Trace): number => pendingCounts.get(trace) ?? 0

export const isFollowedHere = (trace: Trace): boolean => getPendingCount(trace) > 0

/** True if any window began to follow a task of `trace`, and has not seen it finish or wait. */
export const wasBeingFollowed = (trace: Trace): boolean => getDraft(getFollowedKey(trace)) === true

/** `following` settles when this window stops following a task of `trace`. */
export async function trackFollowing(trace: Trace, following: Promise<unknown>): Promise<void> {
  pendingCounts.set(trace, getPendingCount(trace) + 1)
  setDraft(getFollowedKey(trace), true)
  try {
    await following
  } finally {
    pendingCounts.set(trace, getPendingCount(trace) - 1)
    const taskHistories = getConversationTasks(trace, getConversationAgentId(trace) ?? '')
    if (!taskHistories.some(isTaskInProgress)) clearDraft(getFollowedKey(trace))
  }
}

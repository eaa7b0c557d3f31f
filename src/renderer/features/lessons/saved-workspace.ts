// The user's conversations and view, which a lesson replaces and restores when it ends.
import { emptyDraft } from '../../components/parts/composer'
import { useHostStore } from '../../host-client/host'
import { callInConversation } from '../../state/conversations/conversation-actions'
import {
  getConversation,
  getConversationAgentId,
  openConversation,
  updateConversation,
  type Conversation,
} from '../../state/conversations/conversation-store'
import { getConversationTasks, isTaskInProgress } from '../../state/conversations/conversation-tasks'
import { clearDraft, getDraft, setDraft, type DraftKey } from '../../state/drafts/draft-store'
import { getActiveView, setSelection } from '../../state/workspace/active-view'
import { showAgentTab, useWorkspaceStore } from '../../state/workspace/workspace-store'
import { getHostSnapshot } from './host-state-snapshot'
import type { SavedView } from './lesson-session'

/** A draft survives a reload and a closed window. The flow id separates the lessons of different Baton processes. */
const getSavedConversationKey = (agentId: string): DraftKey => [
  'agent',
  agentId,
  'conversation-before-lesson',
  getHostSnapshot()?.flowId ?? '',
]

const getSavedConversation = (agentId: string): Conversation | undefined => getDraft(getSavedConversationKey(agentId))

/** Replaces the user's conversation with an empty one, unless this lesson already has. */
export function replaceUserConversation(agentId: string): void {
  if (getSavedConversation(agentId)) return
  const { trace: _trace, ...conversation } = getConversation(agentId)
  setDraft(getSavedConversationKey(agentId), conversation)
  updateConversation(agentId, { trace: undefined, draft: emptyDraft })
}

/** Requests the cancellation of the conversation's unfinished tasks, and does not wait for the result. */
export async function cancelConversationTasks(agentId: string): Promise<void> {
  const entry = useHostStore.getState().agents.find(({ id }) => id === agentId)
  const taskHistories = getConversationTasks(getConversation(agentId).trace, agentId).filter(isTaskInProgress)
  if (!entry || taskHistories.length === 0) return
  // A failed request is recorded in the conversation's trace, and must not prevent the lesson from continuing.
  await callInConversation(entry, async (client) => {
    void Promise.allSettled(taskHistories.map((taskHistory) => client.cancelFollowedTask(taskHistory)))
  }).catch(() => {})
}

export async function restoreUserConversations(): Promise<void> {
  for (const { id } of useHostStore.getState().agents) {
    const conversation = getSavedConversation(id)
    if (!conversation) continue
    await cancelConversationTasks(id)
    updateConversation(id, { ...conversation, trace: undefined })
    clearDraft(getSavedConversationKey(id))
  }
}

export function getSavedView(): SavedView {
  const { trace, selection, tab, contentFormat } = getActiveView().getState()
  const { agentTab } = useWorkspaceStore.getState()
  const agentId = selection?.kind === 'agent' ? selection.id : getConversationAgentId(trace)
  const selectedTab = agentTab?.agentId === agentId ? agentTab?.tab : undefined
  return { options: { tab, contentFormat }, agentTab: agentId ? { agentId, tab: selectedTab ?? 'card' } : undefined }
}

export function restoreView({ options, agentTab }: SavedView): void {
  getActiveView().setOptions(options)
  if (!agentTab) return
  if (agentTab.tab === 'conversation') return openConversation(agentTab.agentId)
  showAgentTab(agentTab.agentId, agentTab.tab)
  setSelection({ kind: 'agent', id: agentTab.agentId })
}

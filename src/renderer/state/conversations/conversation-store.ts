// The open conversation of each agent. Its messages are stored only in its trace, and the rest is in drafts.
import { create } from 'zustand'
import type { Trace } from '../../../core/trace/trace'
import { showPanel } from '../workspace/panel-layout'
import type { ComposerDraft } from '../../components/parts/composer-draft'
import { getDraft, setDraft, useDraft, type DraftKey } from '../drafts/draft-store'
import { getMessageDraft, setMessageDraft } from '../drafts/message-draft'
import { getSingleSelection } from '../trace-view/trace-view-store'
import { setSelection, showTrace, getActiveTrace, subscribeToActiveView } from '../workspace/active-view'
import { showAgentTab } from '../workspace/workspace-store'
import { retainSelectedTraces } from '../../host-client/retain-traces'

export interface SendSettings {
  mode: 'auto' | 'send' | 'stream'
  push: boolean
  /** Asks the agent to respond as soon as it has a task, and does not follow that task. */
  returnImmediately?: boolean
  /** The extension URIs to request, in addition to those saved with the connection. */
  extensions: string[]
}

export interface Conversation {
  trace?: Trace
  /** The conversation that any window opened last. It is set without `trace` until this window has loaded it. */
  traceId?: string
  draft: ComposerDraft
  sendSettings: SendSettings
}

const defaultSendSettings: SendSettings = { mode: 'auto', push: false, extensions: [] }

interface ConversationsState {
  tracesByAgentId: Record<string, Trace | undefined>
  /** The id of the trace in which this window last called an agent. Its tasks are followed again after a reload. */
  lastCalledTraceId?: string
}

export const useConversationStore = create<ConversationsState>(() => ({ tracesByAgentId: {} }))

export const getConversationDraftKey = (agentId: string): DraftKey => ['agent', agentId, 'message']
const getTraceIdKey = (agentId: string): DraftKey => ['agent', agentId, 'conversation']
const getSendSettingsKey = (agentId: string): DraftKey => ['agent', agentId, 'send-settings']

export const getConversation = (agentId: string): Conversation => ({
  trace: useConversationStore.getState().tracesByAgentId[agentId],
  traceId: getDraft(getTraceIdKey(agentId)),
  draft: getMessageDraft(getConversationDraftKey(agentId)),
  sendSettings: getDraft(getSendSettingsKey(agentId)) ?? defaultSendSettings,
})

/** Omits the draft, so that a keystroke renders only the composer. */
export function useConversation(agentId: string): Omit<Conversation, 'draft'> {
  const trace = useConversationStore(({ tracesByAgentId }) => tracesByAgentId[agentId])
  const [traceId] = useDraft<string | undefined>(getTraceIdKey(agentId), undefined)
  const [sendSettings] = useDraft(getSendSettingsKey(agentId), defaultSendSettings)
  return { trace, traceId, sendSettings }
}

/** A `change` with `trace: undefined` and no `traceId` leaves the agent without a conversation. */
export function updateConversation(agentId: string, change: Partial<Conversation>): void {
  const { trace, traceId, draft, sendSettings } = change
  if (draft) setMessageDraft(getConversationDraftKey(agentId), draft)
  if (sendSettings) setDraft(getSendSettingsKey(agentId), sendSettings)
  if (!('trace' in change)) return
  useConversationStore.setState(({ tracesByAgentId }) => ({
    tracesByAgentId: { ...tracesByAgentId, [agentId]: trace },
  }))
  setDraft(getTraceIdKey(agentId), trace?.header.id ?? traceId)
}

export function retainConversationTraces(): void {
  retainSelectedTraces(useConversationStore, ({ tracesByAgentId }) => Object.values(tracesByAgentId))
}

/** Returns undefined unless `trace` is a conversation with at least one exchange. */
export const getConversationAgentId = (trace: Trace | undefined): string | undefined =>
  trace?.header.kind === 'conversation' ? trace.exchanges[0]?.request.to : undefined

export function openConversation(agentId: string, draft?: string): void {
  const conversation = getConversation(agentId)
  if (draft !== undefined) updateConversation(agentId, { draft: { ...conversation.draft, text: draft } })
  if (conversation.trace) showTrace(conversation.trace)
  showAgentTab(agentId, 'conversation')
  setSelection({ kind: 'agent', id: agentId })
  showPanel('inspector')
}

export function resetConversation(agentId: string): void {
  if (getActiveTrace() === getConversation(agentId).trace) showTrace(undefined)
  updateConversation(agentId, { trace: undefined })
}

export function removeConversationByTrace(traceId: string): void {
  for (const [agentId, trace] of Object.entries(useConversationStore.getState().tracesByAgentId))
    if (trace?.header.id === traceId) resetConversation(agentId)
}

/** Opens the conversation of a trace that becomes active, as from the history. It does not fetch the agent's card. */
export function watchActiveConversation(): void {
  subscribeToActiveView((viewState, previous) => {
    const { trace } = viewState
    const agentId = getConversationAgentId(trace)
    if (!agentId) return
    if (trace !== previous.trace) {
      updateConversation(agentId, { trace })
      openConversation(agentId)
    } else if (getSingleSelection(previous) && !getSingleSelection(viewState)) {
      showAgentTab(agentId, 'conversation')
    }
  })
}

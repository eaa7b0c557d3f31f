import { List, MessageSquare, SquarePen } from 'lucide-react'
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { readCard, type Card } from '../../../core/protocol/card/card'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { isAgentStopped, NotRunningNotice } from '../../widgets/agent/agent-stopped-notice'
import { Button, EmptyState, IconButton, Notice, usePartyName } from '../../components'
import { Composer } from '../../components/parts/composer'
import type { MessageContent } from '../../components/parts/composer-draft'
import { shortenId } from '../../components/short-id'
import { useLanguage } from '../../i18n/i18n'
import { showTrace } from '../../state/workspace/active-view'
import { listAgentTasks, sendConversationMessage } from '../../state/conversations/conversation-actions'
import './conversation.css'
import {
  getConversationDraftKey,
  resetConversation,
  useConversation,
} from '../../state/conversations/conversation-store'
import { cancelDiscovery, useIsDiscovering } from '../../state/conversations/pending-discovery'
import { PendingRequest } from '../../widgets/agent/pending-request'
import { ExamplePrompts } from '../../widgets/agent/skill-examples'
import { isTaskInProgress, getNextMessageIds, getConversationTasks } from '../../state/conversations/conversation-tasks'
import { ConversationMenu } from './conversation-menu'
import { SendOptions } from './send-options'
import { useConversationText } from './messages'
import { Transcript } from './transcript'
import { useStoredConversation } from './use-stored-conversation'
import { useHostStore } from '../../host-client/host'
import { useMessageDraft } from '../../state/drafts/message-draft'
import { useWorkspaceStore } from '../../state/workspace/workspace-store'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'

function ConversationFooter({ entry, card, onSent }: { entry: AgentEntry; card?: Card; onSent(): void }): ReactNode {
  const t = useConversationText()
  const name = usePartyName()(entry.id)
  const { trace, traceId } = useConversation(entry.id)
  const draftState = useMessageDraft(getConversationDraftKey(entry.id))
  const isConnected = useHostStore((host) => host.connected)
  // The ids of the next message come from the stored conversation.
  const isLoading = !trace && traceId !== undefined
  // A send that is waiting for the card outlives this component, and its text is still in the draft.
  const isDiscovering = useIsDiscovering(entry.id)
  useTraceViewStore((viewState) => viewState.length)
  const [declinedTaskId, setDeclinedTaskId] = useState<string>()
  const taskHistories = getConversationTasks(trace, entry.id)
  const waitingTaskId = getNextMessageIds(taskHistories, true).taskId
  const ids = getNextMessageIds(taskHistories, declinedTaskId !== waitingTaskId)
  const linkedTaskId = ids.taskId ?? ids.referenceTaskIds?.[0]
  const isBusy = taskHistories.some(
    (taskHistory) => isTaskInProgress(taskHistory) && taskHistory.exchanges.some(({ end }) => !end),
  )
  const canSend = !isBusy && !isLoading && !isDiscovering && isConnected && !isAgentStopped(entry)
  const handleSend = (message: MessageContent): Promise<void> =>
    sendConversationMessage(entry, { ...ids, ...message }).then(onSent)

  const footerRef = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const focusComposer = (): void => footerRef.current?.querySelector('textarea')?.focus()
    // Moving the focus away from a tab would interrupt arrow-key navigation in the tab list.
    if (document.activeElement?.role !== 'tab') focusComposer()
    return useWorkspaceStore.subscribe(({ agentTab }, previous) => {
      const isSameTabRequested = agentTab !== previous.agentTab && agentTab?.tab === previous.agentTab?.tab
      if (isSameTabRequested) focusComposer()
    })
  }, [])

  return (
    <div className="stack conversation-footer" ref={footerRef}>
      {isAgentStopped(entry) && <NotRunningNotice entry={entry} />}
      {linkedTaskId && !isBusy && (
        <p className="muted">
          {t(ids.taskId ? 'replyHint' : 'followUpHint', { id: shortenId(linkedTaskId) })}{' '}
          {waitingTaskId && (
            <button type="button" className="inspector-link" onClick={() => setDeclinedTaskId(ids.taskId)}>
              {t(ids.taskId ? 'newTaskInstead' : 'answerInstead')}
            </button>
          )}
        </p>
      )}
      <Composer
        onSend={handleSend}
        disabled={!canSend}
        placeholder={ids.taskId ? t('answerPlaceholder') : t('placeholder', { name })}
        draftState={draftState}
      >
        <IconButton size="small" icon={List} label={t('list')} onClick={() => listAgentTasks(entry)} />
        <IconButton
          size="small"
          icon={SquarePen}
          label={t('newConversation')}
          disabled={!trace}
          onClick={() => resetConversation(entry.id)}
        />
        <ConversationMenu entry={entry} ids={ids} canSend={canSend} />
        <span className="grow" />
        <SendOptions agentId={entry.id} card={card} />
      </Composer>
    </div>
  )
}

/** `entry` is undefined when the agent has been removed, and the conversation is then read-only. */
export function ConversationView({ agentId, entry }: { agentId: string; entry?: AgentEntry }): ReactNode {
  const t = useConversationText()
  const name = usePartyName()(agentId)
  const { trace } = useConversation(agentId)
  const isLoading = useStoredConversation(agentId)
  const isActiveTrace = useTraceViewStore((viewState) => viewState.trace === trace)
  const language = useLanguage()
  const json = (language === 'zh' && entry?.chineseCard) || entry?.card
  const card = useMemo(() => json && readCard(json).card, [json])
  const isDiscovering = useIsDiscovering(agentId)
  const transcriptRef = useRef<HTMLDivElement>(null)
  return (
    <>
      <div className="transcript" ref={transcriptRef} role="group" aria-label={t('transcript', { name })} tabIndex={0}>
        <div className="stack inspector-padding">
          {!trace && !isLoading && (
            <>
              <EmptyState icon={MessageSquare} title={t('empty', { name })}>
                {t('emptyHint')}
              </EmptyState>
              <div className="card-item">
                <ExamplePrompts agentId={agentId} examples={card?.skills.flatMap((skill) => skill.examples) ?? []} />
              </div>
            </>
          )}
          {trace && !isActiveTrace && (
            <EmptyState
              icon={MessageSquare}
              title={t('otherTraceActive')}
              action={<Button onClick={() => showTrace(trace)}>{t('showConversation')}</Button>}
            />
          )}
          {trace && isActiveTrace && <Transcript key={trace.header.id} trace={trace} agentId={agentId} entry={entry} />}
          {isDiscovering && (
            <PendingRequest onCancel={() => cancelDiscovery(agentId)}>{t('readingCard')}</PendingRequest>
          )}
          {!entry && <Notice>{t('agentMissing')}</Notice>}
        </div>
      </div>
      {entry && (
        <ConversationFooter entry={entry} card={card} onSent={() => transcriptRef.current?.scrollTo({ top: 0 })} />
      )}
    </>
  )
}

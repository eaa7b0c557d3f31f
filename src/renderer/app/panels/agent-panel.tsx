import { Bot, Ellipsis, Link2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { ConversationView } from '../../features/conversation/conversation-view'
import { openConversation, useConversation } from '../../state/conversations/conversation-store'
import { Badge, Button, EmptyState, IconButton, Menu, Tabs, usePartyName } from '../../components'
import { useHostStore } from '../../host-client/host'
import { getAgentMenuItems } from '../../features/agent-list/agent-menu'
import { useAgentListText } from '../../features/agent-list/messages'
import { CardView } from '../../features/agent-card/card-view'
import { CheckView } from '../../features/agent-check/check-view'
import { MockSwitch } from '../../features/mock/mock-switch'
import { CodeErrorNotice } from '../../features/program-agent/code-error-notice'
import { FaultSwitches } from '../../widgets/faults/fault-switches'
import { isAgentStopped, NotRunningNotice } from '../../widgets/agent/agent-stopped-notice'
import { useInspectorText } from './messages'
import { openConnectDialog } from '../../state/workspace/dialogs'
import { type AgentTab, showAgentTab, useWorkspaceStore } from '../../state/workspace/workspace-store'

function AgentTabs({ entry }: { entry: AgentEntry }): ReactNode {
  const t = useInspectorText()
  const { id: agentId, kind, faults } = entry
  const storedTab = useWorkspaceStore(({ agentTab }) => (agentTab?.agentId === agentId ? agentTab.tab : 'card'))
  const supportsFaults = kind !== 'remote' || !!entry.mock?.url
  const selectedTab = storedTab === 'faults' && !supportsFaults ? 'card' : storedTab
  const notRunningNotice = isAgentStopped(entry) && (
    <div className="inspector-padding">
      <NotRunningNotice entry={entry} />
    </div>
  )
  const selectTab = (tab: AgentTab): void =>
    tab === 'conversation' ? openConversation(agentId) : showAgentTab(agentId, tab)
  const faultsLabel = (
    <>
      {t('faults')} {faults.length > 0 && <Badge tone="warning">{faults.length}</Badge>}
    </>
  )
  return (
    <Tabs<AgentTab>
      label={t('agentViews')}
      value={selectedTab}
      onValue={selectTab}
      tabs={[
        {
          value: 'card',
          label: t('card'),
          // Serving gRPC adds interfaces to the card, so the key makes the view read it again.
          content: notRunningNotice || (
            <CardView key={String(entry.servesGrpc)} entry={entry} onCheck={() => selectTab('check')} />
          ),
        },
        {
          value: 'conversation',
          label: t('conversation'),
          content: <ConversationView agentId={agentId} entry={entry} />,
        },
        { value: 'check', label: t('check'), content: notRunningNotice || <CheckView entry={entry} /> },
        ...(supportsFaults
          ? [{ value: 'faults' as const, label: faultsLabel, content: <FaultSwitches agent={entry} /> }]
          : []),
      ]}
    />
  )
}

export function AgentPanel({ id }: { id: string }): ReactNode {
  const t = useInspectorText()
  const agentListText = useAgentListText()
  const name = usePartyName()(id)
  const entry = useHostStore(({ agents }) => agents.find((agent) => agent.id === id))
  const { trace } = useConversation(id)
  // An agent that has never started has port 0.
  const address = URL.parse(entry?.mock?.url ?? entry?.url ?? '')
  const connectButton = (
    <Button icon={Link2} onClick={() => openConnectDialog()}>
      {t('connect')}
    </Button>
  )
  return (
    <>
      <div className="panel-bar agent-bar">
        <Bot />
        <h2 className="truncate">{name}</h2>
        <code className="muted truncate grow">{address?.port !== '0' && address?.host}</code>
        {entry && (
          <Menu
            trigger={<IconButton size="small" icon={Ellipsis} label={t('agentActions', { name })} />}
            items={getAgentMenuItems(entry, agentListText)}
          />
        )}
      </div>
      {entry && <MockSwitch entry={entry} />}
      {entry && <CodeErrorNotice entry={entry} />}
      {entry && <AgentTabs entry={entry} />}
      {!entry && trace && <ConversationView agentId={id} />}
      {!entry && !trace && (
        <EmptyState title={t('agentMissing')} action={connectButton}>
          {t('agentMissingHint')}
        </EmptyState>
      )}
    </>
  )
}

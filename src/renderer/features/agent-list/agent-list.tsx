import { Bot, Link2, Plus, Radio, Zap } from 'lucide-react'
import type { DragEvent, ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { isObject } from '../../../core/common/json'
import { Badge, Button, IconButton, ListHeading, ListRow, type Tone } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useCommands } from '../../state/workspace/commands'
import { useLocalize } from '../../i18n/i18n'
import { getAgentMenuItems } from './agent-menu'
import { inspectAgent } from '../../state/workspace/inspect-agent'
import { useAgentListText } from './messages'
import { openConnectDialog, openCustomAgentDialog } from '../../state/workspace/dialogs'
import { useActiveViewStore } from '../../state/workspace/active-view'
import { MockBadge } from '../../widgets/mock/mock-badge'
import './agent-list.css'

const statusTones: Record<AgentEntry['status'] | 'answered' | 'error' | 'unapproved', Tone> = {
  unapproved: 'warning',
  answered: 'success',
  running: 'success',
  stopped: 'neutral',
  failed: 'danger',
  error: 'danger',
  unknown: 'neutral',
}

function AgentDetail({ agent }: { agent: AgentEntry }): ReactNode {
  const t = useAgentListText()
  const localize = useLocalize()
  const { kind, card, faults } = agent
  const url = URL.canParse(agent.url) ? new URL(agent.url) : undefined
  const isRemote = kind === 'remote'
  const { problem, ...state } = useHostStore(({ health }) => (isRemote ? health[agent.id] : undefined)) ?? agent
  const status = agent.pendingPermissions ? 'unapproved' : state.status
  // An agent file with an error keeps listening.
  const health = status === 'running' && problem ? 'error' : status
  return (
    <>
      <span
        className="agent-health"
        data-tone={statusTones[health]}
        data-status={health}
        title={problem && localize(problem)}
      >
        {t(health)}
      </span>
      {isRemote && (
        <span className="agent-host" title={agent.url}>
          <span className="truncate">{url?.hostname ?? agent.url}</span>
          {url?.port && <span>:{url.port}</span>}
        </span>
      )}
      {!isRemote && status === 'running' && (
        <span>
          <span className="sr-only">{t('port')} </span>:{url?.port}
        </span>
      )}
      {isObject(card?.capabilities) && card.capabilities.streaming === true && (
        <span className="agent-streams" title={t('streamsHint')}>
          <Radio />
          {t('streams')}
        </span>
      )}
      {agent.mock?.url && <MockBadge kind="enabled" />}
      {faults.length > 0 && (
        <Badge tone="warning" icon={Zap} title={faults.join(', ')}>
          {t('faults', { count: faults.length })}
        </Badge>
      )}
    </>
  )
}

function AgentRow({ agent }: { agent: AgentEntry }): ReactNode {
  const t = useAgentListText()
  const localize = useLocalize()
  const isSelected = useActiveViewStore(({ selection }) => selection?.kind === 'agent' && selection.id === agent.id)
  function startDrag({ dataTransfer }: DragEvent): void {
    dataTransfer.setData('application/x-baton-agent', agent.id)
    dataTransfer.effectAllowed = 'copyMove'
  }
  return (
    <ListRow
      data-agent-id={agent.id}
      title={localize(agent.name)}
      detail={<AgentDetail agent={agent} />}
      menu={getAgentMenuItems(agent, t)}
      current={isSelected}
      draggable
      onDragStart={startDrag}
      onClick={() => inspectAgent(agent.id)}
    />
  )
}

export function AgentList(): ReactNode {
  const t = useAgentListText()
  const localize = useLocalize()
  const agents = useHostStore((host) => host.agents)
  const group = t('agents')
  useCommands([
    { id: 'agents.connect', title: t('connect'), group, icon: Link2, run: openConnectDialog },
    { id: 'agents.new', title: t('newAgent'), group, icon: Plus, run: openCustomAgentDialog },
    ...agents.map(({ id, name }) => ({
      id: `agents.show.${id}`,
      title: t('show', { name: localize(name) }),
      group,
      icon: Bot,
      run: () => inspectAgent(id),
    })),
  ])
  return (
    <section className="agent-list">
      <ListHeading title={group}>
        <IconButton size="small" icon={Plus} label={t('newAgent')} onClick={() => openCustomAgentDialog()} />
      </ListHeading>
      <ul className="list" aria-label={group}>
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} />
        ))}
      </ul>
      <Button icon={Link2} onClick={() => openConnectDialog()}>
        {t('connect')}
      </Button>
    </section>
  )
}

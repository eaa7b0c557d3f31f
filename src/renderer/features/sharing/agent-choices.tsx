import type { ReactNode } from 'react'
import { useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { useSharingText } from './messages'

interface AgentChoicesProps {
  agentIds: string[]
  onChange(agentIds: string[]): void
}

/** A checkbox for each hosted agent. */
export function AgentChoices({ agentIds, onChange }: AgentChoicesProps): ReactNode {
  const t = useSharingText()
  const localize = useLocalize()
  const hostedAgents = useHostStore((host) => host.agents).filter(({ kind }) => kind !== 'remote')
  function toggleAgent(toggledId: string, isChecked: boolean): void {
    const hostedIds = hostedAgents.map(({ id }) => id)
    onChange(hostedIds.filter((id) => (id === toggledId ? isChecked : agentIds.includes(id))))
  }
  return (
    <div className="sharing-agents" role="group" aria-label={t('agents')}>
      {hostedAgents.map(({ id, name, status }) => (
        <label key={id} className="row">
          <input
            type="checkbox"
            checked={agentIds.includes(id)}
            onChange={({ target }) => toggleAgent(id, target.checked)}
          />
          <span className="truncate">{localize(name)}</span>
          {status !== 'running' && <span className="field-hint">{t('stopped')}</span>}
        </label>
      ))}
    </div>
  )
}

import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { faults, LESSON_TOKEN, type Fault } from '../../../core/protocol/faults'
import { Switch, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import { useFaultText } from './messages'

interface FaultSwitchListProps {
  enabledFaults: Fault[]
  onChange(faults: Fault[]): Promise<unknown>
}

export function FaultSwitchList({ enabledFaults, onChange }: FaultSwitchListProps): ReactNode {
  const t = useFaultText()
  function toggleFault(fault: Fault, checked: boolean): void {
    const otherFaults = enabledFaults.filter((other) => other !== fault)
    onChange(checked ? [...otherFaults, fault] : otherFaults).catch(showErrorToast)
  }
  return faults.map((fault) => (
    <Switch
      key={fault}
      label={t(fault)}
      hint={t(`${fault}-hint`, { token: LESSON_TOKEN })}
      checked={enabledFaults.includes(fault)}
      onValue={(checked) => toggleFault(fault, checked)}
    />
  ))
}

export function FaultSwitches({ agent }: { agent: AgentEntry }): ReactNode {
  const t = useFaultText()
  return (
    <div className="stack inspector-padding">
      <p className="muted">{t('about')}</p>
      <FaultSwitchList
        enabledFaults={agent.faults}
        onChange={(changedFaults) => callHost('agents.setFaults', { id: agent.id, faults: changedFaults })}
      />
    </div>
  )
}

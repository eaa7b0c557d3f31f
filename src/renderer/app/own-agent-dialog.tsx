// The form of an agent that the user creates: with no code, from an agent file, or from a command.
import { useState, type ReactNode } from 'react'
import { CustomAgentDialog } from '../features/agent-connection/custom-agent-dialog'
import { openAgentProjectDialog } from '../features/agent-project/use-agent-project-command'
import { AgentKindPicker, type NewAgentKind } from '../features/program-agent/agent-kind-picker'
import { ProgramAgentDialog } from '../features/program-agent/program-agent-dialog'
import { RemovedAgentDialog } from '../features/program-agent/removed-agent-dialog'
import { SettingsDialog } from '../features/settings/settings-dialog'
import { useHostStore } from '../host-client/host'

/** An undefined `agentId` creates an agent. */
export function OwnAgentDialog({ agentId }: { agentId?: string }): ReactNode {
  const entry = useHostStore(({ agents }) => agents.find(({ id }) => id === agentId))
  const [kind, setKind] = useState<NewAgentKind>(entry?.program?.kind ?? 'custom')
  if (agentId && !entry) return <RemovedAgentDialog />
  const kindPicker = !agentId && (
    <AgentKindPicker value={kind} onValue={setKind} onNewProject={openAgentProjectDialog} />
  )
  if (kind === 'custom')
    return <CustomAgentDialog id={agentId} SettingsDialog={SettingsDialog} kindPicker={kindPicker} />
  return <ProgramAgentDialog kind={kind} id={agentId} kindPicker={kindPicker} />
}

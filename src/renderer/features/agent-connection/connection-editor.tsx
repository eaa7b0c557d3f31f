import type { ReactNode } from 'react'
import { useHostStore } from '../../host-client/host'
import { ConnectDialog, type ConnectDialogProps } from './connect-dialog'
import { HostedCredentialDialog } from './hosted-credential-dialog'
import './connect.css'

export function AgentConnectionDialog({ agentId, ...props }: ConnectDialogProps & { agentId?: string }): ReactNode {
  const agent = useHostStore(({ agents }) => agents.find(({ id }) => id === agentId))
  return agent && agent.kind !== 'remote' ? (
    <HostedCredentialDialog agent={agent} />
  ) : (
    <ConnectDialog {...props} saved={agent} />
  )
}

import { hash } from 'node:crypto'
import { getPermissionKey, type Permission } from '../../core/host-api/permissions'
import { createAgentNotFoundError, findAgentId } from '../../host/agent-registry/locate'
import type { HostProvider } from './shared/with-host'

export interface PendingApproval {
  id: string
  permissions: Permission[]
  /** Identifies this exact list, so that a script approves only what it has been shown. */
  code: string
  approve(): Promise<void>
}

export async function getPendingApproval(getHost: HostProvider, name: string): Promise<PendingApproval> {
  const { agentRegistry } = await getHost()
  const id = findAgentId(name, agentRegistry)
  if (!id) throw createAgentNotFoundError(name, agentRegistry)
  const permissions = agentRegistry.listPendingPermissions(id)
  const code = hash('sha256', JSON.stringify([id, permissions.map(getPermissionKey)])).slice(0, 16)
  return { id, permissions, code, approve: () => agentRegistry.approve(id, permissions) }
}

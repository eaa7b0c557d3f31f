// The permissions that the user has approved for each agent.
import { createHmac, randomUUID } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { getPermissionKey, type Permission } from '../../core/host-api/permissions'
import { createJsonFormat, openFileStore } from '../storage/file-store'
import { withDataLock } from '../system/file-lock'
import { writeFileAtomically } from '../system/files'
import type { NoticeHandler } from '../system/state-store'

export interface ApprovalStore {
  listPending(agentId: string, permissions: Permission[]): Permission[]
  /** Replaces the agent's approvals. */
  save(agentId: string, permissions: Permission[]): Promise<void>
}

const approvalFileFormat = createJsonFormat(1, z.object({ agents: z.record(z.string(), z.array(z.string())) }))

export function openApprovalStore(dataDir: string, addNotice: NoticeHandler): ApprovalStore {
  const file = openFileStore(join(dataDir, 'approvals.json'), approvalFileFormat, addNotice)
  const keyPath = join(dataDir, 'approvals.key')

  /** The key includes the identity of its file, so the approvals in a copied data directory are not valid. */
  function readKey(): string | undefined {
    try {
      const { ino, birthtimeNs } = statSync(keyPath, { bigint: true })
      return `${readFileSync(keyPath, 'utf8')} ${ino} ${birthtimeNs}`
    } catch {
      return undefined
    }
  }

  function signPermission(key: string, agentId: string, permission: Permission): string {
    return createHmac('sha256', key)
      .update(`${agentId}\n${getPermissionKey(permission)}`)
      .digest('hex')
  }

  return {
    listPending(agentId, permissions) {
      const key = permissions.length > 0 && readKey()
      if (!key) return permissions
      const signatures = new Map(Object.entries(file.read()?.agents ?? {})).get(agentId) ?? []
      return permissions.filter((permission) => !signatures.includes(signPermission(key, agentId, permission)))
    },
    save: (agentId, permissions) =>
      withDataLock(dataDir, () => {
        if (!readKey()) writeFileAtomically(keyPath, randomUUID())
        const key = readKey() ?? ''
        const signatures = permissions.map((permission) => signPermission(key, agentId, permission))
        file.update((stored) => ({ agents: { ...stored?.agents, [agentId]: signatures } }))
      }),
  }
}

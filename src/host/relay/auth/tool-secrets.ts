// Stores the header and environment values of an agent's MCP servers in the vault.
import * as z from 'zod'
import { tryParseJson } from '../../../core/common/json'
import { getSecretScope, type ToolSecrets, type ToolServer } from '../../../core/host-api/custom-agent'
import type { HeaderList } from '../../../core/protocol/http'
import type { Vault } from '../../storage/vault'

const toolSecretsSchema = z.lazy(() => z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))))

export interface ToolSecretStore {
  /** Returns the values of `server.secretNames`. A value in `enteredSecrets` overrides the stored one. */
  get(agentId: string, server: ToolServer, enteredSecrets?: ToolSecrets): HeaderList
  /** Stores `enteredSecrets`, and deletes the values that none of `servers` uses. */
  save(agentId: string, servers: ToolServer[], enteredSecrets: ToolSecrets): Promise<void>
}

export function openToolSecretStore(vault: Vault): ToolSecretStore {
  const getEntryName = (agentId: string): string => `tool-servers ${agentId}`

  function get(agentId: string, server: ToolServer, enteredSecrets: ToolSecrets = {}): HeaderList {
    const storedSecrets = toolSecretsSchema.safeParse(tryParseJson(vault.get(getEntryName(agentId)))).data
    const scope = getSecretScope(server)
    const enteredValues = enteredSecrets[scope]?.filter(([, value]) => value) ?? []
    const values = new Map([...(storedSecrets?.[scope] ?? []), ...enteredValues])
    return [...values].filter(([name]) => server.secretNames?.includes(name))
  }

  return {
    get,
    async save(agentId, servers, enteredSecrets) {
      const secrets: ToolSecrets = {}
      for (const server of servers) {
        const scope = getSecretScope(server)
        const values = get(agentId, server, enteredSecrets)
        if (values.length > 0) secrets[scope] = [...(secrets[scope] ?? []), ...values]
      }
      const text = Object.keys(secrets).length > 0 ? JSON.stringify(secrets) : undefined
      if (text !== vault.get(getEntryName(agentId))) await vault.set(getEntryName(agentId), text)
    },
  }
}

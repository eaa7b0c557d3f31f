// The secrets that are typed for an MCP server. They are kept in memory, because a draft is stored as plain text.
import { create } from 'zustand'
import { getSecretScope, type ToolSecrets, type ToolServer } from '../../../../core/host-api/custom-agent'
import { separateUrlSecrets } from '../../../../core/host-api/server-url'
import type { HeaderList } from '../../../../core/protocol/http'

export interface SecretInput {
  /** One value for each of the server's `secretNames`. An empty value keeps the stored one. */
  values: string[]
  /** The URL as it was typed, if it contains a key. The draft has it without the key. */
  typedUrl?: string
}

/** By the agent's id, which is empty for a new agent. Each list has one entry for each server in the form. */
const useSecretInputStore = create<Record<string, SecretInput[] | undefined>>(() => ({}))

export function useSecretInputs(agentId = ''): [SecretInput[], (inputs: SecretInput[]) => void] {
  const key = `agent ${agentId}`
  const inputs = useSecretInputStore((store) => store[key])
  return [inputs ?? [], (newInputs) => useSecretInputStore.setState({ [key]: newInputs })]
}

/** Ignores `typedUrl` if another window has changed the draft's URL since. */
export const getTypedTarget = ({ target }: ToolServer, { typedUrl }: SecretInput): string =>
  typedUrl && separateUrlSecrets(typedUrl).target === target ? typedUrl : target

/** Returns the servers and secrets as the host takes them. */
export function resolveServerInputs(
  formServers: ToolServer[],
  inputs: (SecretInput | undefined)[],
): { servers: ToolServer[]; secrets: ToolSecrets } {
  const secrets: ToolSecrets = {}
  const servers = formServers.map((server, serverIndex) => {
    const input = inputs[serverIndex] ?? { values: [] }
    const rows: HeaderList = (server.secretNames ?? []).map((name, index) => [
      name.trim(),
      input.values[index]?.trim() ?? '',
    ])
    const entries = [...rows, ...separateUrlSecrets(getTypedTarget(server, input)).entries].filter(([name]) => name)
    const scope = getSecretScope(server)
    secrets[scope] = [...(secrets[scope] ?? []), ...entries]
    return { ...server, secretNames: [...new Set(entries.map(([name]) => name))] }
  })
  return { servers, secrets }
}

import type { AgentAddress } from '../../core/client/connection/agent-address'
import type { Credential } from '../../core/host-api/agent-entry'
import { parseAgentUrl } from '../../core/protocol/url'
import type { CredentialGrant, CredentialStore } from '../relay/auth/credentials'
import type { AgentRegistry } from './agent-registry'

/**
 * Returns the agent's grant with `fields` in its credential. A grant for an earlier URL of the agent is replaced, so
 * that its origins do not get `fields`.
 */
export function extendGrant(
  { agentRegistry, credentials }: { agentRegistry: AgentRegistry; credentials: CredentialStore },
  { id, url }: AgentAddress,
  fields: Partial<Credential>,
): CredentialGrant {
  // The origin of a hosted agent can change, so the registry adds it to each grant.
  const ownOrigins = agentRegistry.hosted.has(id) ? [] : [parseAgentUrl(url).origin]
  const grant = credentials.get(id)
  if (grant && ownOrigins.every((origin) => grant.origins.includes(origin)))
    return { ...grant, credential: { ...grant.credential, ...fields } }
  return { credential: { headers: [], ...fields }, origins: ownOrigins }
}

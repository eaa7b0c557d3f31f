import { searchAgents, type RegistryAgent, type RegistryListing } from '../../core/client/registry/agent-list'
import { Problem } from '../../core/common/problem'
import { copyListedCards } from '../../host/agent-registry/card-sources/card-copies'
import { openRegistry } from '../../host/agent-registry/card-sources/registry-client'
import { LoginRequiredProblem, type RegistryOptions } from '../../host/agent-registry/card-sources/registry-session'
import type { HostProvider } from './shared/with-host'

export interface DiscoverAgentsParams extends RegistryOptions {
  /** The URL of a Nacos server or of a JSON list, or the path of a JSON list. */
  registry: string
  search?: string
}

/** Contacts only the registry. The `url` of each result is an agent for the other commands. */
export async function discoverAgents(getHost: HostProvider, params: DiscoverAgentsParams): Promise<RegistryListing> {
  const host = await getHost()
  const registry = openRegistry(host, params.registry, params)
  const { agents, warnings } = await registry.listAgents().catch((error: unknown) => {
    if (!(error instanceof LoginRequiredProblem)) throw error
    const en = `${error.text.en} Add --user NAME and set BATON_REGISTRY_PASSWORD, or send a token with --header.`
    throw new Problem({ ...error.text, en })
  })
  const matchingAgents = searchAgents(agents, params.search ?? '')
  if (!registry.hasCredential) return { agents: matchingAgents, warnings }
  const copies = await copyListedCards(registry, matchingAgents, host.state.current.dataDir)
  params.signal?.throwIfAborted()
  return { agents: copies.agents, warnings: [...warnings, ...copies.warnings] }
}

export const toRegistryAgentJson = ({ name, url, description, endpoint, skills }: RegistryAgent): object => ({
  name,
  url,
  description,
  endpoint,
  skills: skills.map((skill) => skill.name),
})

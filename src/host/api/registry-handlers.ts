// The handlers of the window's `registries.*` calls, and the list of the hosted agents that Baton serves.
import { summarizeCard } from '../../core/client/registry/agent-list'
import type { JsonObject } from '../../core/common/json'
import type { Language } from '../../core/common/localized-text'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import type { RegistryCalls } from '../../core/host-api/registries'
import type { CallHandlers } from '../../core/host-api/socket'
import { wellKnownPaths } from '../../core/protocol/codecs/methods'
import { openRegistry } from '../agent-registry/card-sources/registry-client'
import type { Host } from '../host'

export const AGENT_LIST_PATH = '/agents.json'

export function createRegistryHandlers(host: Host): CallHandlers<keyof RegistryCalls> {
  return {
    'registries.list': ({ url, ...options }) => openRegistry(host, url, options).listAgents(),
    'registries.readCard': ({ url, entryUrl = url, ...options }) => openRegistry(host, url, options).readCard(entryUrl),
  }
}

/** Has only what the running agents' public cards already show. Connected agents are never listed. */
export function buildHostedAgentList(entries: AgentEntry[], language: Language): JsonObject {
  const agents = entries.flatMap(({ kind, status, url, card, chineseCard }) => {
    if (kind === 'remote' || status !== 'running' || !card) return []
    const { name, description, skills } = summarizeCard((language === 'zh' && chineseCard) || card)
    return { name, description, cardUrl: url + wellKnownPaths[0], skills }
  })
  return { agents }
}

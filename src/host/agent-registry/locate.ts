// Resolves an agent's id, URL or card file to its address.
import { isDeepStrictEqual } from 'node:util'
import type { HeaderList } from '../../core/protocol/http'
import { parseAgentUrl } from '../../core/protocol/url'
import type { AgentAddress, ConnectionOverrides } from '../../core/client/connection/agent-address'
import { toMockAddress } from '../../core/host-api/mocks'
import type { MockManager } from '../mock/mock-manager'
import type { NoticeHandler } from '../system/state-store'
import { Problem } from '../../core/common/problem'
import type { CredentialGrant, CredentialStore } from '../relay/auth/credentials'
import { extractUrlCredential } from '../relay/auth/url-credential'
import type { UnrecordedFetchDependencies } from '../relay/unrecorded-fetch'
import type { AgentRegistry } from './agent-registry'
import { locateCard } from './card-sources/locate-card'
import { getProvidedCard } from './saved-agent'

export const ADDRESS_PATTERN = /[.:：/]|^localhost$|^\d+$/i

/** An id has only the ASCII letters and digits of the agent's name, so it does not identify an agent named in Chinese. */
function formatAgentId(id: string, { hosted, saved }: AgentRegistry): string {
  const savedAgent = saved.get(id)
  const name = savedAgent?.kind === 'remote' ? savedAgent.name : hosted.get(id)?.definition.title.en
  return name && /\P{ASCII}/u.test(name) ? `${id} (${name})` : id
}

export function createAgentNotFoundError(name: string, agentRegistry: AgentRegistry): Problem {
  const { hosted, saved } = agentRegistry
  const ids = Array.from(new Set([...hosted.keys(), ...saved.keys()]), (id) => formatAgentId(id, agentRegistry)).join(
    ', ',
  )
  return new Problem(
    {
      en: `There is no agent “${name}”. Give a URL, or one of: ${ids}.`,
      zh: `没有名为“${name}”的智能体。请填写 URL，或以下之一：${ids}。`,
    },
    'invalid',
  )
}

export function findAgentId(name: string, { hosted, saved }: AgentRegistry): string | undefined {
  const normalizedName = name.trim().toLowerCase()
  return [name, normalizedName].find((id) => hosted.has(id) || saved.has(id))
}

/** Returns undefined unless the mock of the agent `id` is switched on. */
function locateMock(id: string, { agentRegistry, mocks, addNotice }: LocateDependencies): AgentAddress | undefined {
  const url = mocks.getEntry(id)?.url
  if (!url) return undefined
  // A command has no badge that marks the mock.
  if (!agentRegistry.isServing)
    addNotice({
      en: `The mock of “${id}” answers instead of the agent. To call the agent, switch the mock off in the window.`,
      zh: `应答的是“${id}”的模拟，而不是智能体本身。如需调用智能体，请在窗口中关闭模拟。`,
    })
  const saved = agentRegistry.saved.get(id)
  return toMockAddress({ id, overrides: saved?.kind === 'remote' ? saved.overrides : undefined }, url)
}

async function locateAgent(name: string, dependencies: LocateDependencies): Promise<AgentAddress> {
  const { agentRegistry } = dependencies
  const id = findAgentId(name, agentRegistry) ?? ''
  const mockAddress = locateMock(id, dependencies)
  if (mockAddress) return mockAddress
  const agent = agentRegistry.hosted.get(id)
  if (agent) {
    await agent.startIfEnabled()
    return { id, url: agent.entry.url }
  }
  const saved = agentRegistry.saved.get(id)
  if (saved?.kind === 'remote')
    return { id, url: saved.url, overrides: saved.overrides, providedCard: getProvidedCard(saved) }
  if (!ADDRESS_PATTERN.test(name.trim())) throw createAgentNotFoundError(name, agentRegistry)
  const url = parseAgentUrl(name)
  for (const [savedId, savedAgent] of agentRegistry.saved)
    if (savedAgent.kind === 'remote' && URL.parse(savedAgent.url)?.href === url.href)
      return locateAgent(savedId, dependencies)
  const hostedEntry = [...agentRegistry.hosted].find(([, { origin }]) => origin === url.origin)
  return { id: hostedEntry?.[0] ?? url.host, url: name.trim() }
}

/** An id selects one credential, so two URLs on one host that have different keys need different ids. */
function findIdForGrant(baseId: string, grant: CredentialGrant, credentials: CredentialStore): string {
  for (let ordinal = 1; ; ordinal++) {
    const id = ordinal === 1 ? baseId : `${baseId} (${ordinal})`
    const existingGrant = credentials.get(id)
    if (!existingGrant || isDeepStrictEqual(existingGrant, grant)) return id
  }
}

interface LocateDependencies extends UnrecordedFetchDependencies {
  agentRegistry: AgentRegistry
  credentials: CredentialStore
  mocks: MockManager
  addNotice: NoticeHandler
}

/** Also makes `headers` and the keys in the URL the agent's credential, until the process exits. */
export async function locateWithCredential(
  dependencies: LocateDependencies,
  name: string,
  headers: HeaderList,
  overrides?: ConnectionOverrides,
): Promise<AgentAddress> {
  const { agentRegistry, credentials } = dependencies
  // An id takes precedence over a file of the same name.
  const cardAddress = findAgentId(name, agentRegistry) ? undefined : await locateCard(dependencies, name, overrides)
  const address = cardAddress ?? (await locateAgent(name, dependencies))
  // A hosted agent that is stopped may have no URL.
  if (!address.url) return address
  const url = parseAgentUrl(address.url)
  const urlCredential = agentRegistry.saved.has(address.id) ? undefined : extractUrlCredential(url, { headers })
  if (!urlCredential && headers.length === 0) return address
  const grant = { credential: urlCredential ?? { headers }, origins: [url.origin] }
  const id = urlCredential ? findIdForGrant(address.id, grant, credentials) : address.id
  credentials.setTemporary(id, grant)
  return { ...address, id }
}

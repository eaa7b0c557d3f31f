// Looks up agents and their cached cards in the host store. No function here sends a request.
import { readCard, type Card } from '../../../core/protocol/card/card'
import type { AgentModesLookup } from '../../../core/flow/validation'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { toMockAddress } from '../../../core/host-api/mocks'
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import type { JsonObject } from '../../../core/common/json'
import { Problem } from '../../../core/common/problem'
import { useHostStore } from '../../host-client/host'
import { resolvePartyName } from '../../components'
import { getCurrentLocale } from '../../i18n/i18n'

/** `agent` is an id or a URL, as in a flow. */
export const findAgentEntry = (agents: AgentEntry[], agent: string): AgentEntry | undefined =>
  agents.find((entry) => entry.id === agent) ?? agents.find((entry) => entry.url === agent)

/** For code outside a component. A component calls `usePartyName`. */
export const getAgentName = (id: string): string => resolvePartyName(useHostStore.getState().agents, id)

function findAgentAddress(agent: string): (AgentAddress & Partial<AgentEntry>) | undefined {
  const unregisteredAddress = /^https?:\/\//i.test(agent) ? { id: agent, url: agent } : undefined
  return findAgentEntry(useHostStore.getState().agents, agent) ?? unregisteredAddress
}

/** Returns the address of the agent's mock if that is switched on, and otherwise the agent's own. */
export function toActiveAddress(agent: AgentAddress & Partial<AgentEntry>): AgentAddress {
  const { id, url, overrides, providedCard, mock } = agent
  return mock?.url ? toMockAddress(agent, mock.url) : { id, url, overrides, providedCard }
}

/** A client with the returned address requests the card, and the cause of a failure, in the window's language. */
export function toLocalizedAddress(agent: AgentAddress & Partial<AgentEntry>): AgentAddress {
  return { ...toActiveAddress(agent), locale: getCurrentLocale() }
}

export function resolveAgentAddress(agent: string): AgentAddress {
  const address = findAgentAddress(agent)
  if (!address) throw new Problem({ en: `There is no agent "${agent}".`, zh: `不存在智能体“${agent}”。` })
  return toLocalizedAddress(address)
}

const cardCache = new WeakMap<JsonObject, Card>()

export function getParsedCard(json: JsonObject): Card {
  if (!cardCache.has(json)) cardCache.set(json, readCard(json).card)
  return cardCache.get(json) as Card
}

export const getAgentModes: AgentModesLookup = (agent) => {
  const address = findAgentAddress(agent)
  const card = address?.card && getParsedCard(address.card)
  return address && { input: card?.inputModes, output: card?.outputModes }
}

/** Returns a key that changes whenever fetching the agent's card again could give a different result. */
export const getCardCacheKey = ({
  url,
  overrides,
  providedCard,
  faults,
  credential,
  custom,
  card,
  kind,
  status,
  mock,
}: AgentEntry): string =>
  JSON.stringify([
    url,
    overrides,
    providedCard,
    faults,
    credential,
    custom,
    kind === 'program' && card,
    kind === 'remote' || status,
    mock?.url && [mock.url, mock.revision],
    getCurrentLocale(),
  ])

// Reads and searches a JSON list of agents. A2A specifies no format for one (1.0 §8.2), so the common shapes are read.
import { isObject, type JsonObject } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import type { LocalizedText } from '../../common/localized-text'
import { createInvalidProblem, getProblemText } from '../../common/problem'
import { isCardLike, readCard } from '../../protocol/card/card'
import { parseAgentUrl, parseHttpUrl } from '../../protocol/url'
import { findCardEndpoint } from '../discovery/provided-card'
import { formatListEntryUrl } from './entry-url'

export interface RegistryAgent {
  name: string
  description: string
  /** The name, the description and the tags of each skill. */
  skills: { name: string; description: string; tags: string[] }[]
  /** Identifies the agent to `Host.locate`: its own address, or an entry URL (see entry-url.ts). */
  url: string
  /** Set if the list contains the whole card. */
  card?: JsonObject
  /** The endpoint that `card` declares. */
  endpoint?: string
}

export interface RegistryListing {
  agents: RegistryAgent[]
  /** One for each entry that could not be read. */
  warnings: LocalizedText[]
}

const LIST_FIELDS = ['agents', 'cards', 'agentCards', 'agent_cards', 'items', 'results', 'data']
const CARD_FIELDS = ['card', 'agentCard', 'agent_card']
const CARD_URL_FIELDS = ['cardUrl', 'card_url', 'agentCardUrl', 'agent_card_url']

/** A name and a URL alone are an address, although `isCardLike` accepts them. */
const isWholeCard = ({ name: _name, ...fields }: JsonObject): boolean =>
  isCardLike(fields) || 'protocolVersion' in fields

/** Returns `json` if it is an array, or the array in one of its `LIST_FIELDS`. A single card is a list of one. */
export function findListEntries(json: unknown): unknown[] | undefined {
  if (Array.isArray(json)) return json
  if (!isObject(json)) return undefined
  const entries = LIST_FIELDS.map((field) => findListEntries(json[field])).find(Boolean)
  return entries ?? (isWholeCard(json) ? [json] : undefined)
}

export function summarizeCard(json: JsonObject): Pick<RegistryAgent, 'name' | 'description' | 'skills'> {
  const { name, description, skills } = readCard(json).card
  return {
    name,
    description,
    skills: skills.map((skill) => ({ name: skill.name, description: skill.description, tags: skill.tags })),
  }
}

/** The result is always an HTTP URL, so a list cannot name a local file or an agent id. */
function parseListedAddress(address: string, source: string): URL {
  const isPath = /^\.{0,2}\/|^[^:]*\.json$/.test(address)
  if (!isPath) return parseAgentUrl(address)
  const url = parseHttpUrl(address, source)
  if (url) return url
  throw createInvalidProblem(`“${address}” is not an absolute URL.`, `“${address}”不是绝对 URL。`)
}

function readListEntry(entry: unknown, source: string, countByName: Map<string, number>): RegistryAgent {
  const fields = typeof entry === 'string' ? { url: entry } : (readObject(entry) ?? {})
  const json = CARD_FIELDS.map((field) => readObject(fields[field])).find(Boolean) ?? fields
  const summary = summarizeCard(json)
  const cardUrl = CARD_URL_FIELDS.map((field) => readString(fields[field])).find(Boolean)
  const endpoint = isWholeCard(json) ? findCardEndpoint(json) : undefined
  if (endpoint) {
    const name = summary.name || new URL(endpoint).host
    const ordinal = (countByName.get(name) ?? 0) + 1
    countByName.set(name, ordinal)
    return { ...summary, name, url: formatListEntryUrl(source, name, ordinal), card: json, endpoint }
  }
  const address = (cardUrl ?? readString(fields.url))?.trim()
  if (!address)
    throw createInvalidProblem(
      'It is neither an address nor a card with a usable endpoint.',
      '它既不是地址，也不是带有可用端点的名片。',
    )
  const url = parseListedAddress(address, source)
  return { ...summary, name: summary.name || url.host, url: url.href }
}

/** `source` is the URL or path of the list. */
export function readAgentList(json: unknown, source: string): RegistryListing {
  const entries = findListEntries(json)
  if (!entries)
    throw createInvalidProblem(
      `${source} is not a list of agents. Expected a JSON array of cards or addresses, or an object with one in “agents”.`,
      `${source} 不是智能体列表。应为由名片或地址组成的 JSON 数组，或在“agents”字段中包含这种数组的对象。`,
    )
  const listing: RegistryListing = { agents: [], warnings: [] }
  const countByName = new Map<string, number>()
  for (const [index, entry] of entries.entries()) {
    try {
      listing.agents.push(readListEntry(entry, source, countByName))
    } catch (error) {
      const { en, zh } = getProblemText(error)
      listing.warnings.push({ en: `Entry ${index + 1} was skipped. ${en}`, zh: `已跳过第 ${index + 1} 项。${zh}` })
    }
  }
  return listing
}

const normalizeSearchText = (text: string): string => text.normalize('NFKC').toLowerCase()

/** Returns the agents that have every word of `query` in their name, description or skills. */
export function searchAgents(agents: RegistryAgent[], query: string): RegistryAgent[] {
  const words = normalizeSearchText(query).split(/\s+/).filter(Boolean)
  if (words.length === 0) return agents
  return agents.filter(({ name, description, skills }) => {
    const skillTexts = skills.flatMap((skill) => [skill.name, skill.description, ...skill.tags])
    const text = normalizeSearchText([name, description, ...skillTexts].join('\n'))
    return words.every((word) => text.includes(word))
  })
}

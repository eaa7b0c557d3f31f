// The display names of the parties in a trace. The window and the exports use the same names.
import { toLocalizedText, type LocalizedText } from '../common/localized-text'
import type { parties } from './format/record'

export interface NamedAgent {
  id: string
  name: LocalizedText
}

const fixedPartyNames: Record<keyof typeof parties | 'registry', LocalizedText> = {
  client: { en: 'Baton', zh: 'Baton' },
  outside: { en: 'Outside caller', zh: '外部调用方' },
  unknown: { en: 'Unknown caller', zh: '未知调用方' },
  model: { en: 'Model', zh: '模型' },
  search: { en: 'Web search', zh: '网页搜索' },
  tools: { en: 'MCP tools', zh: 'MCP 工具' },
  // Not in `parties`, whose ids are reserved: a stored agent may already have this id.
  registry: { en: 'Registry', zh: '注册中心' },
}

/** Returns the name of one of `agents` or of a fixed party, or `id` when the party is unknown. */
export function getPartyName(agents: readonly NamedAgent[], id: string): LocalizedText {
  const agent = agents.find((entry) => entry.id === id)
  if (agent) return agent.name
  return Object.hasOwn(fixedPartyNames, id) ? fixedPartyNames[id as keyof typeof fixedPartyNames] : toLocalizedText(id)
}

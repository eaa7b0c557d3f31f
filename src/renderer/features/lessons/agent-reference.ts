import type { AgentEntry } from '../../../core/host-api/agent-entry'

const normalizeUrl = (url: string): string => (URL.parse(url)?.href ?? url).replace(/\/$/, '')

/** `reference` is an id or a URL. Unlike `findAgentEntry`, it ignores a trailing slash and the case of the host. */
export const findAgentByReference = (agents: AgentEntry[], reference: string): AgentEntry | undefined =>
  agents.find(({ id }) => id === reference) ?? agents.find(({ url }) => normalizeUrl(url) === normalizeUrl(reference))

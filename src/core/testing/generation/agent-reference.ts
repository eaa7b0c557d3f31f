import { getCodec } from '../../protocol/codecs/registry'
import { getPathPrefix } from '../../protocol/url'
import type { Exchange } from '../../trace/exchange'
import { isMasked } from '../../trace/masking/placeholder'
import type { Trace } from '../../trace/trace'

/** The fields of an entry in the agent list that a test needs. */
export interface KnownAgent {
  id: string
  kind?: string
  url?: string
  providedCard?: unknown
}

/** Removes the user name, the password and the masked parameters. */
function removeCredentials(address: string): string {
  const url = URL.parse(address)
  if (!url) return address
  url.username = ''
  url.password = ''
  for (const [name, value] of new URLSearchParams(url.search)) if (isMasked(value)) url.searchParams.delete(name)
  return url.pathname === '/' && !url.search ? url.origin : url.href
}

function findRecordedUrl(trace: Trace, { callee, call, request }: Exchange): string {
  const cardExchange = trace.exchanges.find(
    (exchange) => exchange.callee === callee && trace.getSummaryAt(exchange.chunks[0] ?? -1)?.kind === 'card',
  )
  const cardUrl = cardExchange && URL.parse(cardExchange.request.url)
  if (!cardUrl) return call ? getCodec(call).getBaseUrl(request.url) : request.url
  if (cardUrl.pathname.includes('/.well-known/')) cardUrl.pathname = getPathPrefix(cardUrl)
  return cardUrl.href
}

/**
 * A hosted agent is named by its id, because its port changes. Another agent is named by its URL, which also works on
 * another machine, and which selects a connected agent's credential.
 */
export function getAgentReference(trace: Trace, sendExchange: Exchange, agents: readonly KnownAgent[]): string {
  const agent = agents.find(({ id }) => id === sendExchange.callee)
  if (agent && (agent.kind !== 'remote' || agent.providedCard)) return agent.id
  return removeCredentials(agent?.url ?? findRecordedUrl(trace, sendExchange))
}

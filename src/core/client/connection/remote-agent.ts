import type { AgentAddress } from './agent-address'
import type { JsonObject } from '../../common/json'
import { createInvalidProblem, Problem } from '../../common/problem'
import { parseAgentUrl } from '../../protocol/url'
import { readCard, type Card } from '../../protocol/card/card'
import { formatBindingNames } from '../../protocol/card/interfaces'
import type { DiscoveryAttempt } from './discovery-attempt'
import { getEndpointCandidates, type EndpointCandidates } from './endpoints'
import { getGrpcEndpointCandidates, parseGrpcOverride } from './grpc-endpoints'
import type { Finding } from '../../protocol/rules/finding'
import { createFinding } from '../../protocol/rules/registry'
import { getCodec, selectInterface } from '../../protocol/codecs/registry'
import type { RequestTarget } from '../../protocol/dialect'

/**
 * An agent whose card has been read. `getCodec(agent)` returns the codec of its selected interface. A send that succeeds
 * after a fallback updates `endpoint` and `version`.
 */
export interface RemoteAgent extends RequestTarget {
  address: AgentAddress
  card: Card
  json: JsonObject
  cardUrl: string
  /** Alternative URLs to probe if `endpoint` is unreachable. */
  endpoints: EndpointCandidates
  findings: Finding[]
  attempts: DiscoveryAttempt[]
}

/** Selects the interface (1.0 §8.3.2) and applies `address.overrides`. It sends no request, so previews can use it. */
export function createRemoteAgent(
  address: AgentAddress,
  json: JsonObject,
  cardUrl = parseAgentUrl(address.url).href,
): RemoteAgent {
  const { card, findings } = readCard(json, cardUrl)
  const { endpoint, version, binding, tenant, extensions } = address.overrides ?? {}
  const selectedInterface = selectInterface(card.interfaces, { version, binding })
  if (!selectedInterface && !endpoint)
    throw new Problem(createFinding('binding-unsupported', { seen: formatBindingNames(card.interfaces) }).text)

  const dialect = {
    version: version ?? (selectedInterface ?? card.interfaces[0])?.version ?? '0.3',
    binding: binding ?? selectedInterface?.binding ?? 'JSONRPC',
  }
  const { usesGrpcAddress, isLegacy } = getCodec(dialect)
  if (tenant && isLegacy)
    throw createInvalidProblem(
      `A2A ${dialect.version} has no tenant field, so the tenant “${tenant}” cannot be sent. Remove the tenant, or select version 1.0.`,
      `A2A ${dialect.version} 没有 tenant 字段，无法发送租户“${tenant}”。请去掉租户，或选择 1.0 版本。`,
    )
  const declaredUrl = selectedInterface?.url ?? ''
  let endpoints: EndpointCandidates
  if (endpoint) {
    const assumed = usesGrpcAddress ? parseGrpcOverride(endpoint) : parseAgentUrl(endpoint).href
    endpoints = { assumed, tryFirst: [], others: [] }
  } else if (usesGrpcAddress) endpoints = getGrpcEndpointCandidates(declaredUrl, new URL(cardUrl))
  else endpoints = getEndpointCandidates(declaredUrl, json, new URL(cardUrl), parseAgentUrl(address.url))
  return {
    address,
    card,
    json,
    cardUrl,
    endpoint: endpoints.assumed,
    endpoints,
    ...dialect,
    tenant: tenant || selectedInterface?.tenant,
    extensions: extensions?.filter(Boolean),
    findings,
    attempts: [],
  }
}

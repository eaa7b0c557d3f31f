// Connects with a card that came from a file, a registry or the card editor, and not from the agent.
import type { JsonObject } from '../../common/json'
import { createInvalidProblem } from '../../common/problem'
import { readCard } from '../../protocol/card/card'
import { getCodec, selectInterface } from '../../protocol/codecs/registry'
import { parseGrpcAddress } from '../../protocol/grpc'
import { parseAgentUrl, parseHttpUrl } from '../../protocol/url'
import type { RecordingTransport } from '../../trace/recording/transport'
import type { AgentAddress, ConnectionOverrides } from '../connection/agent-address'
import { parseGrpcOverride } from '../connection/grpc-endpoints'
import { createRemoteAgent, type RemoteAgent } from '../connection/remote-agent'
import { recordFinding, type CallOptions } from '../connection/request'
import { probeEndpoints } from './probe'

/** Returns the URL that calls would go to, or undefined if `cardJson` has no supported interface with an absolute URL. */
export function findCardEndpoint(cardJson: JsonObject, overrides: ConnectionOverrides = {}): string | undefined {
  const selectedInterface = selectInterface(readCard(cardJson).card.interfaces, overrides)
  const binding = overrides.binding ?? selectedInterface?.binding
  const isGrpc = getCodec({ version: '1.0', binding })?.usesGrpcAddress
  if (overrides.endpoint) return isGrpc ? parseGrpcOverride(overrides.endpoint) : parseAgentUrl(overrides.endpoint).href
  if (!selectedInterface?.url) return undefined
  const url = isGrpc ? parseGrpcAddress(selectedInterface.url, false) : parseHttpUrl(selectedInterface.url)
  return url && parseAgentUrl(url.href).href
}

/** The result is the `url` of an address with `providedCard`, so a credential belongs to the endpoint's origin. */
export function requireCardEndpoint(cardJson: JsonObject, overrides?: ConnectionOverrides): string {
  const endpoint = findCardEndpoint(cardJson, overrides)
  if (endpoint) return endpoint
  throw createInvalidProblem(
    'The card has no absolute URL for a supported binding. Set “supportedInterfaces[0].url” (1.0) or “url” (0.3) to one such as http://localhost:9999/.',
    '名片中没有受支持绑定的绝对 URL。请把“supportedInterfaces[0].url”（1.0）或“url”（0.3）设为 http://localhost:9999/ 这样的地址。',
  )
}

export async function connectWithProvidedCard(
  transport: RecordingTransport,
  address: AgentAddress,
  cardJson: JsonObject,
  options: CallOptions,
): Promise<RemoteAgent> {
  // No exchange contains the card, so the reducer cannot derive its findings.
  for (const finding of readCard(cardJson, address.url).findings) await recordFinding(transport, finding)
  const agent = createRemoteAgent(address, cardJson)
  await probeEndpoints({ transport, agent, options }, agent.endpoints.tryFirst)
  options.signal?.throwIfAborted()
  return agent
}

// Connects to an A2A endpoint that serves no card.
import { limits } from '../../common/limits'
import { Problem } from '../../common/problem'
import { errorCodes } from '../../protocol/codecs/json/errors'
import { getCodec, getFallbackCodec } from '../../protocol/codecs/registry'
import { PROBE_TASK_ID } from '../../protocol/operations'
import { createFinding } from '../../protocol/rules/registry'
import { isEndpointPath, parseAgentUrl } from '../../protocol/url'
import { describeExchangeFailure, isAuthRejection } from '../../trace/exchange-summary'
import type { RecordingTransport } from '../../trace/recording/transport'
import type { AgentAddress } from '../connection/agent-address'
import { buildOperationRequest } from '../connection/operations'
import { createRemoteAgent, type RemoteAgent } from '../connection/remote-agent'
import { completeRequest, recordFinding, type CallOptions } from '../connection/request'
import { PROBE_TIMEOUT_MS } from './probe'

/** Whether the user has selected gRPC, whose port cannot serve a card. */
export const hasGrpcOverride = ({ overrides }: AgentAddress): boolean =>
  getCodec({ version: '1.0', binding: overrides?.binding })?.usesGrpcAddress ?? false

/** Returns an agent whose card has only a name. `endpoint` is used unless `address` overrides it. */
export function createCardlessAgent(address: AgentAddress, endpoint?: string): RemoteAgent {
  const overrides = { ...address.overrides, endpoint: address.overrides?.endpoint || endpoint }
  return { ...createRemoteAgent({ ...address, overrides }, { name: parseAgentUrl(address.url).host }), address }
}

/**
 * Returns the agent if `address.url` responds to GetTask with A2A's "task not found" error. Any other JSON-RPC
 * response is not sufficient, because it may come from a service such as an MCP server.
 */
export async function probeCardlessAgent(
  transport: RecordingTransport,
  address: AgentAddress,
  options: CallOptions,
): Promise<RemoteAgent | undefined> {
  const inputUrl = parseAgentUrl(address.url)
  const { href } = inputUrl
  const defaultAgent = createCardlessAgent(address, href)
  const codec = getCodec(defaultAgent)
  // An origin or a card's URL is a request for the card, and does not name an HTTP endpoint.
  if (!codec.usesGrpcAddress && !isEndpointPath(inputUrl)) return undefined
  for (const { version } of address.overrides?.version ? [codec] : [codec, getFallbackCodec(codec)]) {
    const agent = { ...defaultAgent, version }
    const request = buildOperationRequest({ transport, agent, options }, { operation: 'get', taskId: PROBE_TASK_ID })
    const waitOptions = { signal: options.signal, timeoutMs: PROBE_TIMEOUT_MS }
    const exchange = await completeRequest(transport, { ...request, maxBytes: limits.cardBytes }, waitOptions)
    options.signal?.throwIfAborted()
    // No card could be requested from a gRPC port, so this is the only response that shows the cause.
    if (codec.usesGrpcAddress && isAuthRejection(exchange)) throw new Problem(describeExchangeFailure(exchange))
    // Only an RPC error shows that another version may be accepted.
    if (exchange.error?.code === undefined) return undefined
    if (exchange.error.code !== errorCodes.TASK_NOT_FOUND) continue
    const finding = createFinding('card-missing', { url: href })
    await recordFinding(transport, finding, exchange)
    return { ...agent, findings: [finding] }
  }
  return undefined
}

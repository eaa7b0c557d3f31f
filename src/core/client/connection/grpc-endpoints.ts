// Lists the origins that may be an agent's gRPC endpoint. A card usually declares `host:port`, which omits whether to use TLS.
import { isLocalToAgent } from '../../protocol/card/interfaces'
import { hasGrpcScheme, parseGrpcAddress } from '../../protocol/grpc'
import { isLoopback, parseAgentUrl } from '../../protocol/url'
import type { EndpointCandidates } from './endpoints'

/** Returns the origin of an `address` that the user entered. It has TLS as the same text would for HTTP. */
export const parseGrpcOverride = (address: string): string =>
  new URL('/', parseAgentUrl(address.trim().replace(/^grpc(?=s?:\/\/)/i, 'http'))).href

/** An address without a scheme uses TLS if the card did. Plaintext may fall back to TLS, but never the reverse. */
export function getGrpcEndpointCandidates(declaredAddress: string, cardUrl: URL): EndpointCandidates {
  const url = parseGrpcAddress(declaredAddress, cardUrl.protocol === 'https:') ?? new URL(cardUrl.origin)
  // localhost and 127.0.0.1 are one server, but a credential is bound to the hostname that the user entered.
  const isCardServer = isLoopback(url) && isLoopback(cardUrl) && url.port === cardUrl.port
  if (isCardServer || isLocalToAgent(url, cardUrl)) url.hostname = cardUrl.hostname
  const mayUseTls = url.protocol === 'http:' && !hasGrpcScheme(declaredAddress)
  return { assumed: url.href, tryFirst: [], others: mayUseTls ? [`https://${url.host}/`] : [] }
}

// What gRPC adds to HTTP/2: its media type, its status codes and its addresses.
import { getHeaderValue, type HeaderList } from './http'
import { parseHttpUrl } from './url'

export const GRPC_TYPE = 'application/grpc'

export const hasGrpcContentType = (headers: HeaderList): boolean =>
  /^\s*application\/grpc(?:\+proto)?\s*(?:;|$)/i.test(getHeaderValue(headers, 'content-type') ?? '')

/** In the order of their codes. */
export const grpcStatusNames = [
  'OK',
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
] as const

export type GrpcStatusName = (typeof grpcStatusNames)[number]

/** The `grpc-status` that corresponds to HTTP 401. */
export const GRPC_UNAUTHENTICATED = '16'

/** A code that gRPC does not define means `UNKNOWN`. */
export const formatGrpcStatus = (code: number): GrpcStatusName => grpcStatusNames[code] ?? 'UNKNOWN'

export const hasGrpcScheme = (address: string): boolean => /^(?:https?|grpcs?):\/\//i.test(address)

/**
 * Returns the origin of `host:port`, `dns:///host:port`, or a URL whose scheme is http, https, grpc or grpcs. An
 * address without a scheme uses TLS if `prefersTls` is set, or its port is 443, which is gRPC's default.
 */
export function parseGrpcAddress(address: string, prefersTls: boolean): URL | undefined {
  const text = address.replace(/^grpc(?=s?:\/\/)/i, 'http').replace(/^dns:(?:\/\/[^/]*\/)?(?!\d+$)/i, '')
  if (!hasGrpcScheme(text) && /^\/|:\/\//.test(text)) return undefined
  const usesTls = prefersTls || !/:(?!443\b)\d+(?:\/|$)/.test(text)
  const url = parseHttpUrl(hasGrpcScheme(text) ? text : `${usesTls ? 'https' : 'http'}://${text}`)
  return url && new URL(url.origin)
}

/** Returns the `host:port` that gRPC clients take. */
export const formatGrpcAddress = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`

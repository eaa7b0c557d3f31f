// Reads the endpoints that a card declares, with their versions and bindings.
import { isObject, type JsonObject } from '../../common/json'
import { parseHttpUrl, isLoopback, isWildcard } from '../url'
import { formatExcerpt, readArray, readString } from '../../common/json-fields'
import type { FindingReporter } from '../rules/finding'
import { findBinding, isNewerVersion, parseVersion } from '../dialect'
import { parseGrpcAddress } from '../grpc'
import type { Binding, Version } from '../model'
import { createFinding } from '../rules/registry'

export interface AgentInterface {
  /** As declared in the card, so it may be empty or invalid. */
  url: string
  /** `JSONRPC`, `GRPC`, or any other name that the card declares. */
  transport: string
  /** Set only if Baton supports `transport`. */
  binding?: Binding
  /** The version that Baton uses with it. */
  version: Version
  /** The declared version, if it is later than every version that Baton supports. */
  newerVersion?: string
  tenant?: string
}

/** A 0.1 card has no `protocolVersion`, so a card that declares 0.1 more probably belongs to a later agent. */
function parseCardVersion(declaredVersion: string | undefined): Version | undefined {
  const version = parseVersion(declaredVersion)
  // oxlint-disable-next-line baton/no-version-comparison -- This parses the version, before a codec can be selected.
  return version === '0.1' ? '0.2.5' : version
}

/** Returns the interfaces in order of preference. If `card` declares none, returns one with an empty `url`. */
export function readInterfaces(
  card: JsonObject,
  cardUrl: string | undefined,
  report: FindingReporter,
): AgentInterface[] {
  const validatedUrls = new Set<string>()
  const readInterface = (json: JsonObject, pathPrefix: string, version: Version): AgentInterface => {
    const transport = readString(json.protocolBinding ?? json.transport)?.trim() ?? 'JSONRPC'
    const binding = findBinding(transport)
    if (binding && binding !== transport)
      report(createFinding('binding-name', { seen: formatExcerpt(transport), binding }))
    const url = readString(json.url)?.trim() ?? ''
    if (binding && !validatedUrls.has(url)) {
      validatedUrls.add(url)
      // oxlint-disable-next-line baton/no-version-comparison -- This parses the card, before a codec can be selected.
      validateEndpointUrl(url, binding === 'GRPC', cardUrl, `${pathPrefix}url`, report)
    }
    return { url, transport: binding ?? transport, binding, version, tenant: readString(json.tenant) }
  }

  const supportedInterfaces = readArray(card.supportedInterfaces).flatMap((json, index) => {
    if (!isObject(json)) return []
    const pathPrefix = `supportedInterfaces[${index}].`
    for (const field of ['protocolBinding', 'protocolVersion'])
      if (!readString(json[field])) report(createFinding('card-field-missing', {}, pathPrefix + field))
    const declaredVersion = readString(json.protocolVersion) ?? readString(card.protocolVersion)
    if (declaredVersion && /^1\.\d+\./.test(declaredVersion))
      report(
        createFinding('card-version-patch', { seen: formatExcerpt(declaredVersion) }, `${pathPrefix}protocolVersion`),
      )
    const agentInterface = readInterface(json, pathPrefix, parseCardVersion(declaredVersion) ?? '1.0')
    if (!declaredVersion || !isNewerVersion(declaredVersion)) return agentInterface
    const newerVersion = formatExcerpt(declaredVersion)
    report(createFinding('card-version-newer', { seen: newerVersion }, `${pathPrefix}protocolVersion`))
    return { ...agentInterface, newerVersion }
  })
  const interfaces = supportedInterfaces.length > 0 ? supportedInterfaces : readLegacyInterfaces()
  if (interfaces.every(({ binding }) => !binding))
    report(createFinding('binding-unsupported', { seen: formatExcerpt(formatBindingNames(interfaces)) }))
  return interfaces

  function readLegacyInterfaces(): AgentInterface[] {
    const declaredVersion = readString(card.protocolVersion)
    // oxlint-disable-next-line baton/no-version-comparison -- This parses the version, before a codec can be selected.
    const version = parseCardVersion(declaredVersion) === '0.2.5' ? '0.2.5' : '0.3'
    if (declaredVersion && parseCardVersion(declaredVersion) !== version)
      report(createFinding('card-version', { seen: formatExcerpt(declaredVersion), version }, 'protocolVersion'))
    const preferredInterface = readInterface({ url: card.url, transport: card.preferredTransport }, '', version)
    const additionalInterfaces = readArray(card.additionalInterfaces).flatMap((json, index) =>
      isObject(json) ? readInterface(json, `additionalInterfaces[${index}].`, version) : [],
    )
    return [
      preferredInterface,
      ...additionalInterfaces.filter(
        ({ url, transport }) => url !== preferredInterface.url || transport !== preferredInterface.transport,
      ),
    ]
  }
}

export const formatBindingNames = (interfaces: AgentInterface[]): string =>
  [...new Set(interfaces.map(({ transport }) => transport))].join(', ')

/** Whether `endpoint` is a wildcard address, or a loopback address in a card that was fetched from another machine. */
export const isLocalToAgent = (endpoint: URL, cardUrl: URL | undefined): boolean =>
  isWildcard(endpoint) || (isLoopback(endpoint) && cardUrl !== undefined && !isLoopback(cardUrl))

function validateEndpointUrl(
  declaredUrl: string,
  isGrpc: boolean,
  cardUrl: string | undefined,
  path: string,
  report: FindingReporter,
): void {
  // A gRPC address without a scheme may use TLS, so it is not reported as unencrypted.
  const url = isGrpc ? parseGrpcAddress(declaredUrl, true) : parseHttpUrl(declaredUrl)
  const seen = formatExcerpt(declaredUrl)
  if (!declaredUrl) report(createFinding('endpoint-missing', {}, path))
  else if (!url) report(createFinding('endpoint-relative', { seen }, path))
  else if (isLocalToAgent(url, parseHttpUrl(cardUrl ?? ''))) report(createFinding('endpoint-local', { seen }, path))
  else if (url.protocol === 'http:' && !isLoopback(url)) report(createFinding('endpoint-unencrypted', { seen }, path))
}

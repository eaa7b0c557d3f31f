// The card that a server publishes, in each version's layout.
import type { JsonObject } from '../../../common/json'
import type { Dialect } from '../../dialect'

export interface ServerCard {
  /** The fields that are the same in every version. */
  fields: JsonObject
  /** In order of preference. At least one is older than 1.0. */
  interfaces: { url: string; dialect: Dialect }[]
  requiresBearerToken: boolean
}

const currentBearerSecurity = {
  securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
  securityRequirements: [{ schemes: { bearer: { list: [] } } }],
}

const legacyBearerSecurity = {
  securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
  security: [{ bearer: [] }],
}

const encodeInterfaces = ({ interfaces }: ServerCard): JsonObject[] =>
  interfaces.map(({ url, dialect }) => ({ url, protocolBinding: dialect.binding, protocolVersion: dialect.version }))

export const encodeCurrentServerCard = (card: ServerCard): JsonObject => ({
  ...card.fields,
  supportedInterfaces: encodeInterfaces(card),
  ...(card.requiresBearerToken && currentBearerSecurity),
})

/** Keeps `supportedInterfaces`, because a client that declares no version may also be a 1.0 client. */
export function encodeLegacyServerCard(card: ServerCard): JsonObject {
  const legacyInterfaces = card.interfaces
    .filter(({ dialect }) => dialect.version !== '1.0')
    .map(({ url, dialect }) => ({ url, transport: dialect.binding }))
  return {
    ...card.fields,
    supportedInterfaces: encodeInterfaces(card),
    ...(card.requiresBearerToken && legacyBearerSecurity),
    protocolVersion: '0.3.0',
    url: legacyInterfaces[0]?.url,
    preferredTransport: legacyInterfaces[0]?.transport,
    ...(legacyInterfaces.length > 1 && { additionalInterfaces: legacyInterfaces }),
  }
}

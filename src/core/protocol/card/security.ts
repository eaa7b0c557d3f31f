// Reads the security schemes of both card layouts (0.3 §5.5.3, 1.0 §4.5) into one model.
import { isObject, type JsonObject } from '../../common/json'
import { readArray, readObject, readString, readStringArray } from '../../common/json-fields'
import type { FindingReporter } from '../rules/finding'
import { createFinding } from '../rules/registry'

export interface OAuthFlow {
  /** `clientCredentials`, `authorizationCode`, `deviceCode`, `implicit` or `password`. */
  name: string
  /** For `deviceCode`, this is the card's `deviceAuthorizationUrl`. */
  authorizationUrl?: string
  tokenUrl?: string
  refreshUrl?: string
  scopes: string[]
}

type SchemeDetail =
  | { type: 'api-key'; in: 'header' | 'query' | 'cookie'; name: string }
  /** `scheme` is in lower case: `bearer`, `basic`. */
  | { type: 'http'; scheme: string }
  | { type: 'oauth2'; flows: OAuthFlow[]; metadataUrl?: string }
  | { type: 'open-id-connect'; url?: string }
  | { type: 'mutual-tls' }

/** `id` is the scheme's key in the card. */
export type SecurityScheme = { id: string; description?: string } & SchemeDetail

/** Schemes that are all required, each with its scopes. */
export type SecurityRequirement = { id: string; scopes: string[] }[]

const readOAuthFlow = (name: string, flow: JsonObject): OAuthFlow => ({
  name,
  authorizationUrl: readString(flow.authorizationUrl ?? flow.deviceAuthorizationUrl),
  tokenUrl: readString(flow.tokenUrl),
  refreshUrl: readString(flow.refreshUrl),
  scopes: Object.keys(readObject(flow.scopes) ?? {}),
})

/** `type` identifies a scheme in 0.3, and `wrapper` is the field that contains it in 1.0. */
export const securitySchemeLayouts: { type: string; wrapper: string; read(json: JsonObject): SchemeDetail }[] = [
  {
    type: 'apiKey',
    wrapper: 'apiKeySecurityScheme',
    read: (json) => {
      const location = readString(json.in ?? json.location)?.toLowerCase()
      return {
        type: 'api-key',
        in: location === 'query' || location === 'cookie' ? location : 'header',
        name: readString(json.name) ?? '',
      }
    },
  },
  {
    type: 'http',
    wrapper: 'httpAuthSecurityScheme',
    read: (json) => ({ type: 'http', scheme: readString(json.scheme)?.toLowerCase() ?? 'bearer' }),
  },
  {
    type: 'oauth2',
    wrapper: 'oauth2SecurityScheme',
    read: (json) => ({
      type: 'oauth2',
      flows: Object.entries(readObject(json.flows) ?? {}).flatMap(([name, flow]) =>
        isObject(flow) ? readOAuthFlow(name, flow) : [],
      ),
      metadataUrl: readString(json.oauth2MetadataUrl),
    }),
  },
  {
    type: 'openIdConnect',
    wrapper: 'openIdConnectSecurityScheme',
    read: (json) => ({ type: 'open-id-connect', url: readString(json.openIdConnectUrl) }),
  },
  { type: 'mutualTLS', wrapper: 'mtlsSecurityScheme', read: () => ({ type: 'mutual-tls' }) },
]

export function readSecuritySchemes(card: JsonObject, report: FindingReporter): SecurityScheme[] {
  return Object.entries(readObject(card.securitySchemes) ?? {}).flatMap(([id, value]) => {
    const json = readObject(value) ?? {}
    const layout = securitySchemeLayouts.find(
      ({ type, wrapper }) => isObject(json[wrapper]) || readString(json.type)?.toLowerCase() === type.toLowerCase(),
    )
    if (!layout) {
      report(createFinding('card-scheme-unreadable', { seen: id }, `securitySchemes.${id}`))
      return []
    }
    const body = readObject(json[layout.wrapper]) ?? json
    return { id, description: readString(body.description), ...layout.read(body) }
  })
}

export function readSecurityRequirements(card: JsonObject, report: FindingReporter): SecurityRequirement[] {
  const field = card.securityRequirements ? 'securityRequirements' : 'security'
  const declaredSchemes = readObject(card.securitySchemes) ?? {}
  return readArray(card[field])
    .filter(isObject)
    .map((requirement, index) =>
      Object.entries(readObject(requirement.schemes) ?? requirement).map(([id, scopes]) => {
        if (!Object.hasOwn(declaredSchemes, id))
          report(createFinding('card-scheme-undeclared', { seen: id }, `${field}[${index}]`))
        return { id, scopes: readStringArray(readObject(scopes)?.list ?? scopes) ?? [] }
      }),
    )
}

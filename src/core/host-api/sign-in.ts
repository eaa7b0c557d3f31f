// The configuration of an OAuth2 sign-in, and the configurations that a card's security schemes describe.
import * as z from 'zod'
import type { LocalizedText } from '../common/localized-text'
import type { SecurityRequirement, SecurityScheme } from '../protocol/card/security'

export const signInFlows = ['browser', 'device'] as const
/** `browser` is the authorization code grant with PKCE (RFC 8252), and `device` is the device grant (RFC 8628). */
export type SignInFlow = (typeof signInFlows)[number]

const optionalText = z.string().trim().optional()

/** An empty field is the same as an omitted one. An endpoint URL overrides the one in the provider's metadata. */
export const signInConfigSchema = z.object({
  flow: z.enum(signInFlows),
  /** An issuer, or the URL of its metadata (OpenID Connect Discovery or RFC 8414). */
  issuerUrl: optionalText,
  /** The authorization endpoint, or the device authorization endpoint if `flow` is `device`. */
  authorizationUrl: optionalText,
  tokenUrl: optionalText,
  refreshUrl: optionalText,
  scope: optionalText,
  clientId: z.string().trim(),
  /** Omitted for a public client. */
  clientSecret: optionalText,
  /** A loopback URL. The default is `DEFAULT_REDIRECT_URI`. Without a port, any free port is used. */
  redirectUri: optionalText,
})
export type SignInConfig = z.output<typeof signInConfigSchema>

export const DEFAULT_REDIRECT_URI = 'http://127.0.0.1/callback'
export const DEFAULT_OPEN_ID_SCOPE = 'openid offline_access'

/** What the user must do to continue a sign-in. */
export interface SignInPrompt {
  /** An http or https URL to open in a browser. */
  url: string
  /** The code to enter or confirm at `url`, in the device flow. */
  userCode?: string
  /** In the device flow, the short URL to type on another device (RFC 8628 §3.3). `url` may also contain the code. */
  verificationUrl?: string
  /** A reason to expect that the sign-in will fail. */
  warning?: LocalizedText
}

/** What the window knows about an agent's sign-in. It contains no secret. */
export interface SignInStatus {
  config: Omit<SignInConfig, 'clientSecret'>
  hasClientSecret: boolean
  isSignedIn: boolean
  /** The user's name or address, from the ID token. */
  account?: string
}

/** The part of a configuration that a card determines. */
export type SignInOption = Omit<SignInConfig, 'clientId' | 'clientSecret' | 'redirectUri'>

export const providerUrlFields = ['issuerUrl', 'authorizationUrl', 'tokenUrl', 'refreshUrl'] as const

/** The URLs that determine who gets the user's login, the client secret and the tokens. */
export const listProviderUrls = (option: SignInOption): URL[] =>
  providerUrlFields.flatMap((field) => URL.parse(option[field] ?? '') ?? [])

const flowByCardName = new Map<string, SignInFlow>([
  ['authorizationCode', 'browser'],
  ['deviceCode', 'device'],
])

function listSchemeOptions(scheme: SecurityScheme, requiredScopes: string[]): SignInOption[] {
  if (scheme.type === 'open-id-connect') {
    const scope = [...new Set([...DEFAULT_OPEN_ID_SCOPE.split(' '), ...requiredScopes])].join(' ')
    return signInFlows.map((flow) => ({ flow, issuerUrl: scheme.url, scope }))
  }
  if (scheme.type !== 'oauth2') return []
  return scheme.flows.flatMap(({ name, authorizationUrl, tokenUrl, refreshUrl, scopes }) => {
    const flow = flowByCardName.get(name)
    const scope = (requiredScopes.length > 0 ? requiredScopes : scopes).join(' ')
    return flow ? { flow, issuerUrl: scheme.metadataUrl, authorizationUrl, tokenUrl, refreshUrl, scope } : []
  })
}

/** The schemes that `card` requires come first. Each option has the required scopes, or else all of its flow's. */
export function listSignInOptions(card: {
  securitySchemes: SecurityScheme[]
  security: SecurityRequirement[]
}): SignInOption[] {
  const findRequirement = ({ id }: SecurityScheme): SecurityRequirement[number] | undefined =>
    card.security.flat().find((requirement) => requirement.id === id)
  const requiredSchemes = card.securitySchemes.filter(findRequirement)
  return [...new Set([...requiredSchemes, ...card.securitySchemes])].flatMap((scheme) =>
    listSchemeOptions(scheme, findRequirement(scheme)?.scopes ?? []),
  )
}

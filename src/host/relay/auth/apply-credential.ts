// Adds an agent's credential to a request.
import type { Credential } from '../../../core/host-api/agent-entry'
import type { HeaderList } from '../../../core/protocol/http'
import { isPublicHeader } from '../../../core/trace/masking/credential-names'
import type { KnownCredential } from '../../../core/trace/masking/echo-finder'
import { hasPlaceholder } from '../../../core/trace/masking/placeholder'
import type { OutgoingRequest } from '../../../core/trace/recording/transport'
import { fillMaskedCookies, isCookieHeader } from '../http/cookie-header'
import { encodeBasicCredentials } from '../http/headers'

/** The Authorization header in a record whose OAuth2 token is fetched after the record is written. */
export const PENDING_TOKEN_HEADER = 'Bearer MASKED_00000000'

export interface AuthorizedRequest {
  url: string
  headers: HeaderList
  /** The values and names to mask in the exchange's records. */
  credentials: KnownCredential[]
}

function getSchemeHeaders({ scheme }: Credential): HeaderList {
  if (!scheme) return []
  if (scheme.type === 'bearer') return [['Authorization', `Bearer ${scheme.token.replace(/^bearer +/i, '')}`]]
  if (scheme.type === 'basic')
    return [['Authorization', `Basic ${encodeBasicCredentials(scheme.user, scheme.password)}`]]
  if (scheme.type === 'oauth2' || scheme.type === 'sign-in') return [['Authorization', PENDING_TOKEN_HEADER]]
  if (scheme.in === 'cookie') return [['Cookie', `${scheme.name}=${scheme.key}`]]
  return scheme.in === 'header' ? [[scheme.name, scheme.key]] : []
}

const getHeaders = (credential: Credential): HeaderList => [
  ...credential.headers.filter(([name]) => name),
  ...getSchemeHeaders(credential),
]

function getParameters({ scheme, parameters = [] }: Credential): HeaderList {
  return scheme?.type === 'api-key' && scheme.in === 'query' ? [[scheme.name, scheme.key], ...parameters] : parameters
}

/** The names of the headers and URL parameters that `credential` sets, in lower case. */
export const getCredentialFieldNames = (credential: Credential): string[] =>
  [...getHeaders(credential), ...getParameters(credential)].map(([name]) => name.toLowerCase())

function listKnownCredentials({ scheme, headers, parameters = [] }: Credential): KnownCredential[] {
  const credentials: KnownCredential[] = [
    ...headers.filter(([name]) => !isPublicHeader(name)).map(([name, value]) => ({ name, value, isUncertain: true })),
    ...parameters.map(([name, value]) => ({ name, value })),
  ]
  if (scheme?.type === 'api-key') credentials.push({ name: scheme.name, value: scheme.key })
  if (scheme?.type === 'oauth2') credentials.push({ value: scheme.clientSecret })
  return credentials
}

/** A value in the request takes precedence, unless it is a placeholder that was copied from a record. */
const shouldApply = (requestValue: string | undefined, isResend: boolean): boolean =>
  requestValue === undefined ? !isResend : hasPlaceholder(requestValue)

function applyToUrl(url: string, credential: Credential, isResend: boolean): string {
  const parsedUrl = new URL(url)
  const originalHref = parsedUrl.href
  for (const [name, value] of getParameters(credential))
    if (shouldApply(parsedUrl.searchParams.get(name) ?? undefined, isResend)) parsedUrl.searchParams.set(name, value)
  if (credential.scheme?.type === 'basic' && hasPlaceholder(parsedUrl.username + parsedUrl.password)) {
    parsedUrl.username = ''
    parsedUrl.password = ''
  }
  return parsedUrl.href === originalHref ? url : parsedUrl.href
}

/** A resend gets only the parts of `credential` that it still lists, so deleting a header removes it. */
export function applyCredential(
  { url, headers, resend }: Pick<OutgoingRequest, 'url' | 'headers' | 'resend'>,
  credential: Credential,
): AuthorizedRequest {
  const findHeader = (list: HeaderList, name: string): HeaderList[number] | undefined =>
    list.find(([key]) => key.toLowerCase() === name.toLowerCase())
  function shouldAddHeader(name: string): boolean {
    // The Cookie header of a resend may also list the agent's own cookies, so it is filled and not replaced.
    if (resend && isCookieHeader(name)) return false
    // A custom header such as Accept overrides the client's default.
    return shouldApply(findHeader(headers, name)?.[1], !!resend) || (!resend && isPublicHeader(name))
  }
  const credentialHeaders = getHeaders(credential)
  const addedHeaders = credentialHeaders.filter(([name]) => shouldAddHeader(name))
  const keptHeaders = headers.filter(([name]) => !findHeader(addedHeaders, name))
  return {
    url: applyToUrl(url, credential, !!resend),
    headers: [...fillMaskedCookies(keptHeaders, credentialHeaders), ...addedHeaders],
    credentials: listKnownCredentials(credential),
  }
}

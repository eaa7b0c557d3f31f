// Finds credentials by their position in a request or a response: a header, a URL, or a field outside the content.
import { decodeBase64, encodeBase64 } from '../../common/bytes'
import { memoize } from '../../common/memoize'
import type { HeaderList } from '../../protocol/http'
import { createFieldEdit, visitJsonFields } from './body-fields'
import {
  isPossiblySecretHeader,
  isSecretHeader,
  isSecretName,
  isSecretParameter,
  isSessionCookie,
} from './credential-names'
import type { KnownCredential } from './echo-finder'
import { isMasked } from './placeholder'
import { applyEdits, type TextEdit } from './spans'

export interface CredentialVisitor {
  /** Returns the text that replaces `credential.value`. */
  replace(credential: KnownCredential): string
  /** Reports another form of a credential, which a peer may echo, such as the password in Basic authentication. */
  addVariant?(credential: KnownCredential): void
  /** Selects further headers and parameters, whose names do not show that they hold a credential. */
  isDeclaredName?(name: string): boolean
}

const USER_INFO = /(:\/\/)([^\s/?#"<>]{1,2048})(?=@)/g
const URL_PARAMETER = /([?&#])([^\s=?&#"]{1,100})=([^&#]+)/g
/** In prose, a URL ends at a space, a quote or a bracket. */
const PROSE_PARAMETER = /([?&#])([^\s=?&#"]{1,100})=([^\s&#"'<>)”，。]+)/g
const SECRET_FIELD_HINT =
  /(?:key|passw(?:or)?d|passphrase|secret|token|authorization|credentials?|cookie|jwt|url|assertion|code|verifier)"\s*:/i
const OAUTH_GRANT_FIELD = /^(?:code|code_verifier|device_code|(?:client_)?assertion)$/
const FORM_BODY = /^[\w.%-]{1,100}=/

function decodeComponent(text: string): string {
  return new URLSearchParams(`value=${text.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('value') ?? text
}

function replaceEncoded(encodedValue: string, name: string, visitor: CredentialVisitor): string {
  if (!encodedValue || isMasked(encodedValue)) return encodedValue
  return visitor.replace({ name, value: decodeComponent(encodedValue) })
}

/** A user name without a password is a token. */
function replaceUserInfo(userInfo: string, visitor: CredentialVisitor): string {
  const prefixLength = userInfo.endsWith(':') ? 0 : userInfo.indexOf(':') + 1
  const [user = '', ...passwordParts] = userInfo.split(':').map(decodeComponent)
  const bytes = new TextEncoder().encode(`${user}:${passwordParts.join(':')}`)
  visitor.addVariant?.({ value: encodeBase64(bytes) })
  return userInfo.slice(0, prefixLength) + replaceEncoded(userInfo.slice(prefixLength), 'password', visitor)
}

function replaceParameters(text: string, pattern: RegExp, visitor: CredentialVisitor): string {
  if (!/[@=]/.test(text)) return text
  return text
    .replace(USER_INFO, (_, scheme: string, userInfo: string) => scheme + replaceUserInfo(userInfo, visitor))
    .replace(pattern, (parameter, separator: string, encodedName: string, value: string) => {
      const name = decodeComponent(encodedName)
      if (!isSecretParameter(name) && !visitor.isDeclaredName?.(name)) return parameter
      return `${separator}${encodedName}=${replaceEncoded(value, name, visitor)}`
    })
}

export const replaceUrlCredentials = (url: string, visitor: CredentialVisitor): string =>
  replaceParameters(url, URL_PARAMETER, visitor)

/** For the URLs in a title or an error message. */
export const replaceProseCredentials = (text: string, visitor: CredentialVisitor): string =>
  replaceParameters(text, PROSE_PARAMETER, visitor)

/** Keeps the cookie's name. */
function replaceCookie(pair: string, visitor: CredentialVisitor): string {
  const prefix = /^\s*(?:[\w.-]{1,100}=(?=[^=]|$))?/.exec(pair)?.[0] ?? ''
  const value = pair.slice(prefix.length)
  if (!value || isMasked(value)) return pair
  if (isSessionCookie(prefix)) visitor.addVariant?.({ value: pair.trim() })
  return prefix + visitor.replace({ value, isUncertain: true })
}

const replaceCookies = (header: string, pairPattern: RegExp, visitor: CredentialVisitor): string =>
  header.replace(pairPattern, (pair) => replaceCookie(pair, visitor))

function decodeBasicPassword(token: string): string {
  if (!/^(?:[A-Za-z\d+/]{4}){0,512}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(token)) return ''
  const userInfo = new TextDecoder().decode(decodeBase64(token))
  return userInfo.slice(userInfo.indexOf(':') + 1)
}

/** Keeps the authentication scheme. */
function replaceAuthorization(name: string, value: string, visitor: CredentialVisitor): string {
  const scheme = /^[A-Za-z][\w-]{0,30} +(?=\S)/.exec(value)?.[0] ?? ''
  const token = value.slice(scheme.length)
  if (/^basic /i.test(scheme)) {
    const password = decodeBasicPassword(token)
    // An OAuth client percent-encodes its secret first (RFC 6749 §2.3.1).
    for (const variant of new Set([password, decodeComponent(password)])) visitor.addVariant?.({ value: variant })
  }
  return scheme + visitor.replace({ name, value: token })
}

type HeaderKind = 'cookie' | 'set-cookie' | 'url' | 'authorization' | 'secret' | 'possibly-secret' | 'other'

const getHeaderKind = memoize((name): HeaderKind => {
  if (/^cookie$/i.test(name)) return 'cookie'
  if (/^set-cookie$/i.test(name)) return 'set-cookie'
  if (/^(?:(?:content-)?location|referer)$/i.test(name)) return 'url'
  if (/authorization$/i.test(name)) return 'authorization'
  if (isSecretHeader(name)) return 'secret'
  return isPossiblySecretHeader(name) ? 'possibly-secret' : 'other'
})

function replaceHeaderValue(name: string, value: string, visitor: CredentialVisitor): string {
  const kind = getHeaderKind(name)
  if (kind === 'other' && !visitor.isDeclaredName?.(name)) return value
  if (kind === 'cookie') return replaceCookies(value, /[^;]+/g, visitor)
  if (kind === 'set-cookie') return replaceCookies(value, /^[^;\n]+/gm, visitor)
  if (kind === 'url') return replaceUrlCredentials(value, visitor)
  if (!value || isMasked(value)) return value
  if (kind === 'authorization') return replaceAuthorization(name, value, visitor)
  return visitor.replace(kind === 'secret' ? { name, value } : { name, value, isUncertain: true })
}

export const replaceHeaderCredentials = (headers: HeaderList, visitor: CredentialVisitor): HeaderList =>
  headers.map((header) => {
    const value = replaceHeaderValue(header[0], header[1], visitor)
    return value === header[1] ? header : [header[0], value]
  })

/** Whether the response to this request carries credentials: an OAuth token or device code, or a webhook's configuration. */
export const isCredentialExchange = (url: string, body = ''): boolean =>
  /pushNotification/i.test(url) ||
  /(?:^|&)(?:grant_type|client_id)=|"grant_type"\s*:|"method"\s*:\s*"[\w/]{0,20}pushNotification/i.test(body)

/** Replaces the credentials in a form, or in the JSON fields outside the content, such as a webhook's `token`. */
export function replaceBodyCredentials(body: string, visitor: CredentialVisitor): string {
  const isForm = FORM_BODY.test(body)
  if (!isForm && !SECRET_FIELD_HINT.test(body)) return body
  const isGrant = body.includes('grant_type') || body.includes('"user_code"')
  const isGrantField = (name: string): boolean => isGrant && OAUTH_GRANT_FIELD.test(name)
  if (isForm) return replaceUrlCredentials(`?${body}`, { ...visitor, isDeclaredName: isGrantField }).slice(1)
  const edits: TextEdit[] = []
  visitJsonFields(body, (field) => {
    const { kind, name, value, section } = field
    if (kind !== 'string' || section || !value) return
    let maskedValue = value
    if (name === 'url') maskedValue = replaceUrlCredentials(value, visitor)
    else if ((isSecretName(name) || isGrantField(name)) && !isMasked(value))
      maskedValue = visitor.replace({ name, value })
    if (maskedValue !== value) edits.push(createFieldEdit(field, maskedValue))
  })
  return applyEdits(body, edits)
}

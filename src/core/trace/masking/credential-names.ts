// Classifies the names of headers, URL parameters and JSON fields.

const SECRET_NAME =
  /(?:(?:api|access|secret|private|subscription|functions|auth|app|account|license|master|signing|encryption)[_. -]?key|passw(?:or)?d|passphrase|secret|token|authorization|credentials?|cookie|jwt|密码|密钥|令牌)$/i
/** Names that end like a secret's, but whose value is a cursor, a routing hint or a setting. */
const PUBLIC_NAME =
  /(?:page|next|continuation|cursor|sync|idempotency|max|stop|[eb]os|pad)[_ -]?token$|(?:idempotency|websocket|shard|partition|routing|cache)[_-]?key$|^access-control-/i
const SECRET_PARAMETER = /^(?:key|sig|code|auth)$|signature$/i
const POSSIBLY_SECRET_HEADER = /(?:auth|key|signature)$/i

/** The name alone shows that the value is a secret, as with `client_secret` or `X-Api-Key`. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !PUBLIC_NAME.test(name)

export const isSecretParameter = (name: string): boolean => isSecretName(name) || SECRET_PARAMETER.test(name)

export const isSecretHeader = (name: string): boolean => isSecretName(name) || /^(?:x-)?(?:key|auth)$/i.test(name)

export const isPossiblySecretHeader = (name: string): boolean =>
  POSSIBLY_SECRET_HEADER.test(name) && !PUBLIC_NAME.test(name)

export const isSessionCookie = (name: string): boolean => /sess|sid|auth|token|key|jwt/i.test(name)

const PUBLIC_HEADER =
  /^(?:accept(?:-\w+)?|access-control-[\w-]+|age|allow|baton-via|cache-control|connection|content-(?:disposition|encoding|language|length|type)|date|etag|expires|grpc-(?:status|message|encoding|accept-encoding|timeout)|host|if-(?:none-match|modified-since)|keep-alive|last-event-id|last-modified|location|mcp-protocol-version|origin|pragma|retry-after|sec-fetch-\w+|server|te|traceparent|trailer|transfer-encoding|user-agent|vary|www-authenticate|(?:x-)?a2a-(?:version|extensions)|x-accel-buffering|x-content-type-options|x-powered-by)$/i

/** The allowlist of headers whose value a file for others keeps. */
export const isPublicHeader = (name: string): boolean => PUBLIC_HEADER.test(name)

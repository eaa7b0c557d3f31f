// The OAuth 2.0 client credentials grant (RFC 6749 §4.4).
import * as z from 'zod'
import type { Credential } from '../../../core/host-api/agent-entry'
import { tryParseJson } from '../../../core/common/json'
import { Problem, getProblemText } from '../../../core/common/problem'
import { encodeBasicCredentials } from '../http/headers'

export type OAuthClient = Extract<Credential['scheme'], { type: 'oauth2' }>

const EXPIRY_MARGIN_SECONDS = 30
const tokenResponseSchema = z.lazy(() =>
  z.object({
    access_token: z.string().min(1),
    expires_in: z.coerce.number().optional().catch(undefined),
  }),
)

/** A token is replaced shortly before its lifetime ends, so that it does not expire on its way to the agent. */
export const getExpiryTime = (lifetimeSeconds: number): number =>
  Date.now() + Math.max(lifetimeSeconds - EXPIRY_MARGIN_SECONDS, lifetimeSeconds / 2) * 1000

export interface TokenCache {
  /** Concurrent calls for one `client` share one token request, which is aborted when the `signal` of each is. */
  get(client: OAuthClient, fetchToken: typeof fetch, signal: AbortSignal): Promise<string>
  /** Called after a 401, so that the next request fetches a new token. The rejected request is not retried. */
  invalidate(client: OAuthClient): void
  listTokens(): string[]
}

async function requestToken(
  client: OAuthClient,
  fetchToken: typeof fetch,
  signal: AbortSignal,
): Promise<z.output<typeof tokenResponseSchema>> {
  const { tokenUrl, clientId, clientSecret, scope } = client
  const postForm = (headers: Record<string, string>, fields: Record<string, string>): Promise<Response> =>
    fetchToken(tokenUrl, {
      method: 'POST',
      signal,
      headers: { Accept: 'application/json', ...headers },
      body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }), ...fields }),
    })
  const header = `Basic ${encodeBasicCredentials(encodeURIComponent(clientId), encodeURIComponent(clientSecret))}`
  let response = await postForm({ Authorization: header }, {})
  let text = await response.text()
  // Every server must accept Basic authentication (§2.3.1), but many read only the form fields.
  if (response.status === 400 || response.status === 401) {
    response = await postForm({}, { client_id: clientId, client_secret: clientSecret })
    text = await response.text()
  }
  const tokenResponse = tokenResponseSchema.safeParse(tryParseJson(text))
  if (response.ok && tokenResponse.success) return tokenResponse.data
  throw new Error(`HTTP ${response.status} ${text.slice(0, 200)}`)
}

interface CacheEntry {
  token: Promise<string>
  /** Undefined while the token request is pending. */
  expiresAt?: number
  accessToken?: string
  waiterCount: number
  controller: AbortController
}

export function createTokenCache(): TokenCache {
  const entries = new Map<string, CacheEntry>()

  function deleteEntry(key: string, entry: CacheEntry): void {
    if (entries.get(key) === entry) entries.delete(key)
  }

  function createEntry(key: string, client: OAuthClient, fetchToken: typeof fetch): CacheEntry {
    const controller = new AbortController()
    const token = requestToken(client, fetchToken, controller.signal).then(
      ({ access_token, expires_in = Infinity }) => {
        entry.expiresAt = getExpiryTime(expires_in)
        entry.accessToken = access_token
        return access_token
      },
      (error) => {
        deleteEntry(key, entry)
        const { en, zh } = getProblemText(error)
        throw new Problem({
          en: `Could not get an OAuth2 token from ${client.tokenUrl}, so the request was not sent: ${en}`,
          zh: `未能从 ${client.tokenUrl} 获取 OAuth2 令牌，请求没有发出：${zh}`,
        })
      },
    )
    const entry: CacheEntry = { token, waiterCount: 0, controller }
    entries.set(key, entry)
    return entry
  }

  function removeWaiter(key: string, entry: CacheEntry): void {
    entry.waiterCount--
    if (entry.waiterCount > 0 || entry.expiresAt !== undefined) return
    deleteEntry(key, entry)
    entry.controller.abort()
  }

  return {
    invalidate: (client) => void entries.delete(JSON.stringify(client)),
    listTokens: () => [...entries.values()].flatMap(({ accessToken }) => accessToken ?? []),
    get(client, fetchToken, signal) {
      const key = JSON.stringify(client)
      const cached = entries.get(key)
      const isUsable = cached && (cached.expiresAt ?? Infinity) > Date.now()
      const entry = isUsable ? cached : createEntry(key, client, fetchToken)
      entry.waiterCount++
      signal.addEventListener('abort', () => removeWaiter(key, entry))
      return entry.token
    },
  }
}

// Supplies the access token of a sign-in, and refreshes it when it has expired (RFC 6749 §6).
import type { TokenEndpointResponse } from 'oauth4webapi'
import type { SignInScheme } from '../../../core/host-api/agent-entry'
import { Problem, getProblemText } from '../../../core/common/problem'
import { getExpiryTime } from './oauth'
import { OAuthError } from './oauth-error'
import { createProviderClient } from './provider-client'
import type { SessionStore, SignInSession } from './session-store'

const REFRESH_TIMEOUT_SECONDS = 30

export interface SessionTokens {
  /** Concurrent calls share one refresh, because a provider that rotates refresh tokens accepts each only once. */
  get(scheme: SignInScheme, fetchToken: typeof fetch): Promise<string>
  /** Called after a 401, so that the next request refreshes `accessToken`. The rejected request is not retried. */
  invalidate(scheme: SignInScheme, accessToken: string): void
}

type TokenFields = Pick<SignInSession, 'accessToken' | 'expiresAt' | 'refreshToken'>

/** A provider that does not rotate refresh tokens omits `refresh_token`, and `previousRefreshToken` stays valid. */
export const toTokenFields = (tokens: TokenEndpointResponse, previousRefreshToken?: string): TokenFields => ({
  accessToken: tokens.access_token,
  expiresAt: tokens.expires_in === undefined ? undefined : getExpiryTime(tokens.expires_in),
  refreshToken: tokens.refresh_token ?? previousRefreshToken,
})

const createSessionEndedProblem = (detail?: string): Problem =>
  new Problem({
    en: `The request was not sent, because the sign-in has ended${detail ? ` (${detail})` : ''}. Sign in again.`,
    zh: `登录已失效${detail ? `（${detail}）` : ''}，请求没有发出。请重新登录。`,
  })

const createRefreshTimeoutProblem = (): Problem =>
  new Problem({
    en: `The provider did not respond within ${REFRESH_TIMEOUT_SECONDS} s. Try again later.`,
    zh: `提供方在 ${REFRESH_TIMEOUT_SECONDS} 秒内没有响应，请稍后再试。`,
  })

function createRefreshProblem(error: unknown): Problem {
  const { en, zh } = getProblemText(error)
  return new Problem({
    en: `Could not refresh the sign-in, so the request was not sent: ${en}`,
    zh: `未能刷新登录状态，请求没有发出：${zh}`,
  })
}

/** No caller can abort it, because an abandoned response would lose the rotated refresh token. Only a timeout does. */
async function requestRefresh(
  config: SignInScheme,
  session: SignInSession,
  refreshToken: string,
  fetchToken: typeof fetch,
): Promise<TokenEndpointResponse> {
  const metadata = { ...session.metadata, token_endpoint: config.refreshUrl || session.metadata.token_endpoint }
  const controller = new AbortController()
  const { oauth, sendRequest } = await createProviderClient({
    config,
    metadata,
    fetch: fetchToken,
    signal: controller.signal,
  })
  const timer = setTimeout(() => controller.abort(createRefreshTimeoutProblem()), REFRESH_TIMEOUT_SECONDS * 1000)
  return sendRequest({
    send: (server, client, authentication, options) =>
      oauth.refreshTokenGrantRequest(server, client, authentication, refreshToken, options),
    process: oauth.processRefreshTokenResponse,
  }).finally(() => clearTimeout(timer))
}

export function createSessionTokens(sessions: SessionStore): SessionTokens {
  const pendingRefreshes = new Map<string, Promise<string>>()

  async function endSession(sessionId: string, detail?: string): Promise<never> {
    await sessions.set(sessionId, undefined)
    throw createSessionEndedProblem(detail)
  }

  async function refreshSession(
    scheme: SignInScheme,
    session: SignInSession,
    fetchToken: typeof fetch,
  ): Promise<string> {
    const { sessionId } = scheme
    const { refreshToken } = session
    if (!refreshToken) return endSession(sessionId)
    const tokens = await requestRefresh(scheme, session, refreshToken, fetchToken).catch((error: unknown) => {
      if (error instanceof OAuthError && !error.isTransient) return endSession(sessionId, error.detail)
      throw createRefreshProblem(error)
    })
    // The user may have signed out during the request.
    if (!sessions.get(sessionId)) throw createSessionEndedProblem()
    await sessions.set(sessionId, { ...session, ...toTokenFields(tokens, refreshToken) })
    return tokens.access_token
  }

  return {
    async get(scheme, fetchToken) {
      const { sessionId } = scheme
      const session = sessions.get(sessionId)
      if (!session) throw createSessionEndedProblem()
      if ((session.expiresAt ?? Infinity) > Date.now()) return session.accessToken
      const refresh =
        pendingRefreshes.get(sessionId) ??
        refreshSession(scheme, session, fetchToken).finally(() => pendingRefreshes.delete(sessionId))
      pendingRefreshes.set(sessionId, refresh)
      return refresh
    },
    invalidate({ sessionId }, accessToken) {
      const session = sessions.get(sessionId)
      if (session?.refreshToken && session.accessToken === accessToken)
        void sessions.set(sessionId, { ...session, expiresAt: 0 })
    },
  }
}

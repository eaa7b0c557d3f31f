// The OAuth2 access token of a request, from either the client credentials grant or a sign-in.
import type { Credential } from '../../../core/host-api/agent-entry'
import { createTokenCache } from './oauth'
import type { SessionStore } from './session-store'
import { createSessionTokens } from './session-tokens'

/** The token of one request. */
export interface TokenSource {
  getToken(fetchToken: typeof fetch): Promise<string>
  /** Called when the agent responds with 401. */
  invalidateToken(): void
  /** Called when the request ends, so that a token request which only it waited for is aborted. */
  close?(): void
}

export interface AccessTokens {
  /** Removes a sign-in that has no session, so that a public card stays readable and the agent can answer 401. */
  omitEndedSignIn(credential: Credential): Credential
  /** Returns undefined if `scheme` needs no token. */
  createSource(scheme: Credential['scheme']): TokenSource | undefined
  listClientTokens(): string[]
}

export function createAccessTokens(sessions: SessionStore): AccessTokens {
  const clientTokens = createTokenCache()
  const sessionTokens = createSessionTokens(sessions)
  return {
    listClientTokens: clientTokens.listTokens,
    omitEndedSignIn(credential) {
      const { scheme } = credential
      const hasEnded = scheme?.type === 'sign-in' && !sessions.get(scheme.sessionId)
      return hasEnded ? { ...credential, scheme: undefined } : credential
    },
    createSource(scheme) {
      if (scheme?.type === 'oauth2') {
        const controller = new AbortController()
        return {
          getToken: (fetchToken) => clientTokens.get(scheme, fetchToken, controller.signal),
          invalidateToken: () => clientTokens.invalidate(scheme),
          close: () => controller.abort(),
        }
      }
      if (scheme?.type !== 'sign-in') return undefined
      let accessToken = ''
      return {
        async getToken(fetchToken) {
          accessToken = await sessionTokens.get(scheme, fetchToken)
          return accessToken
        },
        invalidateToken: () => sessionTokens.invalidate(scheme, accessToken),
      }
    },
  }
}

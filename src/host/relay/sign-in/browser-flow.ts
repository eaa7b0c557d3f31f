// The authorization code grant with PKCE (RFC 7636), and OpenID Connect on top of it.
import type { TokenEndpointResponse } from 'oauth4webapi'
import { DEFAULT_REDIRECT_URI } from '../../../core/host-api/sign-in'
import { OAuthError } from '../auth/oauth-error'
import { toInvalidResponseProblem } from '../auth/oauth-response'
import type { FlowContext } from './flow-context'
import { startRedirectListener } from './redirect-listener'

const REGISTRATION_ERROR_CODE = /\b(?:(?:invalid|unauthorized)_client|invalid_redirect_uri|redirect_uri_mismatch)\b/

const rejectedRequestWarning = {
  en: 'The provider answered this link with HTTP 400. The client ID or the redirect URI is probably not registered there; open the link to read its message.',
  zh: '提供方对此链接返回了 HTTP 400。客户端 ID 或重定向 URI 可能没有登记，请打开链接查看它的说明。',
}

/** The values that tie the redirect and the token request to one authorization request. */
interface AuthorizationRequest {
  redirectUri: string
  state: string
  codeVerifier: string
  /** Set for OpenID Connect. */
  nonce?: string
}

async function buildAuthorizationUrl(context: FlowContext, request: AuthorizationRequest): Promise<URL> {
  const { providerClient, config, scopes } = context
  const parameters = {
    response_type: 'code',
    client_id: config.clientId,
    redirect_uri: request.redirectUri,
    scope: scopes.join(' '),
    state: request.state,
    code_challenge: await providerClient.oauth.calculatePKCECodeChallenge(request.codeVerifier),
    code_challenge_method: 'S256',
    nonce: request.nonce,
    // Without it, a provider ignores `offline_access` (OpenID Connect Core §11).
    prompt: scopes.includes('offline_access') ? 'consent' : undefined,
  }
  const url = new URL(context.authorizationUrl)
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value)
  return url
}

/**
 * For an unknown client or redirect URI, a provider shows an error page and does not redirect (RFC 6749 §4.1.2.1), so
 * the browser would never return. Requesting `url` first finds that page, and puts `url` in the trace. Resolves to true
 * for status 400 without a known error code, which is only a hint: some providers reject whatever is not a browser.
 */
async function probeAuthorizationUrl({ fetch, signal }: FlowContext, url: URL): Promise<boolean> {
  const response = await fetch(url, { redirect: 'manual', signal })
  const page = await response.text()
  if (response.status !== 400) return false
  const code = REGISTRATION_ERROR_CODE.exec(page)?.[0]
  if (code) throw new OAuthError({ host: url.host, code })
  return true
}

function validateRedirect(context: FlowContext, query: URLSearchParams, state: string): URLSearchParams {
  const { oauth, metadata } = context.providerClient
  const { host } = context.authorizationUrl
  const code = query.get('error')
  if (code) throw new OAuthError({ host, code, description: query.get('error_description') ?? undefined })
  // Without metadata there is no issuer to compare `iss` with.
  const server = { ...metadata, issuer: metadata.issuer ?? (query.get('iss') || host) }
  try {
    return oauth.validateAuthResponse(server, { client_id: context.config.clientId }, query, state)
  } catch (error) {
    throw toInvalidResponseProblem(error, host)
  }
}

function exchangeCode(
  context: FlowContext,
  { redirectUri, state, codeVerifier, nonce }: AuthorizationRequest,
  query: URLSearchParams,
): Promise<TokenEndpointResponse> {
  const { oauth, sendRequest } = context.providerClient
  const parameters = validateRedirect(context, query, state)
  return sendRequest({
    send: (server, client, authentication, options) =>
      oauth.authorizationCodeGrantRequest(
        server,
        client,
        authentication,
        parameters,
        redirectUri,
        codeVerifier,
        options,
      ),
    process: (server, client, response) =>
      oauth.processAuthorizationCodeResponse(server, client, response, { expectedNonce: nonce }),
    usesIdToken: true,
  })
}

export async function runBrowserFlow(context: FlowContext): Promise<TokenEndpointResponse> {
  const { providerClient, config, scopes, log, signal } = context
  const { oauth, metadata } = providerClient
  const state = oauth.generateRandomState()
  const listener = await startRedirectListener(config.redirectUri || DEFAULT_REDIRECT_URI, state, log)
  try {
    const request = {
      redirectUri: listener.redirectUri,
      state,
      codeVerifier: oauth.generateRandomCodeVerifier(),
      nonce: metadata.issuer && scopes.includes('openid') ? oauth.generateRandomNonce() : undefined,
    }
    const url = await buildAuthorizationUrl(context, request)
    const isRejected = await probeAuthorizationUrl(context, url)
    context.onPrompt({ url: url.href, warning: isRejected ? rejectedRequestWarning : undefined })
    return await exchangeCode(context, request, await listener.waitForRedirect(signal))
  } finally {
    await listener.close()
  }
}

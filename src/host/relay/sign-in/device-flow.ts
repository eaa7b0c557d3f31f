// The device authorization grant (RFC 8628).
import { setTimeout as sleep } from 'node:timers/promises'
import type { DeviceAuthorizationResponse, TokenEndpointResponse } from 'oauth4webapi'
import { OAuthError, ProviderNetworkProblem } from '../auth/oauth-error'
import { requireHttpUrl } from '../http/url'
import type { FlowContext } from './flow-context'

const DEFAULT_INTERVAL_SECONDS = 5
const SLOW_DOWN_SECONDS = 5
/** Bounds the provider's `interval`, so that it can neither cause a flood of requests nor overflow a timer. */
const MIN_INTERVAL_SECONDS = 1
const MAX_INTERVAL_SECONDS = 300
/** After this many consecutive polls without a response, the token URL is probably wrong. */
const MAX_NETWORK_FAILURES = 3

async function pollForTokens(
  { providerClient, authorizationUrl, signal }: FlowContext,
  authorization: DeviceAuthorizationResponse,
): Promise<TokenEndpointResponse> {
  const { oauth, sendRequest } = providerClient
  const deadline = Date.now() + authorization.expires_in * 1000
  let intervalSeconds = Math.max(authorization.interval ?? DEFAULT_INTERVAL_SECONDS, MIN_INTERVAL_SECONDS)
  let networkFailureCount = 0
  while (Date.now() < deadline) {
    await sleep(Math.min(intervalSeconds, MAX_INTERVAL_SECONDS) * 1000, undefined, { signal })
    try {
      return await sendRequest({
        send: (server, client, authentication, options) =>
          oauth.deviceCodeGrantRequest(server, client, authentication, authorization.device_code, options),
        process: oauth.processDeviceCodeResponse,
        usesIdToken: true,
      })
    } catch (error) {
      networkFailureCount = error instanceof ProviderNetworkProblem ? networkFailureCount + 1 : 0
      if (networkFailureCount > 0 && networkFailureCount < MAX_NETWORK_FAILURES) {
        // The code is still valid, so polling continues at a lower frequency (§3.5).
        intervalSeconds *= 2
        continue
      }
      if (!(error instanceof OAuthError)) throw error
      if (error.code === 'slow_down' || error.isTransient) intervalSeconds += SLOW_DOWN_SECONDS
      else if (error.code !== 'authorization_pending') throw error
    }
  }
  throw new OAuthError({ host: authorizationUrl.host, code: 'expired_token' })
}

export async function runDeviceFlow(context: FlowContext): Promise<TokenEndpointResponse> {
  const { oauth, sendRequest } = context.providerClient
  const parameters = new URLSearchParams(context.scopes.length > 0 ? { scope: context.scopes.join(' ') } : {})
  const authorization = await sendRequest({
    send: (server, client, authentication, options) =>
      oauth.deviceAuthorizationRequest(server, client, authentication, parameters, options),
    process: oauth.processDeviceAuthorizationResponse,
  })
  const url = requireHttpUrl(authorization.verification_uri_complete ?? authorization.verification_uri)
  const verificationUrl = requireHttpUrl(authorization.verification_uri).href
  context.onPrompt({ url: url.href, userCode: authorization.user_code, verificationUrl })
  return pollForTokens(context, authorization)
}

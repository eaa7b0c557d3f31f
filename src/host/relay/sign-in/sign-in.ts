// Gets a session from a provider, and revokes one. Every exchange goes through the relay, and so is recorded.
import { readString } from '../../../core/common/json-fields'
import { createInvalidProblem } from '../../../core/common/problem'
import type { SignInConfig } from '../../../core/host-api/sign-in'
import { parties } from '../../../core/trace/format/record'
import type { TraceLog } from '../../traces/trace-log'
import { createProviderClient, type ProviderMetadata } from '../auth/provider-client'
import type { SignInSession } from '../auth/session-store'
import { toTokenFields } from '../auth/session-tokens'
import { createProviderFetch } from '../fetch'
import type { Relay } from '../relay'
import { runBrowserFlow } from './browser-flow'
import { runDeviceFlow } from './device-flow'
import type { SignInRequest } from './flow-context'
import { resolveProvider } from './provider-metadata'

const createRecordingFetch = (relay: Relay, log: TraceLog): typeof fetch =>
  createProviderFetch(relay.createSender({ log, from: parties.client }))

/** `offline_access` is requested by default, and a provider that does not know it would reject the request. */
function selectScopes({ scope = '' }: SignInConfig, { scopes_supported: supportedScopes }: ProviderMetadata): string[] {
  const isOffline = supportedScopes?.includes('offline_access') ?? true
  return scope.split(/\s+/).filter((name) => name && (isOffline || name !== 'offline_access'))
}

export async function requestSession(relay: Relay, request: SignInRequest): Promise<SignInSession> {
  const { config, log, signal } = request
  if (!config.clientId)
    throw createInvalidProblem(
      'Give the client ID under which Baton is registered at the provider.',
      '请填写 Baton 在提供方登记的客户端 ID。',
    )
  const fetch = createRecordingFetch(relay, log)
  const { metadata, authorizationUrl } = await resolveProvider(config, fetch, signal)
  const providerClient = await createProviderClient({ config, metadata, fetch, signal })
  const runFlow = config.flow === 'device' ? runDeviceFlow : runBrowserFlow
  const scopes = selectScopes(config, metadata)
  const tokens = await runFlow({ ...request, providerClient, authorizationUrl, scopes, fetch })
  const claims = providerClient.oauth.getValidatedIdTokenClaims(tokens)
  const account = readString(claims?.email ?? claims?.preferred_username ?? claims?.name ?? claims?.sub)
  return { metadata, account, ...toTokenFields(tokens) }
}

/** Resolves to false if the provider has no revocation endpoint. Revoking a refresh token ends its grant (RFC 7009). */
export async function revokeSession(
  relay: Relay,
  config: SignInConfig,
  { metadata, refreshToken, accessToken }: SignInSession,
  log: TraceLog,
): Promise<boolean> {
  if (!metadata.revocation_endpoint) return false
  const { oauth, sendRequest } = await createProviderClient({
    config,
    metadata,
    fetch: createRecordingFetch(relay, log),
  })
  await sendRequest({
    send: (server, client, authentication, options) =>
      oauth.revocationRequest(server, client, authentication, refreshToken ?? accessToken, options),
    process: (_server, _client, response) => oauth.processRevocationResponse(response),
  })
  return true
}

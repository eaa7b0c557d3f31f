// Finds a provider's endpoints, in the configuration and in the provider's metadata.
import { tryParseJson } from '../../../core/common/json'
import { createInvalidProblem, Problem } from '../../../core/common/problem'
import type { SignInConfig } from '../../../core/host-api/sign-in'
import { isLoopback } from '../../../core/protocol/url'
import { providerMetadataSchema, type ProviderMetadata } from '../auth/provider-client'
import { requireHttpUrl } from '../http/url'

/** A card gives the URL of the metadata, and a person usually gives the issuer. */
function getMetadataUrl(issuerUrl: string): URL {
  const url = requireHttpUrl(issuerUrl)
  if (!/\/\.well-known\/|\.json$/.test(url.pathname))
    url.pathname = `${url.pathname.replace(/\/$/, '')}/.well-known/openid-configuration`
  return url
}

async function fetchMetadata(url: URL, fetchDocument: typeof fetch, signal: AbortSignal): Promise<ProviderMetadata> {
  const response = await fetchDocument(url, { headers: { Accept: 'application/json' }, signal })
  const metadata = providerMetadataSchema.safeParse(tryParseJson(await response.text())).data
  if (!response.ok || !metadata?.issuer)
    throw new Problem({
      en: `${url.href} has no provider metadata (HTTP ${response.status}). Check the issuer URL.`,
      zh: `${url.href} 没有提供方的元数据（HTTP ${response.status}）。请检查签发方 URL。`,
    })
  // RFC 8414 §6.2. The paths are not compared, because multi-tenant providers serve metadata at several.
  if (URL.parse(metadata.issuer)?.origin !== url.origin)
    throw new Problem({
      en: `The metadata at ${url.origin} is that of another issuer, ${metadata.issuer}. If you trust that issuer, use its URL.`,
      zh: `${url.origin} 上的元数据属于另一个签发方 ${metadata.issuer}。如果信任该签发方，请改用它的 URL。`,
    })
  return metadata
}

/** A card's `oauth2MetadataUrl` only adds to the endpoints beside it, so its failure does not prevent the sign-in. */
async function discoverProvider(
  { issuerUrl, authorizationUrl, tokenUrl }: SignInConfig,
  fetchDocument: typeof fetch,
  signal: AbortSignal,
): Promise<ProviderMetadata | undefined> {
  try {
    return issuerUrl ? await fetchMetadata(getMetadataUrl(issuerUrl), fetchDocument, signal) : undefined
  } catch (error) {
    if (authorizationUrl && tokenUrl && !signal.aborted) return undefined
    throw error
  }
}

/** The user logs in on an HTTPS page, and could not see that the code, the secret or a token then travels without TLS. */
function assertNoTlsDowngrade(endpoints: (string | undefined)[]): void {
  const urls = endpoints.flatMap((endpoint) => URL.parse(endpoint ?? '') ?? [])
  const plaintextUrl = urls.find((url) => url.protocol === 'http:' && !isLoopback(url))
  if (!plaintextUrl || !urls.some((url) => url.protocol === 'https:')) return
  throw createInvalidProblem(
    `The provider uses HTTPS, but its endpoint at ${plaintextUrl.origin} does not, which would expose the tokens. Correct that URL in the card, the provider’s metadata or the sign-in form.`,
    `提供方使用 HTTPS，但它在 ${plaintextUrl.origin} 的端点没有使用，这会暴露令牌。请在名片、提供方的元数据或登录表单中更正该 URL。`,
  )
}

export interface Provider {
  metadata: ProviderMetadata
  /** The endpoint at which `config.flow` starts. */
  authorizationUrl: URL
}

export async function resolveProvider(
  config: SignInConfig,
  fetchDocument: typeof fetch,
  signal: AbortSignal,
): Promise<Provider> {
  const endpointField = config.flow === 'device' ? 'device_authorization_endpoint' : 'authorization_endpoint'
  const discovered = await discoverProvider(config, fetchDocument, signal)
  const authorizationUrl = config.authorizationUrl || discovered?.[endpointField]
  const tokenUrl = config.tokenUrl || discovered?.token_endpoint
  if (discovered && !authorizationUrl)
    throw createInvalidProblem(
      `${discovered.issuer} does not offer this flow: its metadata has no ${endpointField}. Choose the other flow.`,
      `${discovered.issuer} 不支持此流程：它的元数据中没有 ${endpointField}。请改用另一种流程。`,
    )
  if (!authorizationUrl || !tokenUrl)
    throw createInvalidProblem(
      'The provider is unknown. Give its issuer URL, or both its authorization URL and its token URL.',
      '尚未指定提供方。请填写签发方 URL，或同时填写授权 URL 和令牌 URL。',
    )
  if (config.refreshUrl) requireHttpUrl(config.refreshUrl)
  assertNoTlsDowngrade([
    discovered?.issuer,
    authorizationUrl,
    tokenUrl,
    config.refreshUrl,
    discovered?.revocation_endpoint,
  ])
  return {
    metadata: { ...discovered, [endpointField]: authorizationUrl, token_endpoint: requireHttpUrl(tokenUrl).href },
    authorizationUrl: requireHttpUrl(authorizationUrl),
  }
}

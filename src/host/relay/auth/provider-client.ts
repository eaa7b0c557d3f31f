// Sends an OAuth2 client's requests to its provider with oauth4webapi, which is loaded on first use.
import type * as OAuth from 'oauth4webapi'
import * as z from 'zod'
import type { JsonObject } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import type { SignInConfig } from '../../../core/host-api/sign-in'
import { replaceBodyCredentials } from '../../../core/trace/masking/http-credentials'
import { OAuthError, ProviderNetworkProblem } from './oauth-error'
import { readOAuthResponse, toInvalidResponseProblem } from './oauth-response'

/** The fields of a provider's metadata (RFC 8414 §2) that Baton uses. */
export const providerMetadataSchema = z.lazy(() =>
  z.object({
    /** Undefined if the card gives only the endpoints. */
    issuer: z.string().optional().catch(undefined),
    authorization_endpoint: z.string().optional().catch(undefined),
    device_authorization_endpoint: z.string().optional().catch(undefined),
    token_endpoint: z.string(),
    revocation_endpoint: z.string().optional().catch(undefined),
    scopes_supported: z.array(z.string()).optional().catch(undefined),
    id_token_signing_alg_values_supported: z.array(z.string()).optional().catch(undefined),
    authorization_response_iss_parameter_supported: z.boolean().optional().catch(undefined),
  }),
)
export type ProviderMetadata = z.output<typeof providerMetadataSchema>

type RequestOptions = OAuth.TokenEndpointRequestOptions

/** The first arguments of oauth4webapi's functions. */
type Parties = [server: OAuth.AuthorizationServer, client: OAuth.Client]

export interface ProviderRequest<Result> {
  send(...args: [...Parties, OAuth.ClientAuth, RequestOptions]): Promise<Response>
  process(...args: [...Parties, Response]): Promise<Result>
  /** An ID token is validated only if this is set and the issuer is known. Otherwise it is discarded. */
  usesIdToken?: boolean
}

export interface ProviderClient {
  oauth: typeof OAuth
  metadata: ProviderMetadata
  /** Rejects with an `OAuthError` for an error response, and with another `Problem` for any other failure. */
  sendRequest<Result>(request: ProviderRequest<Result>): Promise<Result>
}

export interface ProviderClientOptions {
  config: SignInConfig
  metadata: ProviderMetadata
  fetch: typeof fetch
  signal?: AbortSignal
}

function listFormSecrets(form: URLSearchParams): string[] {
  const secrets: string[] = []
  replaceBodyCredentials(form.toString(), {
    replace({ value }) {
      secrets.push(value)
      return value
    },
  })
  return secrets
}

export async function createProviderClient(options: ProviderClientOptions): Promise<ProviderClient> {
  const { config, metadata, fetch, signal } = options
  const { clientId, clientSecret } = config
  const oauth = await import('oauth4webapi')
  const server = { ...metadata, issuer: metadata.issuer ?? metadata.token_endpoint }
  const client = { client_id: clientId }
  // Every provider must accept Basic authentication (RFC 6749 §2.3.1), but many read only the form fields.
  const formAuthentication = clientSecret ? oauth.ClientSecretPost(clientSecret) : oauth.None()
  let authentication = clientSecret ? oauth.ClientSecretBasic(clientSecret) : formAuthentication

  async function sendOnce<Result>({ send, process, usesIdToken }: ProviderRequest<Result>): Promise<Result> {
    let host = ''
    async function fetchJson(url: string, init: OAuth.CustomFetchOptions<'POST', URLSearchParams>): Promise<Response> {
      host = new URL(url).host
      const response = await fetch(url, { ...init, signal }).catch((error: unknown) => {
        throw new ProviderNetworkProblem(getProblemText(error))
      })
      const secrets = [...listFormSecrets(init.body), ...(clientSecret ? [clientSecret] : [])]
      const json: JsonObject = await readOAuthResponse(response, host, secrets)
      if (response.status >= 500 || response.status === 429)
        throw new OAuthError({ host, code: `HTTP ${response.status}`, status: response.status })
      if (!response.ok) throw new Error(`HTTP ${response.status}`)
      return Response.json(usesIdToken && metadata.issuer ? json : { ...json, id_token: undefined })
    }
    try {
      // A provider on a development machine has no TLS. The user sees each URL before it is used.
      const requestOptions = { [oauth.customFetch]: fetchJson, [oauth.allowInsecureRequests]: true }
      return await process(server, client, await send(server, client, authentication, requestOptions))
    } catch (error) {
      throw toInvalidResponseProblem(error, host)
    }
  }

  async function sendRequest<Result>(request: ProviderRequest<Result>): Promise<Result> {
    try {
      return await sendOnce(request)
    } catch (error) {
      const isClientRejected = error instanceof OAuthError && /^(?:invalid|unauthorized)_client$/.test(error.code)
      if (!isClientRejected || authentication === formAuthentication) throw error
      authentication = formAuthentication
      return sendOnce(request)
    }
  }

  return { oauth, metadata, sendRequest }
}

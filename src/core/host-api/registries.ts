// The window's calls to agent registries. The host makes the requests, and stores neither the login nor its token.
import type { RegistryListing } from '../client/registry/agent-list'
import type { JsonObject } from '../common/json'

export interface RegistryLogin {
  user: string
  password: string
}

export interface RegistryRequest {
  url: string
  /** A Nacos namespace id. The default is the `namespaceId` in `url`, or `public`. */
  namespace?: string
  /** Sent only to the origin of `url`. */
  login?: RegistryLogin
  /** A bearer token, used if there is no `login`. Sent only to the origin of `url`. */
  token?: string
  /** The `Accept-Language` value of the requests. */
  locale?: string
}

export interface RegistryCalls {
  'registries.list'(request: RegistryRequest): RegistryListing
  /** `entryUrl` is the `url` of a listed agent whose card the registry holds. The default is `url`. */
  'registries.readCard'(request: RegistryRequest & { entryUrl?: string }): JsonObject
}

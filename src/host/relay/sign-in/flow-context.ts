import type { SignInConfig, SignInPrompt } from '../../../core/host-api/sign-in'
import type { TraceLog } from '../../traces/trace-log'
import type { ProviderClient } from '../auth/provider-client'

/** What the caller of a sign-in supplies. */
export interface SignInRequest {
  config: SignInConfig
  /** Records the exchanges with the provider and the browser. */
  log: TraceLog
  signal: AbortSignal
  /** Called once, when the user must continue in a browser. */
  onPrompt(prompt: SignInPrompt): void
}

/** The input of the browser flow and of the device flow. */
export interface FlowContext extends SignInRequest {
  providerClient: ProviderClient
  authorizationUrl: URL
  scopes: string[]
  fetch: typeof fetch
}

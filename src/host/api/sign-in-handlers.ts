// The handlers of the window's `signIn.*` calls. None of them returns a token.
import { parseWithSchema } from '../../core/common/schema'
import {
  providerUrlFields,
  signInConfigSchema,
  type SignInConfig,
  type SignInPrompt,
} from '../../core/host-api/sign-in'
import type { CallHandlers, CallName } from '../../core/host-api/socket'
import { createAgentNotFoundError } from '../agent-registry/locate'
import type { Host } from '../host'

/** The fields that determine where a client secret is sent, and for which client. */
const clientFields = ['clientId', ...providerUrlFields] as const

export function createSignInHandlers(host: Host): CallHandlers<CallName & `signIn.${string}`> {
  const { state, agentRegistry, credentials, traces, signIns } = host
  /** By trace id. A finished attempt is kept until the window has its result. */
  const attempts = new Map<string, { controller: AbortController; result: Promise<void> }>()

  /** The window never has the stored secret. It is reused only for the same client at the same provider. */
  function addStoredSecret(agentId: string, config: SignInConfig): SignInConfig {
    const scheme = credentials.get(agentId)?.credential.scheme
    if (config.clientSecret !== undefined || scheme?.type !== 'sign-in') return config
    const isSameClient = clientFields.every((field) => (scheme[field] ?? '') === (config[field] ?? ''))
    return isSameClient ? { ...config, clientSecret: scheme.clientSecret } : config
  }

  return {
    'signIn.start'({ id, traceId, config: enteredConfig }) {
      const agent = state.current.agents.find((entry) => entry.id === id)
      if (!agent) throw createAgentNotFoundError(id, agentRegistry)
      const config = addStoredSecret(id, parseWithSchema(signInConfigSchema, enteredConfig))
      const controller = new AbortController()
      const { promise: prompt, resolve: onPrompt, reject } = Promise.withResolvers<SignInPrompt>()
      const result = signIns.signIn(agent, { config, log: traces.find(traceId), signal: controller.signal, onPrompt })
      attempts.set(traceId, { controller, result })
      result.catch(reject)
      prompt.catch(() => attempts.delete(traceId))
      return prompt
    },
    'signIn.wait': ({ traceId }) =>
      attempts.get(traceId)?.result.finally(() => attempts.delete(traceId)) ??
      Promise.reject(new Error('No sign-in is pending for this traceId.')),
    'signIn.cancel': ({ traceId }) => attempts.get(traceId)?.controller.abort(),
    'signIn.signOut': async ({ id, traceId }) => ({ isRevoked: await signIns.signOut(id, traces.find(traceId)) }),
  }
}

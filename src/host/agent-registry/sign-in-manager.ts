// Signs in to an agent's provider and out again, and keeps the agent's credential in step.
import { Problem } from '../../core/common/problem'
import type { AgentAddress } from '../../core/client/connection/agent-address'
import type { CredentialStore } from '../relay/auth/credentials'
import type { Relay } from '../relay/relay'
import type { SignInRequest } from '../relay/sign-in/flow-context'
import type { TraceLog } from '../traces/trace-log'
import type { AgentRegistry } from './agent-registry'
import { extendGrant } from './extend-grant'

export interface SignInManager {
  /**
   * Makes the session the agent's credential, beside its headers and client certificate. A failure changes nothing.
   * It cancels a pending sign-in of the same agent. With `isTemporary`, the credential lasts until the process exits.
   */
  signIn(agent: AgentAddress, request: SignInRequest, options?: { isTemporary: boolean }): Promise<void>
  /** Deletes the tokens, then asks the provider to revoke them. Resolves to whether the provider did. */
  signOut(agentId: string, log: TraceLog): Promise<boolean>
  /** Cancels every pending sign-in. */
  close(): Promise<void>
}

interface SignInManagerDependencies {
  relay: Relay
  agentRegistry: AgentRegistry
  credentials: CredentialStore
}

const createCanceledProblem = (): Problem => new Problem({ en: 'The sign-in was canceled.', zh: '登录已取消。' })

const createReplacedProblem = (): Problem =>
  new Problem({
    en: 'The sign-in was canceled, because another one has started for this agent. Continue in the window that started it.',
    zh: '登录已取消，因为该智能体开始了另一次登录。请在发起它的窗口中继续。',
  })

export function createSignInManager({ relay, agentRegistry, credentials }: SignInManagerDependencies): SignInManager {
  const pendingSignIns = new Map<string, { controller: AbortController; result: Promise<void> }>()
  credentials.sessions.subscribe(agentRegistry.publishState)

  async function runSignIn(agent: AgentAddress, request: SignInRequest, isTemporary: boolean): Promise<void> {
    const { requestSession } = await import('../relay/sign-in/sign-in')
    const session = await requestSession(relay, request)
    request.signal.throwIfAborted()
    const isRemoved = !isTemporary && !agentRegistry.saved.has(agent.id) && !agentRegistry.hosted.has(agent.id)
    if (isRemoved) throw createCanceledProblem()
    const sessionId = crypto.randomUUID()
    await credentials.sessions.set(sessionId, session)
    const scheme = { ...request.config, type: 'sign-in', sessionId } as const
    const grant = extendGrant({ agentRegistry, credentials }, agent, { scheme })
    if (isTemporary) credentials.setTemporary(agent.id, grant)
    else await credentials.set(agent.id, grant)
    agentRegistry.publishState()
  }

  async function cancelSignIn(agentId: string): Promise<void> {
    const pending = pendingSignIns.get(agentId)
    pending?.controller.abort()
    await Promise.allSettled([pending?.result])
  }

  return {
    async signIn(agent, request, { isTemporary } = { isTemporary: false }) {
      const controller = new AbortController()
      const signal = AbortSignal.any([controller.signal, request.signal])
      // The earlier sign-in must release its redirect port first.
      const result = cancelSignIn(agent.id).then(() => runSignIn(agent, { ...request, signal }, isTemporary))
      pendingSignIns.set(agent.id, { controller, result })
      try {
        await result
      } catch (error) {
        if (!signal.aborted) throw error
        const isReplaced = !request.signal.aborted && pendingSignIns.get(agent.id)?.result !== result
        throw isReplaced ? createReplacedProblem() : createCanceledProblem()
      } finally {
        if (pendingSignIns.get(agent.id)?.result === result) pendingSignIns.delete(agent.id)
      }
    },
    async signOut(agentId, log) {
      const scheme = credentials.get(agentId)?.credential.scheme
      if (scheme?.type !== 'sign-in') return false
      const session = credentials.sessions.get(scheme.sessionId)
      if (!session) return false
      await credentials.sessions.set(scheme.sessionId, undefined)
      const { revokeSession } = await import('../relay/sign-in/sign-in')
      return revokeSession(relay, scheme, session, log)
    },
    async close() {
      await Promise.all(Array.from(pendingSignIns.keys(), cancelSignIn))
    },
  }
}

// The sign-in form of each agent, and the attempt that it started. The client secret is only in memory.
import { create } from 'zustand'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import type { SignInConfig, SignInPrompt } from '../../../core/host-api/sign-in'
import { callHost } from '../../host-client/host'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'
import { setDraft, useDraft, type DraftKey } from '../../state/drafts/draft-store'

export interface SignInAttempt {
  action: 'sign-in' | 'sign-out'
  traceId: string
  isPending: boolean
  /** Whether the trace has anything to show. */
  hasExchanges?: boolean
  prompt?: SignInPrompt
  problem?: LocalizedText
  /** After a sign-out, whether the provider has revoked the tokens. */
  isRevoked?: boolean
}

interface AgentSignInState {
  draft?: SignInConfig
  attempt?: SignInAttempt
}

const useSignInStore = create<Record<string, AgentSignInState | undefined>>(() => ({}))

export const useAgentSignInState = (agentId: string): AgentSignInState =>
  useSignInStore((agents) => agents[agentId]) ?? {}

const getAttempt = (agentId: string): SignInAttempt | undefined => useSignInStore.getState()[agentId]?.attempt

function updateAgent(agentId: string, change: AgentSignInState): void {
  useSignInStore.setState((agents) => ({ [agentId]: { ...agents[agentId], ...change } }))
}

const getStoredFormKey = (agentId: string): DraftKey => ['agent', agentId, 'sign-in']

/** The form as any window last left it, also before a reload or a restart. It has no client secret. */
export const useStoredSignInForm = (agentId: string): SignInConfig | undefined =>
  useDraft<SignInConfig | undefined>(getStoredFormKey(agentId), undefined)[0]

export function setSignInDraft(agentId: string, draft: SignInConfig | undefined): void {
  updateAgent(agentId, { draft })
  setDraft(getStoredFormKey(agentId), draft && { ...draft, clientSecret: undefined })
}

/** Cancels a pending sign-in, and forgets the result of a finished one. The form keeps its text. */
export function dismissAttempt(agentId: string): void {
  const attempt = getAttempt(agentId)
  if (attempt?.isPending) void callHost('signIn.cancel', { traceId: attempt.traceId })
  updateAgent(agentId, { attempt: undefined })
}

type AttemptRunner = (traceId: string, updateAttempt: (change: Partial<SignInAttempt>) => void) => Promise<void>

async function runAttempt(
  agentId: string,
  action: SignInAttempt['action'],
  title: string,
  run: AttemptRunner,
): Promise<void> {
  const { trace } = createTrace('check', title)
  const traceId = trace.header.id
  function updateAttempt(change: Partial<SignInAttempt>): void {
    const attempt = getAttempt(agentId)
    if (attempt?.traceId === traceId) updateAgent(agentId, { attempt: { ...attempt, ...change } })
  }
  updateAgent(agentId, { attempt: { action, traceId, isPending: true } })
  try {
    await run(traceId, updateAttempt)
  } catch (error) {
    updateAttempt({ problem: getProblemText(error) })
  }
  updateAttempt({ isPending: false, prompt: undefined, hasExchanges: trace.exchanges.length > 0 })
  releaseTrace(trace)
}

export function signIn(agentId: string, config: SignInConfig, traceTitle: string): Promise<void> {
  return runAttempt(agentId, 'sign-in', traceTitle, async (traceId, updateAttempt) => {
    updateAttempt({ prompt: await callHost('signIn.start', { id: agentId, traceId, config }) })
    await callHost('signIn.wait', { traceId })
    setSignInDraft(agentId, undefined)
  })
}

export function signOut(agentId: string, traceTitle: string): Promise<void> {
  return runAttempt(agentId, 'sign-out', traceTitle, async (traceId, updateAttempt) => {
    updateAttempt(await callHost('signIn.signOut', { id: agentId, traceId }))
  })
}

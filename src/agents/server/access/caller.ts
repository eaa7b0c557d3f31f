// Identifies the caller of a request, and decides whose tasks it may list and access: docs/safety.md.
import { hash } from 'node:crypto'
import { consumeProofHeader } from '../../shared/system/caller-proof'
import type { ReceivedRequest } from '../dependencies/server-dependencies'

export type StudentCallerId = `student:${string}`
export type CallerId = 'baton' | 'anonymous' | 'unknown' | `token:${string}` | StudentCallerId

/** A process of Baton that uses the agent's data directory. */
const BATON_CALLER = 'baton'
const ANONYMOUS_CALLER = 'anonymous'
/** The owner of a task from storage version 1, which did not record callers. */
export const UNKNOWN_CALLER = 'unknown'

/** `token` is the agent's configured token. The public token of the `demand-token` fault identifies no caller. */
export function createCallerIdentifier(
  token: string | undefined,
  proof: string,
): (request: ReceivedRequest) => CallerId {
  const tokenCaller = token === undefined ? undefined : (`token:${hash('sha256', token).slice(0, 32)}` as const)
  return (request) => {
    const hasProof = consumeProofHeader(request, proof)
    return tokenCaller ?? (hasProof ? BATON_CALLER : ANONYMOUS_CALLER)
  }
}

export const isStudent = (caller: CallerId): boolean => caller.startsWith('student:')

/** Any caller that knows a task's id may send it a message, unless that caller or the task's `owner` is a student. */
export const canContinueTask = (caller: CallerId, owner: CallerId): boolean =>
  caller === owner || !(isStudent(caller) || isStudent(owner))

/** The teacher's Baton may also read and cancel a student's task. */
export const canAccessTask = (caller: CallerId, owner: CallerId): boolean =>
  caller === BATON_CALLER || canContinueTask(caller, owner)

/** The owners of the tasks that `caller` may see when it names a context or a task. */
export const getOwnersForNamedContext = (caller: CallerId): CallerId[] =>
  isStudent(caller) ? [caller] : [caller, UNKNOWN_CALLER]

/** The owners of the tasks that `caller` may list. All callers with no credential share one id, so they must name a context. */
export function getListableOwners(caller: CallerId, contextId: string | undefined): CallerId[] {
  if (contextId || caller === BATON_CALLER) return getOwnersForNamedContext(caller)
  return caller === ANONYMOUS_CALLER ? [] : [caller]
}

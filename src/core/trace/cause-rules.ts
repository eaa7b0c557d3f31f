// The rules that choose a proxied call's caller and parent among the calls that were active when it arrived.
import type { Exchange, ExchangeCause } from './exchange'
import { parties, type RequestRecord } from './format/record'
import type { ActiveCall } from './active-calls'

export type Link = Omit<ExchangeCause, 'callee'>

/** A request from outside that a tap or the watch proxy recorded. */
export interface ProxiedCall {
  request: RequestRecord
  callee: string
  traceId?: string
  spanId?: string
  /** Set in the conversation or run that the call joined. */
  recordedParent?: Exchange
}

export const createLink = (caller: string, fields?: Partial<Link>): Link => ({
  caller,
  parent: undefined,
  isCallerInferred: false,
  isParentInferred: false,
  ...fields,
})

function getCommonValue<T>(calls: ActiveCall[], getValue: (call: ActiveCall) => T): T | undefined {
  const values = [...new Set(calls.map(getValue))]
  return values.length === 1 ? values[0] : undefined
}

/** `candidates` are the calls that the process of `caller` is working on. */
export function linkToKnownCaller(caller: string, candidates: ActiveCall[], traceId: string | undefined): Link {
  const tracedCalls = candidates.filter((candidate) => traceId !== undefined && candidate.traceId === traceId)
  const parent = getCommonValue(tracedCalls.length > 0 ? tracedCalls : candidates, ({ exchange }) => exchange)
  // The callee of the parent is the same process, perhaps under its LAN address or an agent's id.
  if (parent) return createLink(parent.callee, { parent, isParentInferred: tracedCalls.length === 0 })
  return createLink(getCommonValue(candidates, ({ exchange }) => exchange.callee) ?? caller)
}

/** For a call whose process is unknown, or serves several agents. Returns undefined if no candidate remains. */
export function linkByElimination(
  { callee, traceId, spanId }: ProxiedCall,
  candidates: ActiveCall[],
): Link | undefined {
  const possibleCauses = candidates.filter((candidate) => {
    const hasSameTrace = traceId !== undefined && candidate.traceId === traceId
    const hasOtherTrace = traceId !== undefined && candidate.traceId !== undefined && !hasSameTrace
    // A second call to a busy agent is a concurrent request far more often than a cycle.
    const formsCycle = candidate.exchange.callee === callee || candidate.root.callee === callee
    return !hasOtherTrace && !formsCycle && (hasSameTrace || !candidate.exchange.end)
  })
  if (possibleCauses.length === 0) return undefined
  const caller = getCommonValue(possibleCauses, ({ exchange }) => exchange.callee)
  // If several calls of one request are possible, that request is an ancestor whichever of them is the cause.
  const parent =
    getCommonValue(possibleCauses, ({ exchange }) => exchange) ?? getCommonValue(possibleCauses, ({ root }) => root)
  const isNamedByTraceparent = possibleCauses.length === 1 && parent?.id === spanId
  return createLink(caller ?? parties.unknown, {
    parent,
    isCallerInferred: caller !== undefined,
    isParentInferred: parent !== undefined && !isNamedByTraceparent,
  })
}

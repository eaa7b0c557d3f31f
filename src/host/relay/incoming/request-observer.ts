import type { ServerDependencies } from '../../../agents/server/dependencies/server-dependencies'
import { createFinding, type RuleName } from '../../../core/protocol/rules/registry'
import { getTimestamp, parties } from '../../../core/trace/format/record'
import type { HostStateStore } from '../../system/state-store'
import type { TraceStore } from '../../traces/trace-store'
import { createOutboundClients, STUDENT_VIA_ENTRY, VIA_HEADER } from '../outbound-clients'
import type { Relay } from '../relay'
import { recordIncomingRequest } from './record-request'
import { createRejectedCallQuota } from './rejected-call-quota'

/** Records an external client's request to a hosted agent. The relay has already recorded this process's own. */
export function createRequestObserver(
  relay: Relay,
  traces: TraceStore,
  state: HostStateStore,
): ServerDependencies['recordRequest'] {
  // The window labels a trace with an empty title by its kind, in the user's language.
  const getIncomingLog = traces.createRollingLog('incoming', '')
  const takeQuota = createRejectedCallQuota()
  return ({ agent, protocol, request, body, response, isUnauthorized, studentName, isOmitted }) => {
    const receivedVia = request.headers[VIA_HEADER.toLowerCase()]?.toString()
    const via = studentName === undefined ? receivedVia : [STUDENT_VIA_ENTRY, receivedVia].filter(Boolean).join(', ')
    // A student chooses the `traceparent` header, so it must not select the trace.
    const internalExchange = studentName === undefined ? relay.findInternalExchange(request) : undefined
    if (internalExchange) return createOutboundClients(relay, { ...internalExchange, from: agent }, via)
    const log = getIncomingLog()
    const quotaDecision = isUnauthorized ? takeQuota(agent) : 'record'
    if (isOmitted || quotaDecision === 'omit') return createOutboundClients(relay, { log, from: agent }, via)
    // Without its body, an unauthorized request would get the findings of a malformed A2A call.
    const fields = { protocol: isUnauthorized ? 'http' : protocol, from: parties.outside, studentName, to: agent, body }
    const id = recordIncomingRequest(log, fields, request, response)
    const recordFinding = (rule: RuleName): void =>
      log.append({ type: 'finding', t: getTimestamp(), exchange: id, finding: createFinding(rule) })
    if (isUnauthorized) recordFinding('call-unauthorized')
    if (quotaDecision === 'record-last') recordFinding('calls-omitted')
    const previous = state.current.incoming
    const traceId = log.header.id
    state.set({ incoming: { traceId, calls: previous?.traceId === traceId ? previous.calls + 1 : 1 } })
    return createOutboundClients(relay, { log, from: agent, parent: id }, via)
  }
}

// Adapts the relay to `RecordingTransport` for clients in this process, and to `OutboundClients` for hosted agents.
import type { OutboundClients } from '../../agents/shared/agent-definition'
import type { LocalizedText } from '../../core/common/localized-text'
import { createFinding } from '../../core/protocol/rules/registry'
import { createExchangeId, getTimestamp } from '../../core/trace/format/record'
import type { RecordSink } from '../../core/trace/recording/exchange-recorder'
import { Trace } from '../../core/trace/trace'
import type { RecordingTransport } from '../../core/trace/recording/transport'
import { createRelayFetch } from './fetch'
import { recordLocalCall } from './local-call'
import { createRecordSink, type RelayContext, type Relay } from './relay'

/** Lists the agents that a call has passed through, for loop detection. Modelled on CDN-Loop (RFC 8586). */
export const VIA_HEADER = 'Baton-Via'
/** The first entry of `VIA_HEADER` in a call chain that a student's request started. */
export const STUDENT_VIA_ENTRY = 'student'
const redactedErrorText = {
  en: 'An internal error occurred. The teacher can see its cause in the trace.',
  zh: '发生了内部错误。老师可以在追踪记录中查看原因。',
}
const processId = createExchangeId().slice(-8)

/** The transport's trace receives every record of `context.log`, including the hosted agents' outbound calls. */
export function createRecordingTransport(relay: Relay, context: RelayContext): RecordingTransport {
  const trace = new Trace(context.log.header)
  context.log.subscribe((records) => records.forEach((record) => trace.add(record)))
  return {
    trace,
    open(request) {
      const id = createExchangeId()
      relay.open(context, request, id)
      return id
    },
    abort: relay.abort,
    write: (record) => context.log.append({ ...record, t: getTimestamp() }),
  }
}

/** `context.log` may contain the caller's run, so a published flow's steps are added only to the transport's trace. */
function createDelegationTransport(relay: Relay, context: RelayContext, via: string): RecordingTransport {
  const trace = new Trace(context.log.header)
  const addToTrace: RecordSink = (record) => queueMicrotask(() => trace.add(record))
  return {
    trace,
    open({ step, headers, ...request }) {
      const id = createExchangeId()
      const onRecord: RecordSink = (record) => addToTrace(record.type === 'request' ? { ...record, step } : record)
      relay.open({ ...context, onRecord }, { ...request, headers: [...headers, [VIA_HEADER, via]] }, id)
      return id
    },
    abort: relay.abort,
    write(record) {
      const sink = record.type === 'finding' ? createRecordSink({ ...context, onRecord: addToTrace }) : addToTrace
      sink({ ...record, t: getTimestamp() })
    },
  }
}

function recordRedactedError({ log, parent }: RelayContext, cause: LocalizedText): LocalizedText {
  const finding = createFinding('error-redacted', { cause })
  log.append({ type: 'finding', t: getTimestamp(), exchange: parent, finding })
  return redactedErrorText
}

export function createOutboundClients(relay: Relay, context: RelayContext, via?: string): OutboundClients {
  const viaEntry = `${encodeURIComponent(context.from)}.${processId}`
  const callChain = via?.split(/\s*,\s*/) ?? []
  return {
    fetch: (protocol, to, credentials) =>
      createRelayFetch(relay.createSender({ ...context, credentials }), protocol, to),
    recordLocalCall: (request) => recordLocalCall(context, request),
    wire: () => createDelegationTransport(relay, context, via ? `${via}, ${viaEntry}` : viaEntry),
    redactError: (cause) => (callChain.includes(STUDENT_VIA_ENTRY) ? recordRedactedError(context, cause) : cause),
    reentered: callChain.includes(viaEntry),
  }
}

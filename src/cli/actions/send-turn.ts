// Sends one turn of a conversation whose turns use separate hosts but share one trace.
import { parties } from '../../core/trace/format/record'
import type { RecordingTransport } from '../../core/trace/recording/transport'
import type { Host } from '../../host/host'
import { createRecordingTransport } from '../../host/relay/outbound-clients'
import { sendMessage, type SendMessageParams, type SendMessageResult } from './send-message'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

export interface SendTurnParams extends Omit<SendMessageParams, 'traceCopy' | 'signIn' | 'traceTitle' | 'transport'> {
  /** The stored trace of the earlier turns. Without it, a new trace is created. */
  traceId?: string
  /** The title of a new trace. */
  title: string
}

function continueTrace({ traces, relay }: Host, traceId: string): RecordingTransport {
  if (!traces.has(traceId) || traces.getHeader(traceId).kind !== 'conversation')
    throw createInputError(`traceId "${traceId}" names no stored conversation. Omit it to start a new trace.`)
  const log = traces.find(traceId)
  if (log.hasOtherWriter)
    throw createInputError(`Another Baton process is recording the trace ${traceId}. Omit traceId to start a new one.`)
  return createRecordingTransport(relay, { log, from: parties.client })
}

/** Nobody sees a request for authorisation before the turn returns, so the stream that waits for one is closed. */
function closeStreamOnAuthorizationRequest(transport: RecordingTransport): void {
  const { trace } = transport
  trace.subscribe(() => {
    const record = trace.records.at(-1)
    if (record?.type !== 'finding' || record.finding.rule !== 'authorization-pending') return
    for (const { id, end, parent } of trace.exchanges) if (!end && !parent) transport.abort(id)
  })
}

export async function sendTurn(
  getHost: HostProvider,
  { traceId, title, ...params }: SendTurnParams,
): Promise<SendMessageResult & { traceId: string }> {
  const host = await getHost()
  const transport = traceId === undefined ? host.createTrace('conversation', title) : continueTrace(host, traceId)
  closeStreamOnAuthorizationRequest(transport)
  const result = await sendMessage(getHost, { ...params, transport })
  return { ...result, traceId: transport.trace.header.id }
}

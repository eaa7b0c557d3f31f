// Handles one call through a tap: it chooses the traces that record it, and keeps the caller on the tap's address.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { toWildcardUrl, type Fault } from '../../core/protocol/faults'
import type { HeaderList } from '../../core/protocol/http'
import type { Finding } from '../../core/protocol/rules/finding'
import { createFinding } from '../../core/protocol/rules/registry'
import { createExchangeId, type ExchangeFailure } from '../../core/trace/format/record'
import type { HttpClient, RequestHandle, ResponseHandler } from '../relay/http/http-client'
import { createTraceparentHeader, type Relay } from '../relay/relay'
import { sendPlainText } from '../system/loopback-server'
import type { NoticeHandler } from '../system/state-store'
import type { TraceLog } from '../traces/trace-log'
import type { HeldRequests } from './breakpoints/held-requests'
import { withCardRewrite } from './card-response'
import { toTapUrl } from './card-urls'
import type { CausingTraceIndex } from './causing-trace'
import { createFaultySender, selectFaults } from './faults/faulty-sender'
import { recordProxiedCall } from './forwarding/call-recorder'
import { createBatchingSender, forwardRequest } from './forwarding/forward'
import type { ProxiedRequest } from './forwarding/proxied-request'

export interface TapContext {
  tapId: string
  target: URL
  /** The target is one of this process's hosted agents. */
  isHosted: boolean
  getLog(): TraceLog
  getFaults(): Fault[]
  hasBreakpoint(): boolean
  heldRequests: HeldRequests
  /** Returns `url` with the origin of a tap that forwards to its server. */
  findOtherTapUrl(url: string): string | undefined
  httpClient: HttpClient
  relay: Relay
  causingTraces: CausingTraceIndex
  addNotice: NoticeHandler
}

export function sendGatewayError(response: ServerResponse, { cause, text }: ExchangeFailure): void {
  sendPlainText(response, cause.endsWith('timeout') ? 504 : 502, text.en)
}

/** Rewrites the target's address in a redirect or a card. */
function withTapAddresses(
  handler: ResponseHandler,
  { target, findOtherTapUrl, addNotice }: TapContext,
  { fields, call }: ProxiedRequest,
  tapOrigin: string,
  faults: Fault[],
): ResponseHandler {
  function rewriteUrl(url: string): string | undefined {
    const tapUrl = toTapUrl(url, target, tapOrigin) ?? findOtherTapUrl(url)
    if (tapUrl) return faults.includes('wrong-address') ? toWildcardUrl(tapUrl) : tapUrl
    addNotice({
      en: `The card from ${target.origin} lists the endpoint ${url}, whose traffic bypasses the tap. Tap that URL too.`,
      zh: `${target.origin} 的名片列出了端点 ${url}，这部分流量不会经过旁路。请为该地址再开一个旁路。`,
    })
    return undefined
  }
  const rewriteLocation = (headers: HeaderList): HeaderList =>
    headers.map(([name, value]) => [name, (/^location$/i.test(name) && toTapUrl(value, target, tapOrigin)) || value])
  const redirectHandler: ResponseHandler = {
    ...handler,
    response: (status, headers) => handler.response(status, rewriteLocation(headers)),
  }
  const isCardExpected = !!call?.operation.endsWith('card')
  const mayReturnCard = isCardExpected || (fields.method === 'GET' && fields.protocol === 'http')
  return mayReturnCard ? withCardRewrite(redirectHandler, { isCardExpected, rewriteUrl }) : redirectHandler
}

export interface TapRecording {
  id: string
  /** The trace that a hosted agent's own calls are recorded in. */
  log: TraceLog
  /** Baton itself is the caller, so `log` has the call already. */
  isOwnCall: boolean
  recorders: ResponseHandler[]
  faults: Fault[]
}

/** Writes the request's record to the tap's trace and to the trace that caused it. `secrets` are masked in its response. */
export function recordTappedCall(
  context: TapContext,
  request: IncomingMessage,
  proxiedRequest: ProxiedRequest,
  extraFindings: Finding[] = [],
  secrets: string[] = [],
): TapRecording {
  const id = createExchangeId()
  const tapLog = context.getLog()
  const cause = context.causingTraces.addProxiedRequest({ id, ...proxiedRequest.fields }, request.socket.localPort)
  const faults = selectFaults(context.getFaults(), proxiedRequest)
  const findings = [...extraFindings]
  if (faults.length > 0) findings.push(createFinding('fault-injected', { faults: faults.join(', ') }))

  const recorders: ResponseHandler[] = [{ response() {}, data() {}, end: () => context.causingTraces.endRequest(id) }]
  function addRecorder(log: TraceLog, parent?: string): void {
    log.declareCredentials(
      id,
      secrets.map((value) => ({ value })),
    )
    recorders.push(recordProxiedCall(log, proxiedRequest, { id, parent, findings }))
  }
  if (cause?.log !== tapLog) addRecorder(tapLog)
  if (cause && !cause.isRecorded) addRecorder(cause.log, cause.parent)
  return { id, log: cause?.log ?? tapLog, isOwnCall: !!cause?.isRecorded, recorders, faults }
}

export function forwardTappedCall(
  context: TapContext,
  request: IncomingMessage,
  proxiedRequest: ProxiedRequest,
  response: ServerResponse,
  { id, log, isOwnCall, recorders, faults } = recordTappedCall(context, request, proxiedRequest),
): RequestHandle {
  const { httpClient, relay } = context
  // With this `traceparent`, a hosted agent records its outbound calls as children, and does not record this call again.
  const needsTraceparent = context.isHosted && !isOwnCall
  let { headers } = proxiedRequest.httpRequest
  if (needsTraceparent)
    headers = [...headers.filter(([name]) => !/^traceparent$/i.test(name)), createTraceparentHeader(log, id)]

  const send = createBatchingSender(httpClient)
  const handle = forwardRequest({ ...proxiedRequest.httpRequest, headers }, response, {
    send: faults.length > 0 ? createFaultySender(send, faults, proxiedRequest.call) : send,
    recorders,
    wrapCallerHandler: (handler) =>
      withTapAddresses(handler, context, proxiedRequest, `http://${request.headers.host}`, faults),
    sendFailure: faults.includes('cut-stream') ? () => response.destroy() : sendGatewayError,
  })
  if (needsTraceparent) response.on('close', relay.trackRequest(id, log, handle))
  return handle
}

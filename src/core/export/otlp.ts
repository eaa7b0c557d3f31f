// OTLP/JSON with OpenTelemetry's semantic conventions: docs/trace-format.md.
import { getRunSnapshot } from '../flow/run-snapshot'
import { toProtoState } from '../protocol/codecs/json/format'
import type { Exchange } from '../trace/exchange'
import { getGrpcStatus, getLastActivityTime, describeExchangeFailure } from '../trace/exchange-summary'
import { parseServerAddress } from '../trace/server-address'
import { getTaskSnapshot } from '../trace/task-snapshot'
import type { Trace, TraceFinding } from '../trace/trace'
import { formatPartyName, withPartyNames, type LabelOptions } from './label-options'
import { toOtlpAttributes, toUnixNanoseconds, type SpanAttributes } from './spans/attributes'
import { getContentAttributes } from './spans/message-content'
import { getSpanOperation } from './spans/operations'
import { getRootSpanId, resolveSpanContexts } from './spans/span-contexts'

export interface OtlpOptions extends LabelOptions {
  /** Adds the content of messages, model calls and tool calls, which is opt-in in the conventions. */
  includeMessages?: boolean
}

const SPAN_KIND_INTERNAL = 1
const SPAN_KIND_CLIENT = 3
const STATUS_CODE_ERROR = 2

/** Returns the `error.type` attribute, or undefined if the exchange succeeded. */
function getErrorType({ call, response, error, end }: Exchange, taskState: string | undefined): string | undefined {
  if (end?.failure) return end.failure.cause
  if (error?.code !== undefined) return String(error.code)
  if (error?.grpcStatus) return error.grpcStatus
  if (response && response.status >= 400) return String(response.status)
  const isFailedTask = taskState === 'failed' || taskState === 'rejected'
  return call?.message && isFailedTask ? taskState : undefined
}

const createSpanEvent = (trace: Trace, seq: number, name: string, attributes: SpanAttributes): object => ({
  timeUnixNano: toUnixNanoseconds((trace.records[seq] ?? trace.header).t),
  name,
  attributes: toOtlpAttributes(attributes),
})

const toFindingEvents = (trace: Trace, findings: TraceFinding[] = []): object[] =>
  findings.map(({ seq, rule, severity }) => createSpanEvent(trace, seq, 'baton.finding', { rule, severity }))

function getCauseAttributes({ caller, callee, parent, ...exchange }: Exchange, options: LabelOptions): SpanAttributes {
  const inferredFields = [exchange.isCallerInferred && 'caller', exchange.isParentInferred && 'parent']
  return {
    'baton.from': caller,
    'baton.from.name': formatPartyName(options, caller),
    'baton.to': callee,
    'baton.parent': parent?.id,
    'baton.inferred': inferredFields.filter(Boolean).join(',') || undefined,
  }
}

function toSpan(trace: Trace, exchange: Exchange, findings: TraceFinding[] | undefined, options: OtlpOptions): object {
  const { request, response, task, seq, endSeq = Infinity } = exchange
  const snapshot = task && getTaskSnapshot(task, endSeq)
  const { spanName, attributes } = getSpanOperation(
    trace,
    exchange,
    formatPartyName(options, exchange.callee),
    snapshot,
  )
  const exchangeErrorType = getErrorType(exchange, snapshot?.state)
  const errorType = exchangeErrorType ?? attributes['error.type']
  const errorMessage = exchangeErrorType && (snapshot?.problem ?? describeExchangeFailure(exchange)).en
  return {
    spanId: exchange.id,
    name: spanName ?? exchange.label,
    kind: SPAN_KIND_CLIENT,
    startTimeUnixNano: toUnixNanoseconds(request.t),
    endTimeUnixNano: toUnixNanoseconds(getLastActivityTime(trace, exchange)),
    attributes: toOtlpAttributes({
      ...attributes,
      'http.request.method': request.method,
      'http.response.status_code': response?.status,
      'rpc.response.status_code': getGrpcStatus(exchange),
      'url.full': request.url,
      'server.address': URL.parse(request.url)?.hostname.replace(/^\[|\]$/g, ''),
      'server.port': parseServerAddress(request.url)?.port,
      'error.type': errorType,
      ...getCauseAttributes(exchange, options),
      ...(options.includeMessages && getContentAttributes(trace, exchange, snapshot)),
    }),
    events: [
      ...(snapshot?.path ?? [])
        .filter((transition) => transition.seq > seq)
        .map(({ seq: stateSeq, state }) =>
          createSpanEvent(trace, stateSeq, 'a2a.task.state', { 'a2a.task.state': toProtoState(state) }),
        ),
      ...toFindingEvents(trace, findings),
    ],
    ...(errorType !== undefined && { status: { code: STATUS_CODE_ERROR, message: errorMessage } }),
  }
}

export function writeOtlp(trace: Trace, otlpOptions: OtlpOptions): string[] {
  const options = withPartyNames(otlpOptions, trace)
  const { id, title, t } = trace.header
  const run = getRunSnapshot(trace)
  const findingsByExchangeId = Map.groupBy(trace.findings, (finding) => finding.exchange)
  const rootSpan = {
    traceId: id,
    spanId: getRootSpanId(trace),
    name: run ? `invoke_workflow ${run.flow.name}` : title || 'trace',
    kind: SPAN_KIND_INTERNAL,
    startTimeUnixNano: toUnixNanoseconds(trace.records[0]?.t ?? t),
    endTimeUnixNano: toUnixNanoseconds(trace.records.at(-1)?.t ?? t),
    attributes: toOtlpAttributes(
      run ? { 'gen_ai.operation.name': 'invoke_workflow', 'gen_ai.workflow.name': run.flow.name } : {},
    ),
    events: toFindingEvents(trace, findingsByExchangeId.get(undefined)),
    ...(run?.state === 'failed' && { status: { code: STATUS_CODE_ERROR } }),
  }
  const exchangeSpans = Array.from(resolveSpanContexts(trace), ([exchange, context]) => ({
    ...context,
    ...toSpan(trace, exchange, findingsByExchangeId.get(exchange.id), options),
  }))
  // If every call joined its caller's trace, the root span would be an empty trace of its own.
  const isRootEmpty = !run && rootSpan.events.length === 0 && exchangeSpans.every(({ traceId }) => traceId !== id)
  const spans = isRootEmpty && exchangeSpans.length > 0 ? exchangeSpans : [rootSpan, ...exchangeSpans]
  const resource = { attributes: toOtlpAttributes({ 'service.name': 'baton' }) }
  return [`${JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'baton' }, spans }] }] })}\n`]
}

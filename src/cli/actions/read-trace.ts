// Describes a trace, or one of its exchanges, as JSON that is masked for others.
import type { JsonObject } from '../../core/common/json'
import { maskTraceForExport } from '../../core/export/mask-trace'
import { getRunSnapshot } from '../../core/flow/run-snapshot'
import type { Exchange } from '../../core/trace/exchange'
import { getGrpcStatus, getLastActivityTime } from '../../core/trace/exchange-summary'
import type { TaskHistory } from '../../core/trace/task-history'
import { getTaskSnapshot } from '../../core/trace/task-snapshot'
import type { Trace } from '../../core/trace/trace'
import { toFindingJson } from './shared/finding-json'
import { createInputError } from './shared/input-error'
import { readTraceSource } from './shared/trace-source'
import type { HostProvider } from './shared/with-host'

export interface ReadTraceParams {
  /** A trace or HAR file, or a history id. */
  source: string
  /** Selects the headers and bodies of one exchange instead of the summary. */
  exchangeId?: string
}

function summarizeTask(taskHistory: TaskHistory): JsonObject {
  const { id, contextId, state, text, problem, messages, artifacts } = getTaskSnapshot(taskHistory)
  return { agent: taskHistory.to, taskId: id, contextId, state, text, error: problem?.en, messages, artifacts }
}

function summarizeExchange(trace: Trace, exchange: Exchange): JsonObject {
  const { id, parent, caller, callee, label, request, response, end, error, bytes } = exchange
  return {
    exchangeId: id,
    parentId: parent?.id,
    isParentInferred: exchange.isParentInferred || undefined,
    caller,
    isCallerInferred: exchange.isCallerInferred || undefined,
    callee,
    operation: label,
    url: request.url,
    status: getGrpcStatus(exchange) ?? response?.status,
    error: end?.failure?.text.en ?? error?.message,
    durationMs: Math.round(getLastActivityTime(trace, exchange) - request.t),
    bytes,
  }
}

function summarizeTrace(trace: Trace): JsonObject {
  const run = getRunSnapshot(trace)
  return {
    run: run && { state: run.state, text: run.text },
    tasks: trace.tasks.map(summarizeTask),
    findings: trace.findings.map((finding) => ({ ...toFindingJson(finding), exchangeId: finding.exchange })),
    exchanges: trace.exchanges.map((exchange) => summarizeExchange(trace, exchange)),
  }
}

function describeExchange(trace: Trace, exchangeId: string): JsonObject {
  const exchange = trace.getExchange(exchangeId)
  if (!exchange) throw createInputError(`The trace has no exchange ${exchangeId}.`)
  const { request, response, end } = exchange
  return {
    ...summarizeExchange(trace, exchange),
    method: request.method,
    requestHeaders: request.headers,
    requestBody: request.body,
    responseHeaders: response?.headers,
    responseBody: trace.getResponseBody(exchange),
    trailers: end?.trailers,
  }
}

export async function readTrace(getHost: HostProvider, { source, exchangeId }: ReadTraceParams): Promise<JsonObject> {
  const { header, records, notice } = await readTraceSource(getHost, source)
  const { trace, maskedCount } = maskTraceForExport({ header, records }, {})
  const { id, kind, title } = trace.header
  const details = exchangeId === undefined ? summarizeTrace(trace) : describeExchange(trace, exchangeId)
  return { traceId: id, kind, title, notice: notice?.en, maskedCount, ...details }
}

// The attributes that OpenTelemetry's A2A, MCP and GenAI conventions define for each kind of exchange.
import { tryParseJson, type JsonObject } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import { isJsonNumber } from '../../common/json-number'
import { getHeaderValue } from '../../protocol/http'
import type { Call } from '../../protocol/model'
import { isRemoteOperation } from '../../protocol/operations'
import { toProtoState } from '../../protocol/codecs/json/format'
import { methods } from '../../protocol/codecs/methods'
import type { Exchange } from '../../trace/exchange'
import { readModelName } from '../../trace/service-names'
import type { TaskSnapshot } from '../../trace/task-history'
import type { Trace } from '../../trace/trace'
import type { SpanAttributes } from './attributes'
import { getProviderName } from './model-provider'

export interface SpanOperation {
  /** Unset if the span takes the exchange's label. */
  spanName?: string
  attributes: SpanAttributes
}

export const parseJsonObject = (text: string | undefined): JsonObject => readObject(tryParseJson(text)) ?? {}

/** Returns the JSON of each event of the response, or of its whole body. */
export const listResponseObjects = (trace: Trace, { chunks }: Exchange): JsonObject[] =>
  chunks.map((seq) => parseJsonObject(trace.getPayloadAt(seq)?.data))

/** A stream may have notifications before the response. */
export const findRpcResponse = (trace: Trace, exchange: Exchange): JsonObject =>
  listResponseObjects(trace, exchange).findLast((json) => 'result' in json || 'error' in json) ?? {}

function createGenAiOperation(name: string, target: string | undefined, attributes: SpanAttributes): SpanOperation {
  return { spanName: target ? `${name} ${target}` : name, attributes: { 'gen_ai.operation.name': name, ...attributes } }
}

function getA2aOperation(call: Call, agentId: string, agentName: string, task?: TaskSnapshot): SpanOperation {
  const attributes = {
    'a2a.method.name': isRemoteOperation(call.operation) ? methods[call.operation].current : undefined,
    'a2a.protocol.version': call.version,
    'a2a.message.id': call.message?.messageId || undefined,
    'a2a.task.id': task?.id ?? call.taskId,
    'a2a.task.state': task && toProtoState(task.state),
    'gen_ai.agent.id': agentId,
    'gen_ai.agent.name': agentName,
    'gen_ai.conversation.id': task?.contextId,
  }
  return call.message ? createGenAiOperation('invoke_agent', agentName, attributes) : { attributes }
}

function getModelOperationName(path: string): string {
  if (/(?:\/embed(?:dings)?|:embedContent)$/.test(path)) return 'embeddings'
  if (/generateContent$/i.test(path)) return 'generate_content'
  return /(?<!\/chat)\/completions$|\/api\/generate$/.test(path) ? 'text_completion' : 'chat'
}

function getModelOperation({ request, tokens }: Exchange): SpanOperation {
  const path = URL.parse(request.url)?.pathname ?? ''
  const model = readModelName(request)
  return createGenAiOperation(getModelOperationName(path), model, {
    'gen_ai.provider.name': getProviderName(request.url),
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': tokens?.input,
    'gen_ai.usage.output_tokens': tokens?.output,
  })
}

function getMcpOperation(trace: Trace, exchange: Exchange): SpanOperation {
  const { request } = exchange
  const { id, method, params } = parseJsonObject(request.body)
  const { name, uri } = readObject(params) ?? {}
  const { error, result } = findRpcResponse(trace, exchange)
  const code = readObject(error)?.code
  const errorCode = typeof code === 'number' ? `${code}` : undefined
  const attributes = {
    'mcp.method.name': readString(method),
    'mcp.protocol.version': getHeaderValue(request.headers, 'mcp-protocol-version'),
    'mcp.resource.uri': readString(uri),
    'jsonrpc.request.id': isJsonNumber(id) ? JSON.stringify(id) : readString(id),
    'gen_ai.prompt.name': method === 'prompts/get' ? readString(name) : undefined,
    'rpc.status_code': errorCode,
    'error.type': readObject(result)?.isError === true ? 'tool_error' : errorCode,
  }
  if (method !== 'tools/call') return { attributes }
  return createGenAiOperation('execute_tool', readString(name), { ...attributes, 'gen_ai.tool.name': readString(name) })
}

export function getSpanOperation(
  trace: Trace,
  exchange: Exchange,
  calleeName: string,
  task: TaskSnapshot | undefined,
): SpanOperation {
  const { call, callee, request } = exchange
  if (call) return getA2aOperation(call, callee, calleeName, task)
  if (request.protocol === 'model') return getModelOperation(exchange)
  if (request.protocol === 'mcp') return getMcpOperation(trace, exchange)
  if (request.protocol !== 'search') return { attributes: {} }
  return createGenAiOperation('execute_tool', 'web_search', { 'gen_ai.tool.name': 'web_search' })
}

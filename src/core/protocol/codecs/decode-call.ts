import { isObject, tryParseJson, type JsonObject } from '../../common/json'
import { formatExcerpt, readObject, readString } from '../../common/json-fields'
import { parseVersion } from '../dialect'
import { hasGrpcContentType } from '../grpc'
import { getHeaderValue, type WireRequest } from '../http'
import { textPart, type Binding, type Call, type Version } from '../model'
import { isRemoteOperation, isSendOperation } from '../operations'
import { normalizeFieldNames } from '../proto-json'
import type { FindingReporter } from '../rules/finding'
import { createFinding } from '../rules/registry'
import type { ParsedRequest } from './codec'
import { createJsonRpcCall } from './json-rpc'
import { decodeMessage } from './json/decode-objects'
import { LEGACY_CARD_PATH, SIBLING_CARD_PATH, TUTORIAL_CARD_METHOD } from './methods'
import { getCodec } from './registry'

const MISSING_BODY: JsonObject = Object.freeze({})

/** A body that is not a JSON object is read as empty. Pass `url` if `request.url` has been parsed already. */
export function parseWireRequest(request: WireRequest, url = URL.parse(request.url)): ParsedRequest {
  const body = readObject(tryParseJson(request.body)) ?? MISSING_BODY
  return { method: request.method, url: url ?? new URL('http://unknown/'), body }
}

/** Detects the version, binding and operation of a request from any client, and reports its deviations. */
export function decodeCall<Request extends WireRequest>(
  request: Request,
  report: FindingReporter,
  parsedRequest = parseWireRequest(request),
): Call {
  const { url, body } = parsedRequest
  const versionText = getHeaderValue(request.headers, 'a2a-version') ?? url.searchParams.get('A2A-Version') ?? ''
  const declaredVersion = parseVersion(versionText)
  if (request.body && body === MISSING_BODY)
    report(createFinding('request-invalid', { seen: formatExcerpt(request.body) }))

  const isGrpc = hasGrpcContentType(request.headers)
  const isRpc = !isGrpc && typeof body.method === 'string'
  let call: Call
  if (isGrpc) call = decodeGrpcCall(parsedRequest, report)
  else if (isRpc) call = decodeJsonRpcCall(parsedRequest, declaredVersion, report)
  else call = decodeRestCall(parsedRequest, declaredVersion)
  const { operation, method, version } = call
  if (isRemoteOperation(operation) && (version === '1.0') !== (declaredVersion === '1.0'))
    report(createFinding('version-header', { method, version, seen: formatExcerpt(versionText) }))
  if (!isSendOperation(operation) || call.message) return call
  if (isRpc) return attachMessage(call, readObject(body.params) ?? {}, 'params.message', report)
  return attachMessage(call, body, 'message', report)
}

/** Tries 0.3 first, because the 1.0 REST routes also match the end of a 0.3 path. */
const matchCall = (request: ParsedRequest, binding: Binding): Call | undefined =>
  getCodec({ version: '0.3', binding }).matchCall(request) ?? getCodec({ version: '1.0', binding }).matchCall(request)

/** The path names the service, and so the version. */
function decodeGrpcCall(request: ParsedRequest, report: FindingReporter): Call {
  const call = matchCall(request, 'GRPC')
  if (call) return call
  const method = request.url.pathname.slice(1)
  report(createFinding('method-unknown', { method: formatExcerpt(method) }))
  return { operation: 'unknown', method, version: '1.0', binding: 'GRPC' }
}

function decodeJsonRpcCall(
  request: ParsedRequest,
  declaredVersion: Version | undefined,
  report: FindingReporter,
): Call {
  const { body } = request
  const v01Codec = getCodec({ version: '0.1', binding: 'JSONRPC' })
  const call =
    (declaredVersion === '0.1' ? v01Codec.matchCall(request) : undefined) ??
    matchCall(request, 'JSONRPC') ??
    v01Codec.matchCall(request) ??
    createJsonRpcCall(body, body.method === TUTORIAL_CARD_METHOD ? 'card' : 'unknown', '0.3')
  if (call.operation === 'unknown')
    report(createFinding('method-unknown', { method: formatExcerpt(call.method) }, 'method'))
  if (body.jsonrpc !== '2.0') report(createFinding('field-missing', {}, 'jsonrpc'))
  return call
}

/** Also detects card requests and push notifications, which are plain HTTP in every binding. */
function decodeRestCall(request: ParsedRequest, declaredVersion: Version | undefined): Call {
  const call = matchCall(request, 'HTTP+JSON')
  if (call) return { ...call, version: declaredVersion ?? call.version }

  const { method, url } = request
  const body = normalizeFieldNames(request.body)
  const path = url.pathname
  const baseCall = { method: `${method} ${path}`, version: declaredVersion ?? '0.3', binding: 'HTTP+JSON' } as const
  if (method === 'GET' && path.endsWith(SIBLING_CARD_PATH))
    return { ...baseCall, operation: 'extended-card', version: '0.2.5' }
  // 1.0 has another path for the extended card, and cloud runtimes serve the public card at the 0.3 path.
  const isExtendedCard = path.endsWith(LEGACY_CARD_PATH) && declaredVersion !== '1.0'
  if (method === 'GET') return { ...baseCall, operation: isExtendedCard ? 'extended-card' : 'card' }

  const wrappedEvent = readObject(body.task ?? body.statusUpdate ?? body.artifactUpdate ?? body.message)
  const event = normalizeFieldNames(wrappedEvent ?? body)
  const taskId = readString(event.taskId ?? event.id)
  if (method === 'POST' && taskId && (event.status || event.artifact || event.parts))
    return { ...baseCall, operation: 'notify', version: wrappedEvent ? '1.0' : '0.3', taskId }
  return { ...baseCall, operation: 'unknown' }
}

function attachMessage(call: Call, params: JsonObject, path: string, report: FindingReporter): Call {
  if (isObject(params.message)) {
    const { format, version } = getCodec(call)
    const message = decodeMessage(params.message, path, { format, version, report })
    return { ...call, message, taskId: message.taskId }
  }
  const topic = readString(params.topic)
  report(topic ? createFinding('tutorial-dialect') : createFinding('field-missing', {}, path))
  return topic ? { ...call, message: { messageId: '', role: 'user', parts: [textPart(topic)] } } : call
}

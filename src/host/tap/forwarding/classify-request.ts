// Decides from a request alone whether it is an A2A, model, MCP or other call, because it is recorded before its response.
import type { ParsedRequest } from '../../../core/protocol/codecs/codec'
import { decodeCall, parseWireRequest } from '../../../core/protocol/codecs/decode-call'
import { getHeaderValue, type WireRequest } from '../../../core/protocol/http'
import type { Call, Operation } from '../../../core/protocol/model'
import type { TrafficProtocol } from '../../../core/trace/format/record'

/** The endpoints of the OpenAI, Anthropic, Ollama, Gemini and Bedrock APIs. */
const MODEL_PATH =
  /\/chat\/completions$|:(?:streamG|g)enerateContent$|:embedContent$|\/model\/.+\/(?:converse|invoke)[\w-]*$/
/** Other services use these paths too, so the body must also name a model. */
const AMBIGUOUS_MODEL_PATH = /\/(?:completions|responses|messages|embeddings|api\/(?:chat|generate|embed))$/
const MODEL_FIELD = /"model"\s*:/
const MCP_METHOD =
  /^(?:initialize$|ping$|(?:tools|resources|prompts|notifications|completion|logging|subscriptions|server)\/)/
const CARD_PATH = /\/(?:[\w-]*agent[-_]?card(?:\.json)?|agent\.json)\/?$/i
/** On a server that is known to be an agent, these paths are cards too. */
const AMBIGUOUS_CARD_PATH = /\/(?:[\w.-]*card(?:\.json)?|authenticatedExtendedCard)\/?$/i
/** The REST routes of the other operations, such as `GET /tasks`, are common outside A2A. */
const DISTINCTIVE_OPERATIONS = new Set<Operation>(['send', 'stream', 'cancel', 'subscribe', 'notify'])

export interface Classification {
  protocol: TrafficProtocol
  /** Set for an A2A call. */
  call?: Call
  /** Set with `call`. */
  parsedRequest?: ParsedRequest
}

function isModelRequest({ method, body = '' }: WireRequest, path: string): boolean {
  return method === 'POST' && (MODEL_PATH.test(path) || (AMBIGUOUS_MODEL_PATH.test(path) && MODEL_FIELD.test(body)))
}

/** `isKnownAgent` is true if the server is expected to be an agent, so that a malformed call to it gets A2A findings. */
export function classifyRequest(request: WireRequest, url: URL, isKnownAgent: boolean): Classification {
  const path = url.pathname
  const { method, headers, body } = request
  if (isModelRequest(request, path)) return { protocol: 'model' }
  // MCP also has the methods `tasks/get` and `tasks/cancel`, so its headers are checked first.
  if (headers.some(([name]) => /^mcp-/i.test(name))) return { protocol: 'mcp' }

  const reportedRules = new Set<string>()
  const parsedRequest = parseWireRequest(request, url)
  const call = decodeCall(request, ({ rule }) => void reportedRules.add(rule), parsedRequest)
  if (MCP_METHOD.test(call.method)) return { protocol: 'mcp' }
  const expectsA2a = isKnownAgent || getHeaderValue(headers, 'a2a-version') !== undefined

  function isA2aCall(): boolean {
    // `decodeCall` takes every GET of an unknown path for a card.
    if (method === 'GET' && call.operation.endsWith('card'))
      return CARD_PATH.test(path) || (expectsA2a && AMBIGUOUS_CARD_PATH.test(path))
    if (call.operation !== 'unknown')
      return expectsA2a || call.rpcId !== undefined || DISTINCTIVE_OPERATIONS.has(call.operation)
    const isMalformedRpc = reportedRules.has('request-invalid') && !!body?.includes('jsonrpc')
    return expectsA2a && (reportedRules.has('method-unknown') || isMalformedRpc)
  }
  return isA2aCall() ? { protocol: 'a2a', call, parsedRequest } : { protocol: 'http' }
}

import type { JsonObject } from '../../common/json'
import type { Dialect, EndpointOptions } from '../dialect'
import type { HeaderList, WireRequest } from '../http'
import type { AgentError, AgentEvent, Call } from '../model'
import type { OperationRequest, PushConfig, RemoteOperation } from '../operations'
import type { FindingReporter } from '../rules/finding'
import type { Payload, ResponseContext } from './json/decode-response'
import type { ServerCard } from './json/encode-server-card'
import type { JsonFormat } from './json/format'

export interface ParsedRequest {
  method: string
  url: URL
  /** Empty if the request has no body. */
  body: JsonObject
}

/** The members that depend on the version and the JSON format, and are implemented once for all bindings. */
export interface BaseCodec extends Dialect {
  format: JsonFormat
  /** Whether the version is older than 1.0. */
  isLegacy: boolean
  /** Whether the codec has only the members that clients use, and `matchCall`. */
  isClientOnly: boolean
  /** Whether an endpoint is a gRPC address, which has no path and may have no scheme. */
  usesGrpcAddress: boolean
  /** The request headers that declare the version. */
  versionHeaders: HeaderList
  supportsListTasks: boolean
  /** Whether a stream must send the Task before any update (1.0 §3.1.2). */
  requiresTaskFirst: boolean
  /** Whether a subscription to a waiting task stays open for the next turn. Before 1.0, waiting ends a stream. */
  supportsSubscribeWhileWaiting: boolean

  /** Decodes the result of `getParams`. It ignores invalid fields, so a server validates `params` first. */
  decodeRequest(operation: RemoteOperation, params: JsonObject): OperationRequest
  /** Returns the `json` of the `result` event for a push configuration operation. */
  encodePushConfigResult(configs: PushConfig[], call: Pick<Call, 'operation' | 'taskId'>): unknown
  encodeNotification(event: AgentEvent): { contentType: string; body: string }
  /** Converts a card in either layout to this version's layout, and declares every interface as this version. */
  encodeCard(card: JsonObject): JsonObject
  encodeServerCard(card: ServerCard): JsonObject
  /** Returns the id for a push configuration that a client set without one. */
  generatePushConfigId(taskId: string): string
}

/** Converts between Baton's model and the wire format of one protocol version and binding. */
export interface Codec extends BaseCodec {
  supportsTutorialDialect: boolean

  // Used by clients.
  encodeRequest(request: OperationRequest, target: EndpointOptions, rpcId?: Call['rpcId']): WireRequest
  /** Decodes one SSE event, one JSON line or a whole body. Returns undefined if `payload` contains no event. */
  decodeEvent(payload: Payload, context: ResponseContext, report: FindingReporter): AgentEvent | undefined
  /** Builds a request that tests whether `target` is an A2A endpoint, and starts no task. */
  buildProbeRequest(target: EndpointOptions): WireRequest
  /** Whether the response to `buildProbeRequest` came from an A2A endpoint. */
  isProbeResponse(body: string, error: AgentError | undefined): boolean
  isMethodNotFound(error: AgentError | undefined): boolean
  /** Whether `error` came from the agent, and not from a proxy or a web framework. */
  isProtocolError(error: AgentError): boolean

  // Used by servers, and to read recorded requests.
  /** Returns undefined if the method or route is not one of this codec's. Only a 0.1 result has `message`. */
  matchCall(request: ParsedRequest): Call | undefined
  /** Returns the unvalidated parameters, named as in JSON-RPC. REST merges the query, the body and the path. */
  getParams(request: ParsedRequest): unknown
  /** Returns the endpoint that `requestUrl` was built from. */
  getBaseUrl(requestUrl: string): string
  /** Returns a response body, or the data of one SSE event. An error event is encoded with only its own fields. */
  encodeEvent(event: AgentEvent, call: Pick<Call, 'operation' | 'rpcId'>): unknown
  /** Returns the error response for `error.code`, with the HTTP status and the details that the binding requires. */
  encodeError(error: AgentError, rpcId?: Call['rpcId']): { status: number; body: JsonObject }
}

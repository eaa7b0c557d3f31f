// The conversion between the wire and Baton's model, for every binding and version: `decodeRequest` on the way to the
// request handler, and `encodeResult` and `encodeError` on the way back.
import type { Codec } from '../../../core/protocol/codecs/codec'
import type { AgentEvent, Call } from '../../../core/protocol/model'
import type { OperationRequest, RemoteOperation } from '../../../core/protocol/operations'
import { ProtocolError, toAgentError } from '../errors/protocol-error'
import type { OperationResult } from '../handler/request-handler'
import { getParamsSchema, parseParams } from './params'

/** A decoded request, with what is needed to encode its response. */
export interface DecodedCall {
  codec: Codec
  request: OperationRequest
  rpcId?: Call['rpcId']
}

export type EncodedResult =
  | { kind: 'body'; json: unknown }
  /** Events are encoded one at a time by `encodeEvent`, as they are written. */
  | { kind: 'stream'; batches: AsyncIterable<AgentEvent[]>; encodeEvent(event: AgentEvent): unknown }

/** Validates `params` first, because a codec ignores the fields that it cannot decode. */
export function decodeRequest(codec: Codec, operation: RemoteOperation, params: unknown): OperationRequest {
  const schema = getParamsSchema(codec, operation)
  if (!schema) throw new ProtocolError('METHOD_NOT_FOUND', `A2A ${codec.version} has no operation ${operation}.`)
  return codec.decodeRequest(operation, parseParams(schema, params))
}

export function encodeResult(result: OperationResult, { codec, request, rpcId }: DecodedCall): EncodedResult {
  const call = { operation: request.operation, rpcId }
  const encodeEvent = (event: AgentEvent): unknown => codec.encodeEvent(event, call)
  if (result.kind === 'stream') return { kind: 'stream', batches: result.batches, encodeEvent }
  if (result.kind !== 'push-configs') return { kind: 'body', json: encodeEvent(result) }
  const json = codec.encodePushConfigResult(result.configs, request)
  return { kind: 'body', json: encodeEvent({ kind: 'result', json }) }
}

export const encodeError = (error: unknown, codec: Codec, rpcId?: Call['rpcId']): ReturnType<Codec['encodeError']> =>
  codec.encodeError(toAgentError(error), rpcId)

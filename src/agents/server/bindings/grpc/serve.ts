// The gRPC binding of 1.0 (§10) and 0.3. It is imported when an agent first serves gRPC.
import type { Server } from 'node:http'
import type { ServerHttp2Stream } from 'node:http2'
import type { DescMethod } from '@bufbuild/protobuf'
import type { JsonObject } from '../../../../core/common/json'
import { getProblemText, Problem } from '../../../../core/common/problem'
import { GRPC_TYPE, hasGrpcContentType } from '../../../../core/protocol/grpc'
import type { AgentError } from '../../../../core/protocol/model'
import type { RemoteOperation } from '../../../../core/protocol/operations'
import { decodeMessage } from '../../../../core/protocol/protobuf/messages'
import { findMethod } from '../../../../core/protocol/protobuf/services'
import { MessageTooLargeProblem } from '../../../shared/system/grpc-frames'
import { FORBIDDEN_HOST_MESSAGE, getRequestHostname } from '../../../shared/system/loopback'
import { grpcCodecs } from '../../card/served-codecs'
import { ProtocolError, toAgentError } from '../../errors/protocol-error'
import type { CallContext } from '../../handler/call-context'
import type { RequestHandler } from '../../handler/request-handler'
import { hasBearerToken, MISSING_TOKEN_MESSAGE } from '../../http/request'
import type { BindingOptions } from '../binding-options'
import { decodeRequest, encodeResult, type EncodedResult } from '../conversion'
import { requireCodec } from '../http-call'
import { listenForGrpc } from './listener'
import { REFLECTION_PATH, serveReflection } from './reflection'
import { readRequestMessage, toReceivedRequest } from './request'
import { GrpcResponse } from './response'

export interface GrpcOptions extends BindingOptions {
  isHostAllowed(hostname: string): boolean
}

/** Returns a function that stops serving gRPC. */
export function serveGrpc(server: Server, options: GrpcOptions): () => void {
  return listenForGrpc(server, (stream, headers, rawHeaders) => {
    // The client may have reset the stream in the packet that opened it.
    if (stream.destroyed || stream.closed) return void stream.on('error', () => {})
    const request = toReceivedRequest(stream, headers, rawHeaders)
    const response = new GrpcResponse(stream, request)
    if (!hasGrpcContentType([['content-type', headers['content-type'] ?? '']])) {
      stream.respond({ ':status': 415, 'content-type': 'text/plain' }, { endStream: request.method === 'HEAD' })
      if (stream.writable)
        stream.end(`Over HTTP/2 this agent serves only ${GRPC_TYPE}. Use HTTP/1.1 for other requests.`)
    } else if (!options.isHostAllowed(getRequestHostname(request)))
      response.end({ grpcStatus: 'PERMISSION_DENIED', message: FORBIDDEN_HOST_MESSAGE })
    else if (REFLECTION_PATH.test(request.url ?? '')) return serveReflection(stream, response)
    else return void serveCall(stream, response, options).catch((error) => response.end(toAgentError(error)))
    stream.resume()
  })
}

async function serveCall(stream: ServerHttp2Stream, response: GrpcResponse, options: GrpcOptions): Promise<void> {
  const { definition, dependencies, handler, identifyCaller, getBehavior } = options
  const { req: request } = response
  const caller = identifyCaller(request)
  const recordRequest = (fields: { body?: Uint8Array; isUnauthorized?: boolean }): CallContext['outlet'] =>
    dependencies.recordRequest({ agent: definition.id, protocol: 'a2a', request, response, ...fields })
  function rejectCall(error: AgentError, isUnauthorized = false): void {
    if (stream.destroyed) return
    recordRequest({ isUnauthorized })
    response.end(error)
    // The rest of the request is discarded, so that a client which is still sending can finish.
    stream.resume()
  }

  const { token } = getBehavior()
  if (token !== undefined && !hasBearerToken(request, token))
    return rejectCall({ grpcStatus: 'UNAUTHENTICATED', message: MISSING_TOKEN_MESSAGE }, true)
  const method = findMethod(request.url ?? '')
  if (!method)
    return rejectCall(toAgentError(new ProtocolError('METHOD_NOT_FOUND', `There is no method ${request.url}.`)))
  let messageText: string
  try {
    messageText = decodeMessage(method.input, await readRequestMessage(stream))
  } catch (error) {
    const grpcStatus = error instanceof MessageTooLargeProblem ? 'RESOURCE_EXHAUSTED' : 'INVALID_ARGUMENT'
    return rejectCall({ grpcStatus, message: getProblemText(error).en })
  }
  if (stream.destroyed) return
  const outlet = recordRequest({ body: Buffer.from(messageText) })
  const result = await executeCall(handler, JSON.parse(messageText) as JsonObject, { caller, outlet, response })
  await sendResult(response, method, result)
}

/** The service in the path selects the version, so a declared version only has to be one that the agent supports. */
async function executeCall(
  handler: RequestHandler,
  body: JsonObject,
  context: Omit<CallContext, 'codec'>,
): Promise<EncodedResult> {
  const { req } = context.response
  requireCodec(req, 'GRPC')
  const parsedRequest = { method: 'POST', url: new URL(req.url ?? '', 'http://localhost'), body }
  const codec = grpcCodecs.find((candidate) => candidate.matchCall(parsedRequest))!
  const operation = codec.matchCall(parsedRequest)!.operation as RemoteOperation
  const request = decodeRequest(codec, operation, codec.getParams(parsedRequest))
  return encodeResult(await handler.handleRequest(request, { ...context, codec }), { codec, request })
}

async function sendResult(response: GrpcResponse, { output }: DescMethod, result: EncodedResult): Promise<void> {
  if (result.kind === 'body') response.writeMessage(output, result.json)
  else
    try {
      for await (const events of result.batches) {
        response.resetIfBacklogged()
        for (const event of events) response.writeMessage(output, result.encodeEvent(event))
      }
    } catch (error) {
      // A `Problem` is an event that protobuf cannot hold, which gets a status. Anything else is the cut-stream fault.
      if (error instanceof Problem) throw error
      return response.destroy()
    }
  response.end()
}

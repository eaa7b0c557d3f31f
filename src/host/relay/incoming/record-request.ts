// Records a request that one of Baton's servers receives, and its response.
import type { EventEmitter } from 'node:events'
import { ServerResponse, type OutgoingHttpHeaders } from 'node:http'
import type { GrpcResponseEvents, ReceivedRequest } from '../../../agents/server/dependencies/server-dependencies'
import { decodeRequestBody } from '../../../core/trace/format/body'
import type { RequestRecord } from '../../../core/trace/format/record'
import { createExchangeRecorder, type ExchangeRecorder } from '../../../core/trace/recording/exchange-recorder'
import type { TraceLog } from '../../traces/trace-log'
import { agentDisconnectedFailure, callerAbortedFailure, createFailure } from '../http/failure'
import { parseRawHeaders, toHeaderList } from '../http/headers'
import { getCallerAddress } from './caller-address'
import { recordGrpcResponse } from './record-grpc-response'

/** Node emits no event for the data that a server writes, so this wraps the methods of `response`. */
function recordResponse(
  response: ServerResponse,
  recording: ExchangeRecorder,
  recordChunk: (chunk: unknown) => void,
): void {
  const { writeHead, write, end, socket } = response
  function writeHeadAndRecord(...args: unknown[]): ServerResponse {
    const result = Reflect.apply(writeHead, response, args) as ServerResponse
    const existingHeaders = toHeaderList(response.getHeaders())
    // `getHeaders` includes the headers passed to `writeHead` only if `setHeader` was called before.
    const headersArgument = args.at(-1)
    const useExistingHeaders = existingHeaders.length || typeof headersArgument !== 'object' || !headersArgument
    recording.response(
      response.statusCode,
      useExistingHeaders ? existingHeaders : toHeaderList(headersArgument as OutgoingHttpHeaders),
    )
    return result
  }
  function writeAndRecord(...args: unknown[]): boolean {
    const result = Reflect.apply(write, response, args) as boolean
    recordChunk(args[0])
    return result
  }
  function endAndRecord(...args: unknown[]): ServerResponse {
    const result = Reflect.apply(end, response, args) as ServerResponse
    recordChunk(args[0])
    if (!response.destroyed) recording.end()
    return result
  }
  // V8 allocates a function literal that is assigned to a property in its old generation. That would keep the whole
  // request alive until a full garbage collection. The minifier turns `response.end = endAndRecord` into such a literal.
  Object.assign(response, { writeHead: writeHeadAndRecord, write: writeAndRecord, end: endAndRecord })
  response.on('close', () =>
    recording.end(socket?.readableEnded || socket?.errored ? callerAbortedFailure : agentDisconnectedFailure),
  )
}

/** Records a request whose body has been read, and the response that follows. Returns the exchange's id. */
export function recordIncomingRequest(
  log: TraceLog,
  {
    body,
    ...fields
  }: Pick<RequestRecord, 'protocol' | 'from' | 'studentName' | 'to' | 'parent'> & { body?: Uint8Array },
  request: ReceivedRequest & { originalUrl?: string },
  response: ServerResponse | EventEmitter<GrpcResponseEvents>,
): string {
  const headers = parseRawHeaders(request.rawHeaders)
  const recording = createExchangeRecorder(log.append, {
    ...fields,
    callerAddress: getCallerAddress(request),
    method: request.method ?? 'GET',
    url: `http://${request.headers.host}${request.originalUrl ?? request.url}`,
    headers,
    ...decodeRequestBody(body, headers),
  })
  const recordChunk = (chunk: unknown): void => {
    try {
      log.assertNotFull()
      if (typeof chunk === 'string') recording.data(Buffer.from(chunk))
      else if (chunk instanceof Uint8Array) recording.data(chunk)
    } catch (error) {
      recording.end(createFailure('too-large', error))
    }
  }
  if (response instanceof ServerResponse) recordResponse(response, recording, recordChunk)
  else recordGrpcResponse(response, recording, recordChunk)
  return recording.id
}

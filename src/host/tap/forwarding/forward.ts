// Forwards one request and streams its response to the caller. Taps and the watch proxy share this path.
import type { ServerResponse } from 'node:http'
import { callerAbortedFailure } from '../../relay/http/failure'
import type { HttpClient, HttpRequest, RequestHandle, ResponseHandler } from '../../relay/http/http-client'
import { createCallerHandler, type FailureSender } from './caller-response'
import { createDeferredRecorder } from './deferred-recorder'
import { waitForWritePhase } from './write-phase'

export type HttpSender = (request: HttpRequest, handler: ResponseHandler) => RequestHandle

export interface ForwardOptions {
  send: HttpSender
  /** Each receives the response as `send` delivers it. */
  recorders: ResponseHandler[]
  /** Changes the response on its way to the caller. */
  wrapCallerHandler?(handler: ResponseHandler): ResponseHandler
  sendFailure: FailureSender
}

/** Returns a sender that starts each request in the write phase. */
export const createBatchingSender =
  (httpClient: HttpClient): HttpSender =>
  (request, handler) =>
    httpClient.send(
      waitForWritePhase().then(() => request),
      handler,
    )

/** Returns the handle of the forwarded request, which is aborted when the caller disconnects. */
export function forwardRequest(
  request: HttpRequest,
  response: ServerResponse,
  { send, recorders, wrapCallerHandler, sendFailure }: ForwardOptions,
): RequestHandle {
  const callerHandler = createCallerHandler(response, sendFailure, () => handle.pause())
  const wrappedCallerHandler = wrapCallerHandler?.(callerHandler) ?? callerHandler
  const handlers = [wrappedCallerHandler, createDeferredRecorder(recorders)]
  // One read of a fast stream holds hundreds of HTTP chunks, and writing each separately costs more than all else.
  const pendingChunks: Buffer[] = []
  function flushChunks(): void {
    const bytes = pendingChunks.length > 1 ? Buffer.concat(pendingChunks) : pendingChunks[0]
    pendingChunks.length = 0
    if (bytes) for (const handler of handlers) handler.data(bytes)
  }
  const forwardedRequest = { ...request, keepTrailers: true }
  const handle = send(forwardedRequest, {
    response(status, headers) {
      for (const handler of handlers) handler.response(status, headers)
    },
    data(bytes) {
      if (pendingChunks.push(bytes) === 1) process.nextTick(flushChunks)
    },
    end(failure, trailers) {
      flushChunks()
      for (const handler of handlers) handler.end(failure, trailers)
    },
  })
  response.on('drain', handle.resume).on('close', () => handle.abort(callerAbortedFailure))
  return handle
}

// Sends HTTP/1.1 requests to one origin. Node's agent opens a socket for each concurrent request, and reuses idle ones.
import { Agent, request as sendHttpRequest, type ClientRequest, type IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { getHeaderValue } from '../../../core/protocol/http'
import {
  KEEP_ALIVE_TIMEOUT_MS,
  TCP_KEEP_ALIVE_DELAY_MS,
  type Connection,
  type RequestHead,
  type StreamListener,
} from './connection'
import { createNetworkError } from './failure'
import { parseRawHeaders } from './headers'

/** Node sends an array of headers as it is, with its order, case and repeated names. */
function toRawHeaders({ authority, headers, isChunked }: RequestHead): string[] {
  const rawHeaders = ['Host', authority]
  for (const [name, value] of headers) rawHeaders.push(name, value)
  if (isChunked) rawHeaders.push('Transfer-Encoding', 'chunked')
  return rawHeaders
}

/** The first immediate may run before the event loop polls its sockets again. The second one runs after that. */
function callAfterPoll(callback: () => void): void {
  setImmediate(() => setImmediate(callback))
}

function observeRequest(request: ClientRequest, listener: StreamListener): void {
  let response: IncomingMessage | undefined
  // The server may have closed an idle socket, so the request waits until its pending events have been read.
  let isCheckingSocket = request.reusedSocket

  function handleError(error: Error): void {
    if (isCheckingSocket) listener.onError(error, 'stale')
    // A server may reset the connection after its response, for example if it has not read the request's body.
    else if (!response?.complete) listener.onError(error, request.socket ? 'unknown' : 'unsent')
  }

  function handleResponse(message: IncomingMessage): void {
    // Some servers send a 408 response when they close an idle connection.
    if (isCheckingSocket) return void request.destroy()
    response = message
    message.on('error', handleError).on('end', () => listener.onEnd(parseRawHeaders(message.rawTrailers)))
    listener.onResponse(message.statusCode ?? 0, parseRawHeaders(message.rawHeaders), message)
  }

  function startRequest(): void {
    if (request.destroyed || request.socket?.destroyed) return
    isCheckingSocket = false
    listener.onConnect({ body: request, abort: () => request.destroy() })
  }

  request.on('socket', () => (isCheckingSocket ? callAfterPoll(startRequest) : startRequest()))
  request.on('information', listener.onInformation).on('response', handleResponse)
  request.on('error', (error) => {
    // A server that rejects a request unread resets the connection. `response` reports if that has cut its body.
    const isRejected = (response?.statusCode ?? 0) >= 400
    if (!isRejected) handleError(error)
  })
  // Node reports no error when it closes a connection because of an unrequested protocol switch.
  request.on('close', () => {
    if (!response) handleError(createNetworkError('RESPONSE_INCOMPLETE'))
  })
}

export function createHttp1Connection(openSocket: () => Promise<Socket>): Connection {
  // `openSocket` does the TLS handshake, so an empty `servername` saves Node from deriving one for each request.
  const options = {
    keepAlive: true,
    keepAliveMsecs: TCP_KEEP_ALIVE_DELAY_MS,
    timeout: KEEP_ALIVE_TIMEOUT_MS,
    servername: '',
  }
  const agent = new Agent(options)
  agent.createConnection = (_options, callback: (error: Error | null, socket?: Duplex) => void) => {
    openSocket().then((socket) => callback(null, socket), callback)
    return undefined
  }

  return {
    isAvailable: () => true,
    send(head, listener) {
      const request = sendHttpRequest({ agent, method: head.method, path: head.path, headers: toRawHeaders(head) })
      // Node would drop the response's headers after the 1000th. Their total size is still limited.
      request.maxHeadersCount = 0
      // Node would reuse the socket unless the response also has `Connection: close`.
      if (getHeaderValue(head.headers, 'connection') === 'close') request.shouldKeepAlive = false
      observeRequest(request, listener)
    },
  }
}

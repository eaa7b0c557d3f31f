// The interface that the HTTP/1.1 and HTTP/2 clients share.
import type { Readable, Writable } from 'node:stream'
import type { HeaderList } from '../../../core/protocol/http'

/** Less than the 5 s after which Node and uvicorn close an idle connection, so that no request is sent as it closes. */
export const KEEP_ALIVE_TIMEOUT_MS = 4000
/** Node closes a connection after ten unanswered probes, so a short delay would end a stream in a brief outage. */
export const TCP_KEEP_ALIVE_DELAY_MS = 60_000

export interface RequestHead {
  method: string
  /** The host and port. */
  authority: string
  path: string
  headers: HeaderList
  hasBody: boolean
  /** Whether the body has an unknown length. */
  isChunked: boolean
}

/**
 * `unsent`: no connection was established. `stale`: an idle connection had closed, and nothing was written to it.
 * `refused`: an HTTP/2 server stated that it did not process the request.
 */
export type Delivery = 'unsent' | 'stale' | 'refused' | 'unknown'

export interface StreamListener {
  /** Called when the request has a socket. Nothing is sent until the listener writes or ends the body. */
  onConnect(stream: RequestStream): void
  /** Called for each 1xx response. */
  onInformation(): void
  onResponse(status: number, headers: HeaderList, body: Readable): void
  /** Called when the whole body has been read. */
  onEnd(trailers: HeaderList): void
  /** May be called more than once, and after `onEnd`. */
  onError(error: unknown, delivery: Delivery): void
}

export interface RequestStream {
  /** Receives the request's body. */
  body: Writable
  abort(): void
}

export interface Connection {
  /** False if a further request needs a new connection. */
  isAvailable(): boolean
  send(head: RequestHead, listener: StreamListener): void
}

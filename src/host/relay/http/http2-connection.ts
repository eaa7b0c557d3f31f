// Sends requests as the streams of one HTTP/2 session.
import { validateHeaderName, validateHeaderValue } from 'node:http'
import { connect, constants, type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2'
import type { Socket } from 'node:net'
import type { HeaderList } from '../../../core/protocol/http'
import { KEEP_ALIVE_TIMEOUT_MS, type Connection, type RequestHead, type StreamListener } from './connection'
import { createNetworkError } from './failure'
import { parseRawHeaders } from './headers'

/** The protocol's default of 64 KB would limit a download to that much for each round trip. */
const STREAM_WINDOW_BYTES = 2 ** 18
const SESSION_WINDOW_BYTES = 2 ** 19

function toRawHeaders({ method, authority, path, headers }: RequestHead): string[] {
  const rawHeaders = [':method', method, ':authority', authority, ':path', path]
  for (const [name, value] of headers) {
    // `node:http2` would send a line break, and only the low byte of a character outside Latin-1.
    validateHeaderName(name)
    validateHeaderValue(name, value)
    // HTTP/2 forbids the Connection header, and whitespace around a value (RFC 9113 §8.2).
    if (name.toLowerCase() !== 'connection') rawHeaders.push(name, value.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, ''))
  }
  return rawHeaders
}

function observeStream(stream: ClientHttp2Stream, { method }: RequestHead, listener: StreamListener): void {
  let hasResponse = false
  let hasEnded = false
  let missingByteCount = 0
  let trailers: HeaderList = []
  function handleError(error: Error): void {
    const isRefused = !hasResponse && stream.rstCode === constants.NGHTTP2_REFUSED_STREAM
    listener.onError(error, isRefused ? 'refused' : 'unknown')
  }
  stream.on('error', handleError).on('headers', listener.onInformation)
  stream.on('trailers', (_headers, _flags, rawTrailers?: string[]) => {
    trailers = parseRawHeaders(rawTrailers ?? [])
  })
  stream.on('response', (headers, _flags, rawHeaders) => {
    hasResponse = true
    const fields = parseRawHeaders(rawHeaders).filter(([name]) => name !== ':status')
    const status = headers[':status'] ?? 0
    // In these responses, Content-Length describes a body that is not sent (RFC 9110 §8.6).
    const hasBody = method !== 'HEAD' && status !== 204 && status !== 304
    if (hasBody) missingByteCount = Number(headers['content-length'] ?? 0)
    listener.onResponse(status, fields, stream)
    stream.on('data', (bytes: Buffer) => {
      missingByteCount -= bytes.length
    })
  })
  // Node emits `end` and no error for a stream that the server reset with CANCEL or NO_ERROR.
  stream.on('end', () => {
    hasEnded = true
    if (hasResponse && !stream.rstCode && missingByteCount <= 0) listener.onEnd(trailers)
    else handleError(createNetworkError('RESPONSE_INCOMPLETE'))
  })
  stream.on('close', () => {
    if (!hasEnded) handleError(createNetworkError('RESPONSE_INCOMPLETE'))
  })
}

/** A server that does not speak HTTP/2 sends no settings, and so gets no request. */
function waitForSettings(session: ClientHttp2Session, socket: Socket): Promise<void> {
  return new Promise((resolve, reject) => {
    session.once('remoteSettings', () => resolve())
    // This listener stays, because Node reports a later error both to the session and to each of its streams.
    session.on('error', reject)
    // Node 24 does not pass a TLS alert, such as for a missing client certificate, on to the session's listeners.
    socket.once('error', reject)
    session.once('close', () => reject(createNetworkError('RESPONSE_INCOMPLETE')))
  })
}

export async function openHttp2Connection(origin: URL, socket: Socket): Promise<Connection> {
  const settings = { initialWindowSize: STREAM_WINDOW_BYTES, enablePush: false }
  // A repeated header such as User-Agent is sent as it is, like in HTTP/1.1.
  const options = { createConnection: () => socket, settings, strictSingleValueFields: false }
  const session = connect(origin.origin, options)
  await waitForSettings(session, socket)
  session.setLocalWindowSize(SESSION_WINDOW_BYTES)
  let streamCount = 0
  const idleTimer = setTimeout(() => {
    if (streamCount === 0) session.close()
  }, KEEP_ALIVE_TIMEOUT_MS).unref()

  return {
    // A request beyond the server's limit would wait for another stream to end, which an event stream may never do.
    isAvailable: () =>
      !session.closed && !session.destroyed && streamCount < (session.remoteSettings.maxConcurrentStreams || Infinity),
    send(head, listener) {
      const controller = new AbortController()
      const stream = session.request(toRawHeaders(head), { signal: controller.signal, endStream: !head.hasBody })
      streamCount++
      stream.on('close', () => {
        streamCount--
        idleTimer.refresh()
      })
      observeStream(stream, head, listener)
      listener.onConnect({ body: stream, abort: () => controller.abort() })
    },
  }
}

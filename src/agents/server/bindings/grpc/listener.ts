// Serves gRPC on the port of an agent's HTTP server, so that the agent has one origin for its credential and one port
// to publish. gRPC clients start a connection with the HTTP/2 preface, which no HTTP/1.1 request starts with.
import type { Server } from 'node:http'
import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2'
import type { Socket } from 'node:net'

const PREFACE_START = 'PRI'
/** How long a new connection may send nothing. */
const PREFACE_TIMEOUT_MS = 60_000
/** Above this, a connection refuses new calls. Node's default of 10 is less than one large message. */
const MAX_SESSION_MEGABYTES = 256

export type StreamListener = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders, rawHeaders: string[]) => void

/** Returns a function that closes the gRPC connections, and gives every new connection to `server` again. */
export function listenForGrpc(server: Server, onStream: StreamListener): () => void {
  const http2Server = createServer({ maxSessionMemory: MAX_SESSION_MEGABYTES }).on(
    'stream',
    (stream, headers, _flags, rawHeaders?: string[]) =>
      onStream(stream as ServerHttp2Stream, headers, rawHeaders ?? []),
  )
  const http1Listeners = server.listeners('connection') as ((socket: Socket) => void)[]
  /** The connections that `server` does not track. */
  const sockets = new Set<Socket>()

  function routeConnection(socket: Socket): void {
    const destroySocket = (): void => void socket.destroy()
    function readPreface(): void {
      const start = socket.read(PREFACE_START.length) as Buffer | null
      if (!start) return
      if (start.length < PREFACE_START.length) return destroySocket()
      socket.off('readable', readPreface).off('end', destroySocket).off('timeout', destroySocket).setTimeout(0)
      socket.unshift(start)
      if (start.toString('latin1') === PREFACE_START) {
        // The HTTP server allows half-open connections, and an HTTP/2 session ends only when its socket closes.
        socket.allowHalfOpen = false
        return void http2Server.emit('connection', socket)
      }
      sockets.delete(socket)
      socket.off('error', destroySocket)
      for (const listener of http1Listeners) listener.call(server, socket)
    }
    sockets.add(socket)
    socket.once('close', () => sockets.delete(socket))
    socket.on('readable', readPreface).on('error', destroySocket).on('end', destroySocket)
    socket.setTimeout(PREFACE_TIMEOUT_MS, destroySocket)
  }

  server.removeAllListeners('connection').on('connection', routeConnection)
  return () => {
    server.off('connection', routeConnection)
    for (const listener of http1Listeners) server.on('connection', listener)
    for (const socket of sockets) socket.destroy()
  }
}

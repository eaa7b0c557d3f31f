// Shared by every HTTP server in Baton: listening, closing, and the Host and Origin checks.
import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { isLoopbackHostname } from '../../../core/protocol/loopback'

export const LOOPBACK_ADDRESS = '127.0.0.1'
export const FORBIDDEN_HOST_MESSAGE = 'The Host header names a host that this server does not allow.'

export const getRequestHostname = (request: Pick<IncomingMessage, 'headers'>): string =>
  (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase()

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void

/**
 * Accepts requests with no Origin (such as `curl`) and, with CORS headers, requests from loopback origins.
 * The Host check rejects a page whose hostname has been made to resolve to this machine (DNS rebinding).
 */
export function createLoopbackGuard(isHostAllowed: (hostname: string) => boolean = isLoopbackHostname): Middleware {
  return (request, response, next) => {
    if (!isHostAllowed(getRequestHostname(request))) return sendForbidden(response, FORBIDDEN_HOST_MESSAGE)
    const { origin } = request.headers
    if (origin === undefined) return next()
    if (!isLoopbackHostname(URL.parse(origin)?.hostname ?? ''))
      return sendForbidden(response, 'The Origin header must be a loopback origin.')
    response.setHeader('Access-Control-Allow-Origin', origin)
    response.setHeader('Access-Control-Expose-Headers', '*')
    response.setHeader('Vary', 'Origin')
    if (request.method !== 'OPTIONS') return next()
    response.setHeader('Access-Control-Allow-Methods', 'GET, POST, DELETE')
    response.setHeader('Access-Control-Allow-Headers', request.headers['access-control-request-headers'] ?? '')
    response.writeHead(204).end()
  }
}

function sendForbidden(response: ServerResponse, reason: string): void {
  response.writeHead(403, { 'Content-Type': 'text/plain' }).end(reason)
}

/**
 * How much longer an idle connection stays open than its Keep-Alive header says. Node runs timers before it reads, so
 * with its default of one second, a blocked event loop would close a connection that has an unread request.
 */
const KEEP_ALIVE_BUFFER_MS = 60_000

/** Listens on `port`, or on a free port when `port` is unavailable, and returns the bound port. */
export async function listenOnPort(server: Server, port: number, host = LOOPBACK_ADDRESS): Promise<number> {
  server.keepAliveTimeoutBuffer = KEEP_ALIVE_BUFFER_MS
  try {
    await once(server.listen(port, host), 'listening')
    return (server.address() as AddressInfo).port
  } catch (error) {
    // Windows reports EACCES for the port ranges that Hyper-V reserves.
    const { code } = error as NodeJS.ErrnoException
    if (port !== 0 && (code === 'EADDRINUSE' || code === 'EACCES')) return listenOnPort(server, 0, host)
    throw error
  }
}

/** Frees the port without waiting for clients to disconnect. */
export function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve())
    server.closeAllConnections()
  })
}

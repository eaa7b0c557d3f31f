// The loopback server of a tap or of the watch proxy. It tracks the open calls, so that closing it ends them with a cause.
import type { EventEmitter } from 'node:events'
import { createServer, type Server } from 'node:http'
import { closeServer, listenOnPort, LOOPBACK_ADDRESS } from '../../../agents/shared/system/loopback'
import { TransientSet } from '../../../core/common/transient-set'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import type { RequestHandle } from '../../relay/http/http-client'
import { waitForWritePhase } from './write-phase'

export type CallHandle = Pick<RequestHandle, 'abort'>

export interface ProxyServer {
  /** Emits `upgrade` only for WebSocket. Another upgrade, such as Java's offer of h2c, is an ordinary request. */
  server: Server
  /** Resolves to the origin. It has a free port if `port` is unavailable. */
  listen(port: number): Promise<URL>
  /** Tracks `handle` until `connection`, the call's response or socket, closes. */
  trackCall(handle: CallHandle, connection: EventEmitter): void
  /** The open calls end with `failure`. */
  close(failure: ExchangeFailure): Promise<void>
}

export function createProxyServer(): ProxyServer {
  const openCalls = new TransientSet<CallHandle>()
  const server = createServer({
    // Node's defaults would end a slow upload, and close an idle connection just as a caller's pool reuses it.
    requestTimeout: 0,
    keepAliveTimeout: 0,
    shouldUpgradeCallback: ({ method, headers }) => method === 'CONNECT' || /^websocket$/i.test(headers.upgrade ?? ''),
  })
  return {
    server,
    listen: async (port) => new URL(`http://${LOOPBACK_ADDRESS}:${await listenOnPort(server, port)}`),
    trackCall(handle, connection) {
      connection.on('close', openCalls.add(handle))
    },
    async close(failure) {
      // A response that has arrived in this iteration of the event loop is still to be written and recorded.
      await waitForWritePhase()
      for (const handle of openCalls) handle.abort(failure)
      await closeServer(server)
    },
  }
}

// Relays bytes between a caller and a server without decoding them. Only the opening and the end are recorded.
import type { Socket } from 'node:net'
import type { Settings } from '../../../core/host-api/settings'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { classifyNetworkError } from '../../relay/http/failure'
import type { RouteSelector } from '../../relay/http/proxy'
import { isProxyBypassed } from '../../relay/http/no-proxy'
import { openConnection } from '../../relay/http/open-connection'
import type { CallHandle } from './proxy-server'

export interface TunnelNetwork {
  selectRoutes: RouteSelector
  getSettings(): Settings
}

export interface TunnelHandlers {
  onConnect(serverSocket: Socket): void
  /** Called once, when the caller's connection has closed. */
  onEnd(failure?: ExchangeFailure): void
}

/** `signal` destroys the socket. */
export async function connectToServer(url: URL, selectRoutes: RouteSelector, signal: AbortSignal): Promise<Socket> {
  const [route = 'direct'] = isProxyBypassed(url) ? [] : await selectRoutes(url)
  const socket = await openConnection(url, route, { signal })
  socket.allowHalfOpen = true
  return socket
}

/** Connects to `url` for the caller on `callerSocket`. If that fails, the caller receives 502. */
export function openTunnel(
  url: URL,
  callerSocket: Socket,
  { selectRoutes, getSettings }: TunnelNetwork,
  { onConnect, onEnd }: TunnelHandlers,
): CallHandle {
  const controller = new AbortController()
  let connectFailure: ExchangeFailure | undefined
  function endTunnel(failure?: ExchangeFailure): void {
    if (controller.signal.aborted) return
    controller.abort()
    callerSocket.destroy()
    onEnd(failure)
  }
  function rejectCaller(error: unknown): void {
    connectFailure = classifyNetworkError(error, url, getSettings())
    callerSocket.write('HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n')
    callerSocket.destroySoon()
  }
  function handleConnection(serverSocket: Socket): void {
    serverSocket.on('error', () => {})
    if (controller.signal.aborted) return void serverSocket.destroy()
    controller.signal.addEventListener('abort', () => serverSocket.destroy())
    onConnect(serverSocket)
  }
  // A reset is an ordinary way to close a tunnel, and `close` follows it.
  callerSocket.on('error', () => {}).on('close', () => endTunnel(connectFailure))
  connectToServer(url, selectRoutes, controller.signal).then(handleConnection).catch(rejectCaller)
  return { abort: endTunnel }
}

export function pipeSockets(callerSocket: Socket, serverSocket: Socket): void {
  callerSocket.pipe(serverSocket).pipe(callerSocket)
  serverSocket.on('error', () => {}).on('close', () => callerSocket.destroySoon())
}

import { onTestFinished, vi } from 'vitest'
import { WebSocket } from 'ws'

// All clients share the global `WebSocket`, so a connection is matched to its client by the window id.
const connectionsByWindowId = new Map()
let newestConnection

/** Replaces the browser's `WebSocket`. It adds the page's Origin, and fails while its client is offline or closed. */
function PageSocket(url, protocols) {
  const [, , windowId] = protocols
  if (!connectionsByWindowId.has(windowId)) connectionsByWindowId.set(windowId, newestConnection)
  const connection = connectionsByWindowId.get(windowId)
  if (connection.isOffline || connection.isClosed) {
    const failedSocket = { readyState: WebSocket.CLOSED }
    // The close event makes the client retry, so a closed client gets none.
    if (!connection.isClosed) setTimeout(() => failedSocket.onclose())
    return failedSocket
  }
  connection.socket = new WebSocket(url, protocols, { origin: `http://${new URL(url).host}` })
  connection.socket.on('error', () => {})
  return connection.socket
}
PageSocket.OPEN = WebSocket.OPEN

/**
 * Runs a separate copy of the window's host client under Node, and returns its exports. `getSocket()` returns the
 * current socket, and `setOffline(true)` makes reconnection fail.
 */
export async function openHostClient(address) {
  const url = new URL(address)
  const connection = { socket: undefined, isOffline: false, isClosed: false }
  newestConnection = connection
  vi.stubGlobal('WebSocket', PageSocket)
  vi.stubGlobal('location', url)
  vi.resetModules()
  const hostClient = {
    ...(await import('../../src/renderer/host-client/host')),
    ...(await import('../../src/renderer/host-client/trace-cache')),
    ...(await import('../../src/renderer/host-client/trace-import')),
    getSocket: () => connection.socket,
    setOffline(isOffline) {
      connection.isOffline = isOffline
    },
    close() {
      connection.isClosed = true
      connection.socket?.terminate()
    },
  }
  onTestFinished(hostClient.close)
  await hostClient.connectHost(new URLSearchParams(url.hash.slice(1)).get('token'))
  return hostClient
}

// Looks up the process of each connection to a proxy, before the proxy reads its first request.
import type { Server } from 'node:http'
import type { Socket } from 'node:net'
import { findCallerPorts } from './caller-ports'

/** Further connections are not looked up, so that a burst of them is not delayed. */
const MAX_CONCURRENT_LOOKUPS = 16

const portsBySocket = new WeakMap<Socket, number[] | undefined>()

export const getCallerPorts = (socket: Socket): number[] | undefined => portsBySocket.get(socket)

export function identifyCallers(server: Server): void {
  let lookupCount = 0
  async function identifyCaller(socket: Socket): Promise<void> {
    if (lookupCount < MAX_CONCURRENT_LOOKUPS) {
      lookupCount++
      portsBySocket.set(socket, await findCallerPorts(socket))
      lookupCount--
    }
    socket.resume()
  }
  // `http.createServer` does not pass this option on to `net.Server`.
  Object.assign(server, { pauseOnConnect: true })
  server.on('connection', (socket) => void identifyCaller(socket))
}

import { isIPv6 } from 'node:net'
import type { IncomingMessage } from 'node:http'

/** Returns the IP address and port of the caller's connection, or undefined if it has closed. */
export function getCallerAddress({
  socket: { remoteAddress, remotePort },
}: Pick<IncomingMessage, 'socket'>): string | undefined {
  if (!remoteAddress) return undefined
  return isIPv6(remoteAddress) ? `[${remoteAddress}]:${remotePort}` : `${remoteAddress}:${remotePort}`
}

// Opens a connection to a server: directly, or through an HTTP, HTTPS or SOCKS proxy.
import { once } from 'node:events'
import { request as sendHttpRequest, type IncomingMessage } from 'node:http'
import { connect, isIP, type Socket } from 'node:net'
import { unescape } from 'node:querystring'
import type { ConnectionOptions, SecureContext, TLSSocket } from 'node:tls'
import { getProblemText } from '../../../core/common/problem'
import type { Route } from '../../system/proxy-url'
import { TCP_KEEP_ALIVE_DELAY_MS } from './connection'
import { createNetworkError } from './failure'
import { getProxyHeaders } from './headers'
import { getBareHostname, getPort } from './no-proxy'

const DEFAULT_SOCKS_PORT = 1080

export interface ConnectOptions {
  /** Destroys the socket, also after it has connected. */
  signal: AbortSignal
  /** The TLS options for an HTTPS proxy. */
  proxyContext?: SecureContext
}

export const isSocksProxy = ({ protocol }: URL): boolean => protocol.startsWith('socks')

const getProxyPort = (proxy: URL): number =>
  isSocksProxy(proxy) ? Number(proxy.port) || DEFAULT_SOCKS_PORT : getPort(proxy)

async function connectTcp(url: URL, port: number, signal: AbortSignal): Promise<Socket> {
  // A final dot is kept, because it tells the resolver to skip its search domains.
  const host = url.hostname.replace(/^\[|\]$/g, '')
  const keepAliveOptions = { keepAlive: true, keepAliveInitialDelay: TCP_KEEP_ALIVE_DELAY_MS }
  const socket = connect({ host, port, noDelay: true, ...keepAliveOptions, signal })
  // An error may occur before the socket's next user listens, and `close` follows it.
  socket.on('error', () => {})
  await once(socket, 'connect')
  return socket
}

/** Does the TLS handshake on `socket`, and verifies the certificate against the host of `url`. */
export async function startTls(socket: Socket, url: URL, options: ConnectionOptions): Promise<TLSSocket> {
  const tls = await import('node:tls')
  const host = getBareHostname(url)
  // RFC 6066 §3 forbids an IP address as the server name.
  const tlsSocket = tls.connect({ ...options, socket, host, servername: isIP(host) ? undefined : host })
  tlsSocket.on('error', () => {})
  await once(tlsSocket, 'secureConnect')
  return tlsSocket
}

export async function connectToProxy(proxy: URL, { signal, proxyContext }: ConnectOptions): Promise<Socket> {
  const socket = await connectTcp(proxy, getProxyPort(proxy), signal)
  return proxy.protocol === 'https:' ? startTls(socket, proxy, { secureContext: proxyContext }) : socket
}

async function openHttpTunnel(socket: Socket, url: URL, proxy: URL): Promise<void> {
  const authority = `${url.hostname}:${getPort(url)}`
  const headers = { Host: authority, ...Object.fromEntries(getProxyHeaders(proxy)) }
  const request = sendHttpRequest({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
  const [{ statusCode }, , head] = (await once(request.end(), 'connect')) as [IncomingMessage, Socket, Buffer]
  if (statusCode !== 200) throw new Error(`Proxy refused the tunnel (${statusCode})`)
  socket.unshift(head)
}

async function openSocksTunnel(socket: Socket, url: URL, proxy: URL): Promise<void> {
  const { SocksClient } = await import('socks')
  const credentials = { userId: unescape(proxy.username), password: unescape(proxy.password) }
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: getBareHostname(proxy), port: getProxyPort(proxy), ...credentials },
    destination: { host: getBareHostname(url), port: getPort(url) },
  })
}

/** Returns a socket that carries bytes to and from the host and port of `url`. */
export async function openConnection(url: URL, route: Route, options: ConnectOptions): Promise<Socket> {
  if (route === 'direct') return connectTcp(url, getPort(url), options.signal)
  const socket = await connectToProxy(route, options)
  try {
    await (isSocksProxy(route) ? openSocksTunnel : openHttpTunnel)(socket, url, route)
    return socket
  } catch (error) {
    socket.destroy()
    throw createNetworkError(options.signal.aborted ? 'TUNNEL_TIMEOUT' : 'PROXY_REFUSED', getProblemText(error).en)
  }
}

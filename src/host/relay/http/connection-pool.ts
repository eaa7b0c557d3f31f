// The connections to one origin over one route. The TLS handshake selects between HTTP/1.1 and HTTP/2.
import type { Socket } from 'node:net'
import type { SecureContext, TLSSocket } from 'node:tls'
import { getErrorCode } from '../../system/files'
import type { Route } from '../../system/proxy-url'
import type { Connection } from './connection'
import { ConnectionProblem, createNetworkError, createNoHttp2Problem } from './failure'
import { createHttp1Connection } from './http1-connection'
import { connectToProxy, isSocksProxy, openConnection, startTls } from './open-connection'

export interface PoolOptions {
  origin: URL
  route: Route
  /** gRPC requires HTTP/2, with or without TLS. */
  isGrpc?: boolean
  connectTimeoutMs: number
  secureContext?: SecureContext
  proxyContext?: SecureContext
}

/** Many proxies allow CONNECT only to port 443, so plain HTTP is forwarded and not tunnelled. */
export function getForwardingProxy({ origin, route, isGrpc }: PoolOptions): URL | undefined {
  return route === 'direct' || isSocksProxy(route) || origin.protocol === 'https:' || isGrpc ? undefined : route
}

export class ConnectionPool {
  readonly options: PoolOptions
  /** The connection for new requests. One that it has replaced closes when it becomes idle. */
  #current?: Connection
  #opening?: Promise<void>
  readonly #attempts = new Set<AbortController>()
  readonly #sockets = new Set<Socket>()

  constructor(options: PoolOptions) {
    this.options = options
  }

  /** Calls `onAvailable` in the same tick in which it has found a connection available. */
  async withConnection(onAvailable: (connection: Connection) => void): Promise<void> {
    while (!this.#current?.isAvailable()) {
      this.#opening ??= this.#replaceConnection().finally(() => {
        this.#opening = undefined
      })
      await this.#opening
    }
    onAvailable(this.#current)
  }

  destroy(): void {
    for (const attempt of this.#attempts) attempt.abort()
    for (const socket of this.#sockets) socket.destroy()
  }

  async #replaceConnection(): Promise<void> {
    const { origin, isGrpc } = this.options
    const mayUseHttp2 = isGrpc || origin.protocol === 'https:'
    const connection = mayUseHttp2
      ? await this.#withConnectTimeout((signal) => this.#negotiateProtocol(signal))
      : this.#createHttp1Connection()
    if (!connection.isAvailable()) throw createNetworkError('RESPONSE_INCOMPLETE')
    this.#current = connection
  }

  async #negotiateProtocol(signal: AbortSignal): Promise<Connection> {
    const { origin, isGrpc } = this.options
    const socket = await this.#openSocket(isGrpc ? ['h2', 'http/1.1'] : ['http/1.1', 'h2'], signal)
    const usesTls = origin.protocol === 'https:'
    if (usesTls && (socket as TLSSocket).alpnProtocol !== 'h2') {
      if (!isGrpc) return this.#createHttp1Connection(socket)
      socket.destroy()
      throw createNoHttp2Problem(origin)
    }
    const { openHttp2Connection } = await import('./http2-connection')
    return openHttp2Connection(origin, socket).catch((error: unknown) => {
      throw usesTls ? error : createNoHttp2Problem(origin)
    })
  }

  /** The first request gets `firstSocket`, unless it was aborted during the handshake. */
  #createHttp1Connection(firstSocket?: Socket): Connection {
    const unusedSockets = firstSocket ? [firstSocket] : []
    if (firstSocket) setImmediate(() => unusedSockets.pop()?.destroy())
    return createHttp1Connection(
      async () => unusedSockets.pop() ?? this.#withConnectTimeout((signal) => this.#openSocket(['http/1.1'], signal)),
    )
  }

  async #openSocket(protocols: string[], signal: AbortSignal): Promise<Socket> {
    const { origin, route, secureContext, proxyContext } = this.options
    const forwardingProxy = getForwardingProxy(this.options)
    const socket = forwardingProxy
      ? await connectToProxy(forwardingProxy, { signal, proxyContext })
      : await openConnection(origin, route, { signal, proxyContext })
    this.#sockets.add(socket)
    socket.once('close', () => this.#sockets.delete(socket))
    return origin.protocol === 'https:' ? startTls(socket, origin, { secureContext, ALPNProtocols: protocols }) : socket
  }

  async #withConnectTimeout<Result>(connect: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const attempt = new AbortController()
    const timer = setTimeout(() => attempt.abort(), this.options.connectTimeoutMs)
    this.#attempts.add(attempt)
    try {
      return await connect(attempt.signal)
    } catch (error) {
      const isTimeout = attempt.signal.aborted && !(error instanceof ConnectionProblem)
      throw isTimeout && getErrorCode(error) !== 'TUNNEL_TIMEOUT' ? createNetworkError('CONNECT_TIMEOUT') : error
    } finally {
      clearTimeout(timer)
      this.#attempts.delete(attempt)
    }
  }
}

// Keeps one connection pool for each combination of origin, route, timeout and TLS options.
import type { SecureContext } from 'node:tls'
import type { ClientCertificate } from '../../../core/host-api/client-certificate'
import type { Settings } from '../../../core/host-api/settings'
import type { Route } from '../../system/proxy-url'
import { ConnectionPool } from './connection-pool'

export interface ConnectionTarget {
  url: URL
  /** The IP address to connect to, instead of resolving the host of `url`. Only for plain HTTP. */
  connectHostname?: string
  /** Presented to the origin of `url` if it uses TLS. */
  clientCertificate?: ClientCertificate
  /** Whether the request is a gRPC call, which requires HTTP/2 and trailers. */
  isGrpc?: boolean
}

export interface PoolCache {
  getPool(target: ConnectionTarget, route: Route, settings: Settings): Promise<ConnectionPool>
  destroy(): void
}

export function createPoolCache(): PoolCache {
  const pools = new Map<string, ConnectionPool>()
  const tlsContexts = new Map<string, SecureContext>()

  /** `node:tls` is loaded on first use, because loading it starts to parse the certificate authorities. */
  async function getTlsContext(caFile: string, clientCertificate?: ClientCertificate): Promise<SecureContext> {
    const { createTlsContext } = await import('./certificates')
    const key = JSON.stringify([caFile, clientCertificate])
    const context = tlsContexts.get(key) ?? createTlsContext(caFile, clientCertificate)
    tlsContexts.set(key, context)
    return context
  }

  return {
    async getPool({ url, connectHostname, clientCertificate, isGrpc }, route, { connectTimeoutSeconds, caFile }) {
      const origin = connectHostname ? `http://${connectHostname}:${url.port || 80}` : url.origin
      const key = JSON.stringify([origin, route, !!isGrpc, connectTimeoutSeconds, caFile, clientCertificate])
      const cachedPool = pools.get(key)
      if (cachedPool) return cachedPool
      const secureContext = url.protocol === 'https:' ? await getTlsContext(caFile, clientCertificate) : undefined
      // The client certificate belongs to the target's origin, so a proxy that asks for one must not get it.
      const proxyContext = route !== 'direct' && route.protocol === 'https:' ? await getTlsContext(caFile) : undefined
      const connectTimeoutMs = connectTimeoutSeconds * 1000
      const options = { origin: new URL(origin), route, isGrpc, connectTimeoutMs, secureContext, proxyContext }
      const pool = pools.get(key) ?? new ConnectionPool(options)
      pools.set(key, pool)
      return pool
    },
    destroy() {
      for (const pool of pools.values()) pool.destroy()
    },
  }
}

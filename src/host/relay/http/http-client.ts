// Sends one HTTP request and streams its response. It follows no redirect, and never repeats a request that a server
// may have processed.
import { unescape } from 'node:querystring'
import type { Readable } from 'node:stream'
import { TransientSet } from '../../../core/common/transient-set'
import type { Settings } from '../../../core/host-api/settings'
import { getHeaderValue, type HeaderList } from '../../../core/protocol/http'
import type { Route } from '../../system/proxy-url'
import { ActiveRequest, type RequestHandle, type ResponseHandler } from './active-request'
import type { Connection, Delivery, RequestHead, StreamListener } from './connection'
import { getForwardingProxy } from './connection-pool'
import { classifyNetworkError, createFailure, createNetworkError, hostClosedFailure, isUnreachable } from './failure'
import { encodeBasicCredentials, getProxyHeaders, removeHopByHopHeaders } from './headers'
import { isProxyBypassed } from './no-proxy'
import { createPoolCache, type ConnectionTarget } from './pool-cache'
import type { RouteSelector } from './proxy'

export type { RequestHandle, ResponseHandler }

/** Any other method gets `Content-Length: 0` for an empty body, because some servers reject a chunked one. */
const METHODS_WITHOUT_BODY = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE'])

export interface HttpRequest extends ConnectionTarget {
  method: string
  headers: HeaderList
  /** The path and query to send, instead of the normalised ones in `url`. */
  path?: string
  body?: string | Buffer
  /** Sent instead of `body`, with the Content-Length in `headers` if there is one. */
  bodyStream?: Readable
  /** 0 disables the idle timeout. */
  idleSeconds?: number
  /** Passes the response's trailers to the handler. A gRPC call always does. */
  keepTrailers?: boolean
}

export interface HttpClient {
  /** A request that is still being prepared can be aborted like any other. */
  send(request: HttpRequest | Promise<HttpRequest>, handler: ResponseHandler): RequestHandle
  close(): Promise<void>
}

function getContentLength({ method, headers, body, bodyStream }: HttpRequest): string | undefined {
  if (bodyStream) return getHeaderValue(headers, 'content-length')
  const byteCount = Buffer.byteLength(body ?? '')
  return byteCount > 0 || !METHODS_WITHOUT_BODY.has(method.toUpperCase()) ? String(byteCount) : undefined
}

/** A user and password in `url` become Basic authentication, as in curl. */
function createRequestHead(request: HttpRequest, forwardingProxy?: URL): RequestHead {
  const { method, url, path = url.pathname + url.search } = request
  const headers = removeHopByHopHeaders(request.headers)
  const contentLength = getContentLength(request)
  if (request.isGrpc) headers.push(['TE', 'trailers'])
  if (contentLength) headers.push(['Content-Length', contentLength])
  if (url.username && !getHeaderValue(headers, 'authorization'))
    headers.push(['Authorization', `Basic ${encodeBasicCredentials(unescape(url.username), unescape(url.password))}`])
  if (forwardingProxy) headers.push(...getProxyHeaders(forwardingProxy))
  return {
    method,
    authority: url.host,
    path: forwardingProxy ? url.origin + path : path,
    headers,
    hasBody: !!request.bodyStream || Number(contentLength) > 0,
    isChunked: !!request.bodyStream && !contentLength,
  }
}

/** Node would encode the headers as UTF-8 if the body were a string, so it is converted to bytes. */
function getBody({ body, bodyStream }: HttpRequest): Buffer | Readable | undefined {
  if (bodyStream || !body?.length) return bodyStream
  return typeof body === 'string' ? Buffer.from(body) : body
}

export function createHttpClient(getSettings: () => Settings, selectRoutes: RouteSelector): HttpClient {
  const pools = createPoolCache()
  const activeRequests = new TransientSet<ActiveRequest>()
  let closed = false

  /** Uses the first of `routes`. Each later one is a fallback for when the one before it is unreachable. */
  async function sendOverRoutes(
    active: ActiveRequest,
    request: HttpRequest,
    routes: Route[],
    isRetry = false,
  ): Promise<void> {
    const [route = 'direct', ...fallbacks] = routes
    const { url, idleSeconds: idleTimeoutSeconds = getSettings().idleTimeoutSeconds } = request
    const pool = await pools.getPool(request, route, getSettings())
    const forwardingProxy = getForwardingProxy(pool.options)
    let hasFailed = false

    function handleError(error: unknown, delivery: Delivery = 'unknown'): void {
      if (hasFailed || active.isFinished) return
      hasFailed = true
      if (delivery === 'unsent' && fallbacks.length > 0 && isUnreachable(error))
        active.run(sendOverRoutes(active, request, fallbacks))
      else if (delivery === 'stale') active.run(sendOverRoutes(active, request, routes, isRetry))
      // A server that shuts a connection down refuses the streams that were on their way (RFC 9113 §8.7).
      else if (delivery === 'refused' && !isRetry && !request.bodyStream)
        active.run(sendOverRoutes(active, request, routes, true))
      else active.fail(classifyNetworkError(error, url, { ...getSettings(), idleTimeoutSeconds }))
    }

    const listener: StreamListener = {
      onConnect(stream) {
        if (idleTimeoutSeconds > 0)
          active.startIdleTimer(idleTimeoutSeconds * 1000, () => handleError(createNetworkError('IDLE_TIMEOUT')))
        active.sendBody(stream, getBody(request))
      },
      onInformation: () => active.refreshIdleTimer(),
      onResponse(status, headers, body) {
        try {
          if (forwardingProxy && status === 407)
            throw createNetworkError('PROXY_REFUSED', 'Proxy Authentication Required (407)')
          active.receiveResponse(status, headers, body)
        } catch (error) {
          handleError(error)
        }
      },
      onEnd: (trailers) => active.finish(undefined, request.isGrpc || request.keepTrailers ? trailers : undefined),
      onError: handleError,
    }

    function sendRequest(connection: Connection): void {
      if (!active.isFinished) connection.send(createRequestHead(request, forwardingProxy), listener)
    }
    if (!active.isFinished) await pool.withConnection(sendRequest).catch((error) => handleError(error, 'unsent'))
  }

  async function start(active: ActiveRequest, pendingRequest: HttpRequest | Promise<HttpRequest>): Promise<void> {
    const request = await pendingRequest
    if (request.bodyStream) active.setBodyStream(request.bodyStream)
    if (closed) return active.finish(hostClosedFailure)
    const routes = await selectRoutes(request.url).catch((error) => active.finish(createFailure('proxy', error)))
    if (!routes || active.isFinished) return
    const isBypassed = routes.some((route) => route !== 'direct') && isProxyBypassed(request.url)
    await sendOverRoutes(active, request, isBypassed ? ['direct'] : routes)
  }

  return {
    send(pendingRequest, handler) {
      const active = new ActiveRequest(handler, () => removeActive())
      const removeActive = activeRequests.add(active)
      active.run(start(active, pendingRequest))
      return active.handle
    },
    async close() {
      closed = true
      for (const active of activeRequests) active.finish(hostClosedFailure)
      pools.destroy()
    },
  }
}

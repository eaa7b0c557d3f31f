// Serves a CONNECT request. Some clients tunnel plain HTTP too, so the caller's first bytes decide what is recorded.
import type { IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import type { Finding } from '../../../core/protocol/rules/finding'
import { createFinding } from '../../../core/protocol/rules/registry'
import { createExchangeId } from '../../../core/trace/format/record'
import type { ResponseHandler } from '../../relay/http/http-client'
import type { TraceLog } from '../../traces/trace-log'
import { recordProxiedCall } from '../forwarding/call-recorder'
import { getPort } from '../../relay/http/no-proxy'
import { createProxiedRequest } from '../forwarding/proxied-request'
import type { CallHandle } from '../forwarding/proxy-server'
import { openTunnel, pipeSockets, type TunnelNetwork } from '../forwarding/tunnel'

const TLS_HANDSHAKE_BYTE = 0x16
const HTTP_REQUEST_START = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) \//
/**
 * The first bytes of a client that offers no HTTP/1.1 contain one of these: the plaintext HTTP/2 preface, an ALPN
 * extension (RFC 7301 §3.1) that lists only `h2`, or the ALPN name that gRPC's C library lists before `h2`.
 */
const HTTP2_ONLY_MARKERS = ['PRI * HTTP/2.0', '\x00\x10\x00\x05\x00\x03\x02h2', '\x08grpc-exp']

export interface ConnectContext extends TunnelNetwork {
  getLog(): TraceLog
  /** Takes over a connection that carries HTTP/1.1 requests for `origin`. */
  onPlainHttp(socket: Socket, origin: string): void
  /** Called for each tunnel whose content cannot be recorded. */
  onOpaqueTunnel(finding: Finding): void
}

/** `url` has the tunnel's host and port, and its likely scheme. */
export function serveConnect(request: IncomingMessage, url: URL, context: ConnectContext): CallHandle {
  const callerSocket = request.socket
  const proxiedRequest = createProxiedRequest(request, { url, path: '', to: url.host, isKnownAgent: false })
  const getServerUrl = (scheme: string): URL => new URL(`${scheme}://${url.hostname}:${getPort(url)}`)
  let recorder: ResponseHandler | undefined
  let isPlainHttp = false

  function recordRequest({ href, host }: URL, findings?: Finding[]): ResponseHandler {
    const fields = { ...proxiedRequest.fields, url: href, to: host }
    return recordProxiedCall(context.getLog(), { ...proxiedRequest, fields }, { id: createExchangeId(), findings })
  }

  function recordOpaqueTunnel(firstBytes: Buffer): void {
    const serverUrl = getServerUrl(firstBytes[0] === TLS_HANDSHAKE_BYTE ? 'https' : 'http')
    const isHttp2Only = HTTP2_ONLY_MARKERS.some((marker) => firstBytes.includes(marker))
    const finding = createFinding(isHttp2Only ? 'http2-not-recorded' : 'tunnel-not-recorded', {
      origin: serverUrl.origin,
    })
    recorder = recordRequest(serverUrl, [finding])
    recorder.response(200, [])
    context.onOpaqueTunnel(finding)
  }

  function handleConnection(serverSocket: Socket): void {
    const closeCaller = (): void => callerSocket.destroySoon()
    const closeServer = (): void => void serverSocket.end()
    function handleFirstBytes(bytes: Buffer): void {
      callerSocket.off('end', closeServer).pause().unshift(bytes)
      serverSocket.off('end', closeCaller).off('error', closeCaller).unpipe(callerSocket)
      isPlainHttp = HTTP_REQUEST_START.test(bytes.toString('latin1', 0, 16))
      if (isPlainHttp) {
        serverSocket.destroy()
        return context.onPlainHttp(callerSocket, getServerUrl('http').origin)
      }
      recordOpaqueTunnel(bytes)
      pipeSockets(callerSocket, serverSocket)
    }
    callerSocket.write('HTTP/1.1 200 Connection Established\r\n\r\n')
    // In some protocols the server sends first.
    serverSocket.on('end', closeCaller).on('error', closeCaller).pipe(callerSocket)
    callerSocket.on('end', closeServer).once('data', handleFirstBytes)
  }

  return openTunnel(url, callerSocket, context, {
    onConnect: handleConnection,
    onEnd(failure) {
      if (failure && !isPlainHttp) recorder ??= recordRequest(url)
      recorder?.end(failure)
    },
  })
}

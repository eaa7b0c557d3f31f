// Forwards a WebSocket connection. Its handshake is recorded, and its messages are not.
import { isIP, type Socket } from 'node:net'
import { connect as connectTls } from 'node:tls'
import { parseHeaderLine } from '../../../core/protocol/header-line'
import { createExchangeId } from '../../../core/trace/format/record'
import { createTlsContext } from '../../relay/http/certificates'
import type { HttpRequest, ResponseHandler } from '../../relay/http/http-client'
import type { TraceLog } from '../../traces/trace-log'
import { recordProxiedCall } from './call-recorder'
import { getBareHostname } from '../../relay/http/no-proxy'
import type { ProxiedRequest } from './proxied-request'
import type { CallHandle } from './proxy-server'
import { openTunnel, pipeSockets, type TunnelNetwork } from './tunnel'

function formatRequestHead({ method, url, path, headers }: HttpRequest): string {
  const headerLines = headers.filter(([name]) => !/^(?:host$|proxy-)/i.test(name)).map((header) => header.join(': '))
  return [`${method} ${path} HTTP/1.1`, `Host: ${url.host}`, ...headerLines, '', ''].join('\r\n')
}

function recordResponseHead(recorder: ResponseHandler, bytes: Buffer): void {
  const [head = ''] = bytes.toString('latin1').split('\r\n\r\n', 1)
  const [statusLine = '', ...headerLines] = head.split('\r\n')
  const status = /^HTTP\/\S+ (\d{3})/.exec(statusLine)?.[1]
  const headers = headerLines.map(parseHeaderLine).filter((header) => header !== undefined)
  if (status) recorder.response(Number(status), headers)
}

function startTls(socket: Socket, url: URL, caFile: string): Socket {
  const host = getBareHostname(url)
  return connectTls({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: createTlsContext(caFile),
  })
}

export function forwardWebSocket(
  request: ProxiedRequest,
  callerSocket: Socket,
  log: TraceLog,
  network: TunnelNetwork,
): CallHandle {
  const { url } = request.httpRequest
  const recorder = recordProxiedCall(log, request, { id: createExchangeId() })
  return openTunnel(url, callerSocket, network, {
    onConnect(socket) {
      const serverSocket = url.protocol === 'https:' ? startTls(socket, url, network.getSettings().caFile) : socket
      serverSocket.write(formatRequestHead(request.httpRequest), 'latin1')
      serverSocket.once('data', (bytes: Buffer) => recordResponseHead(recorder, bytes))
      pipeSockets(callerSocket, serverSocket)
    },
    onEnd: recorder.end,
  })
}

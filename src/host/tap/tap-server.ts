// A tap's server: a reverse proxy on loopback for one target.
import { ServerResponse, type IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import { createLoopbackGuard } from '../../agents/shared/system/loopback'
import { memoize } from '../../core/common/memoize'
import type { ExchangeFailure } from '../../core/trace/format/record'
import { sendPlainText } from '../system/loopback-server'
import { identifyCallers } from './forwarding/identify-callers'
import { createProxiedRequest, readProxiedRequest, type ProxyTarget } from './forwarding/proxied-request'
import { createProxyServer } from './forwarding/proxy-server'
import type { TunnelNetwork } from './forwarding/tunnel'
import { forwardWebSocket } from './forwarding/websocket'
import { canHoldRequest, holdTappedCall } from './held-call'
import { forwardTappedCall, type TapContext } from './tap-call'

const tapStoppedFailure: ExchangeFailure = {
  cause: 'cut',
  text: { en: 'The tap was stopped before this exchange ended.', zh: '这次交互尚未结束，旁路就已停止。' },
}

export interface TapServer {
  origin: URL
  close(): Promise<void>
}

export interface TapServerOptions {
  port: number
  /** The target's name in the trace. */
  to: string
  network: TunnelNetwork
}

export async function startTapServer(context: TapContext, { port, to, network }: TapServerOptions): Promise<TapServer> {
  const { origin } = context.target
  const { server, listen, trackCall, close } = createProxyServer()
  identifyCallers(server)
  const guard = createLoopbackGuard()
  const getTargetUrl = memoize((path) => new URL(origin + path))

  function acceptRequest(
    request: IncomingMessage,
    response: ServerResponse,
    next: (target: ProxyTarget) => void,
  ): void {
    const { url: path = '' } = request
    guard(request, response, () => {
      // An absolute URL is a request for a forward proxy, and a tap is a reverse proxy.
      if (path.startsWith('/')) next({ url: getTargetUrl(path), path, to, isKnownAgent: true })
      else sendPlainText(response, 400, `This tap forwards only to ${origin}.`)
    })
  }

  server.on('request', (request, response) =>
    acceptRequest(request, response, (target) =>
      readProxiedRequest(request, target, (proxiedRequest) => {
        const handleCall =
          context.hasBreakpoint() && canHoldRequest(proxiedRequest) ? holdTappedCall : forwardTappedCall
        trackCall(handleCall(context, request, proxiedRequest, response), response)
      }),
    ),
  )
  server.on('upgrade', (request, socket: Socket, head) => {
    socket.on('error', () => {}).unshift(head)
    const rejection = new ServerResponse(request).on('finish', () => socket.destroySoon())
    rejection.assignSocket(socket)
    acceptRequest(request, rejection, (target) => {
      rejection.detachSocket(socket)
      trackCall(forwardWebSocket(createProxiedRequest(request, target), socket, context.getLog(), network), socket)
    })
  })
  return { origin: await listen(port), close: () => close(tapStoppedFailure) }
}

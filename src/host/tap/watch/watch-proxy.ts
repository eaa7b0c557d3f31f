// The forward proxy of `baton watch`, which records every call of one program.
import type { IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import { setMostRecent } from '../../../core/common/recent-entries'
import { parseHttpUrl } from '../../../core/protocol/url'
import { createExchangeId, type ExchangeFailure } from '../../../core/trace/format/record'
import type { Mask } from '../../../core/trace/masking/mask'
import { createHttpClient } from '../../relay/http/http-client'
import { sendPlainText } from '../../system/loopback-server'
import type { HostStateStore } from '../../system/state-store'
import type { TraceLog } from '../../traces/trace-log'
import { recordProxiedCall } from '../forwarding/call-recorder'
import { createBatchingSender, forwardRequest } from '../forwarding/forward'
import { createProxiedRequest, readProxiedRequest, type ProxyTarget } from '../forwarding/proxied-request'
import { identifyCallers } from '../forwarding/identify-callers'
import { createProxyServer } from '../forwarding/proxy-server'
import { forwardWebSocket } from '../forwarding/websocket'
import { serveConnect, type ConnectContext } from './connect-tunnel'
import { createUpstreamSelector } from './program-environment'

const MAX_KNOWN_AGENTS = 1000
const URL_ORIGIN = /^[^/]*\/\/[^/?]*\/?/

const programExitedFailure: ExchangeFailure = {
  cause: 'aborted',
  text: {
    en: 'The watched program exited before this exchange ended.',
    zh: '这次交互尚未结束，被监视的程序就已退出。',
  },
}

export interface WatchProxy {
  url: URL
  close(): Promise<void>
}

interface WatchProxyOptions {
  state: HostStateStore
  mask: Mask
  getLog(): TraceLog
  /** True for a server that records its calls itself. */
  isTapUrl(url: URL): boolean
}

export async function startWatchProxy({ state, mask, getLog, isTapUrl }: WatchProxyOptions): Promise<WatchProxy> {
  const { server, listen, trackCall, close } = createProxyServer()
  identifyCallers(server)
  const network = { selectRoutes: createUpstreamSelector(mask), getSettings: () => state.current.settings }
  const httpClient = createHttpClient(network.getSettings, network.selectRoutes)
  const agentOrigins = new Map<string, true>()
  const tunnelOrigins = new WeakMap<Socket, string>()

  /** A web page cannot send an absolute URL or CONNECT, so requiring them replaces the Host and Origin checks. */
  function findTarget({ url: requestTarget = '', socket }: IncomingMessage): ProxyTarget | undefined {
    const absoluteUrl = (tunnelOrigins.get(socket) ?? '') + requestTarget
    const url = parseHttpUrl(absoluteUrl.replace(/^ws/, 'http'))
    if (!url) return undefined
    return { url, path: absoluteUrl.replace(URL_ORIGIN, '/'), to: url.host, isKnownAgent: agentOrigins.has(url.origin) }
  }

  server.on('request', (request, response) => {
    const target = findTarget(request)
    if (!target) return sendPlainText(response, 400, 'This is the proxy of baton watch. It accepts only absolute URLs.')
    readProxiedRequest(request, target, (proxiedRequest) => {
      if (proxiedRequest.call) setMostRecent(agentOrigins, target.url.origin, true, MAX_KNOWN_AGENTS)
      const handle = forwardRequest(proxiedRequest.httpRequest, response, {
        send: createBatchingSender(httpClient),
        recorders: isTapUrl(target.url)
          ? []
          : [recordProxiedCall(getLog(), proxiedRequest, { id: createExchangeId() })],
        // Without a proxy the program would get a connection error. It could take a 502 for the server's answer.
        sendFailure: () => response.socket?.resetAndDestroy(),
      })
      trackCall(handle, response)
    })
  })

  server.on('upgrade', (request, socket: Socket, head) => {
    const target = findTarget(request)
    if (!target) return void socket.destroy()
    socket.unshift(head)
    trackCall(forwardWebSocket(createProxiedRequest(request, target), socket, getLog(), network), socket)
  })

  const connectContext: ConnectContext = {
    ...network,
    getLog,
    onPlainHttp(socket, origin) {
      tunnelOrigins.set(socket, origin)
      server.emit('connection', socket)
      socket.resume()
    },
    onOpaqueTunnel: ({ text }) => state.addNotice(text),
  }
  server.on('connect', (request, socket: Socket, head) => {
    // The scheme decides between the user's HTTP_PROXY and HTTPS_PROXY, before the caller has sent a byte.
    const url = parseHttpUrl(`${request.url?.endsWith(':80') ? 'http' : 'https'}://${request.url}`)
    if (!url) return void socket.destroy()
    socket.unshift(head)
    trackCall(serveConnect(request, url, connectContext), socket)
  })

  return {
    url: await listen(0),
    async close() {
      await close(programExitedFailure)
      await httpClient.close()
    },
  }
}

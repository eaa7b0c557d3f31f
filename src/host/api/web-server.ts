// Serves the window's static files and the list of hosted agents to any loopback client, and its WebSocket to a client with this launch's token.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { createServer, type IncomingMessage } from 'node:http'
import { join } from 'node:path'
import express from 'express'
import { WebSocketServer } from 'ws'
import { closeServer, getRequestHostname, listenOnPort, LOOPBACK_ADDRESS } from '../../agents/shared/system/loopback'
import { IMPORT_PATH, SOCKET_PROTOCOL } from '../../core/host-api/socket'
import { isLoopbackHostname } from '../../core/protocol/loopback'
import type { Host } from '../host'
import { watchDataLock } from '../system/file-lock'
import { rendererDir } from '../system/installation'
import { sendPlainText } from '../system/loopback-server'
import { AGENT_LIST_PATH, buildHostedAgentList } from './registry-handlers'
import { createWindowSessions, type WindowSessions } from './window-sessions'

/** Allows only this origin. Inline styles are needed because Radix components insert `<style>` elements. */
const buildContentSecurityPolicy = (host: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob: data:",
    "font-src 'self' data:",
    `connect-src 'self' ws://${host}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ')

function createApp({ state }: Host, sessions: WindowSessions): express.Express {
  return express()
    .disable('x-powered-by')
    .use((request, response, next) => {
      if (!isLoopbackHostname(getRequestHostname(request)))
        return sendPlainText(response, 403, 'The Host header must be localhost or a loopback IP address.')
      response.set({
        'Content-Security-Policy': buildContentSecurityPolicy(request.host),
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Cross-Origin-Resource-Policy': 'same-origin',
        'Referrer-Policy': 'no-referrer',
        'X-Content-Type-Options': 'nosniff',
      })
      next()
    })
    .get(AGENT_LIST_PATH, (request, response) => {
      const language = request.acceptsLanguages('en', 'zh') === 'zh' ? 'zh' : 'en'
      response.vary('Accept-Language').json(buildHostedAgentList(state.current.agents, language))
    })
    .put(`${IMPORT_PATH}:id`, async (request, response) => {
      // The id is the credential. It is random, is announced over the WebSocket, and is valid for one upload.
      const traceImport = sessions.claimUpload(request.params.id)
      if (!traceImport) return sendPlainText(response, 404, 'No window has started an import with this id.')
      await traceImport.read(request)
      response.status(204).end()
    })
    // Each asset's name has a hash of its content.
    .use('/assets', express.static(join(rendererDir, 'assets'), { immutable: true, maxAge: '1d' }))
    .use(express.static(rendererDir))
    .use((request, response) => sendPlainText(response, 404, `No route for ${request.method} ${request.path}.`))
}

/** Returns the window's id, or undefined unless the request has `token`, a loopback Host and this server's Origin. */
function authenticateWindow(request: IncomingMessage, token: Buffer): string | undefined {
  const { host, origin, 'sec-websocket-protocol': protocols = '' } = request.headers
  const [, offeredToken = '', windowId] = protocols.split(/\s*,\s*/)
  const offeredBytes = Buffer.from(offeredToken)
  const hasToken = offeredBytes.length === token.length && timingSafeEqual(offeredBytes, token)
  return hasToken && isLoopbackHostname(getRequestHostname(request)) && origin === `http://${host}`
    ? windowId
    : undefined
}

/** Also starts every hosted agent. The `url` has the token in its fragment, which a browser sends to no server. */
export async function startWebServer(host: Host, requestedPort = 0): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(24).toString('base64url')
  const sessions = createWindowSessions(host)
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 0, handleProtocols: () => SOCKET_PROTOCOL })
  const server = createServer(createApp(host, sessions)).on('upgrade', (request, stream, head) => {
    const windowId = authenticateWindow(request, Buffer.from(token))
    if (windowId) sockets.handleUpgrade(request, stream, head, (socket) => sessions.attach(windowId, socket))
    else stream.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n', () => stream.destroy())
  })
  const [port, pushUrl] = await Promise.all([
    listenOnPort(server, requestedPort),
    host.pushReceiver.getUrl(),
    host.agentRegistry.startAll(),
  ])
  host.state.set({ pushUrl, agentListUrl: `http://${LOOPBACK_ADDRESS}:${port}${AGENT_LIST_PATH}` })
  const stopWatching = watchDataLock(host.state.current.dataDir, () => void host.reloadStorage())
  return {
    url: `http://${LOOPBACK_ADDRESS}:${port}/#token=${token}`,
    close() {
      stopWatching()
      for (const socket of sockets.clients) socket.terminate()
      return closeServer(server)
    },
  }
}

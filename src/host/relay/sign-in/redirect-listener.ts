// The loopback server that receives the provider's redirect (RFC 8252 §7.3).
import { createInvalidProblem, Problem } from '../../../core/common/problem'
import { parties } from '../../../core/trace/format/record'
import { sendPlainText, startLoopbackServer } from '../../system/loopback-server'
import type { TraceLog } from '../../traces/trace-log'
import { recordIncomingRequest } from '../incoming/record-request'

const REDIRECT_TIMEOUT_MINUTES = 10

/** The pages are plain text, so nothing in the request can become markup. */
const pageTexts = {
  received:
    'Baton has received the provider’s response. Close this tab and return to Baton.\n\nBaton 已收到提供方的响应。请关闭此标签页并返回 Baton。',
  refused:
    'You are not signed in. Close this tab and return to Baton, which shows the cause.\n\n登录未完成。请关闭此标签页并返回 Baton 查看原因。',
  stateMismatch:
    'Baton ignored this response, because its “state” is not that of the current sign-in. This tab is probably from an earlier one. Close it, and open the link that Baton shows now.\n\n此响应的 state 与当前登录不符，Baton 已忽略它。这个标签页可能来自之前的登录，请关闭它，并打开 Baton 现在显示的链接。',
}

export interface RedirectListener {
  /** The configured URI, with the port that the server listens on. */
  redirectUri: string
  /** Resolves to the query of the first redirect that has the expected `state`. */
  waitForRedirect(signal: AbortSignal): Promise<URLSearchParams>
  close(): Promise<void>
}

function parseRedirectUri(redirectUri: string): URL {
  const url = URL.parse(redirectUri)
  if (url?.protocol === 'http:' && ['127.0.0.1', 'localhost'].includes(url.hostname)) return url
  throw createInvalidProblem(
    `Baton cannot listen at the redirect URI “${redirectUri}”. It must start with http://127.0.0.1 or http://localhost.`,
    `Baton 无法监听重定向 URI“${redirectUri}”，它必须以 http://127.0.0.1 或 http://localhost 开头。`,
  )
}

const createBusyPortProblem = (port: string): Problem =>
  new Problem({
    en: `Baton cannot listen on port ${port} of the redirect URI, because it is in use or reserved. Stop the program that uses it, or give another registered redirect URI.`,
    zh: `重定向 URI 的端口 ${port} 已被占用或保留，Baton 无法监听。请停止占用它的程序，或改用另一个已登记的重定向 URI。`,
  })

const createTimeoutProblem = (): Problem =>
  new Problem({
    en: `The browser did not return to Baton within ${REDIRECT_TIMEOUT_MINUTES} minutes. Sign in again. If the provider showed an error, check the client ID and the redirect URI.`,
    zh: `浏览器在 ${REDIRECT_TIMEOUT_MINUTES} 分钟内没有返回 Baton。请重新登录；如果提供方显示了错误，请检查客户端 ID 和重定向 URI。`,
  })

export async function startRedirectListener(uri: string, state: string, log: TraceLog): Promise<RedirectListener> {
  const redirectUrl = parseRedirectUri(uri)
  const redirect = Promise.withResolvers<URLSearchParams>()
  const server = await startLoopbackServer(Number(redirectUrl.port), (request, _, response) => {
    const url = URL.parse(request.url ?? '', redirectUrl.origin)
    if (url?.pathname !== redirectUrl.pathname) return sendPlainText(response, 404, 'This is not the redirect URI.')
    recordIncomingRequest(log, { protocol: 'http', from: 'browser', to: parties.client }, request, response)
    const { searchParams } = url
    // Any page can request this URL, so a wrong `state` must not end the sign-in.
    if (searchParams.get('state') !== state) return sendPlainText(response, 400, pageTexts.stateMismatch)
    response.on('close', () => redirect.resolve(searchParams))
    sendPlainText(response, 200, searchParams.has('error') ? pageTexts.refused : pageTexts.received)
  })
  const { port } = new URL(server.origin)
  if (redirectUrl.port && redirectUrl.port !== port) {
    await server.close()
    throw createBusyPortProblem(redirectUrl.port)
  }

  function waitForRedirect(signal: AbortSignal): Promise<URLSearchParams> {
    signal.throwIfAborted()
    signal.addEventListener('abort', () => redirect.reject(signal.reason))
    const timer = setTimeout(() => redirect.reject(createTimeoutProblem()), REDIRECT_TIMEOUT_MINUTES * 60_000)
    return redirect.promise.finally(() => clearTimeout(timer))
  }

  // A provider compares the URI as a string, so one that has a port is not normalized.
  const redirectUri = redirectUrl.port ? uri : Object.assign(new URL(uri), { port }).href
  return { redirectUri, waitForRedirect, close: server.close }
}

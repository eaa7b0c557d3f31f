// Converts network errors to exchange failures, whose messages name the cause and the fix.
import type { Settings } from '../../../core/host-api/settings'
import { getProblemText, Problem } from '../../../core/common/problem'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { getErrorCode } from '../../system/files'

/** A connection that Baton itself did not use, so that no request was sent. */
export class ConnectionProblem extends Problem {}

type NetworkErrorCode = 'CONNECT_TIMEOUT' | 'TUNNEL_TIMEOUT' | 'IDLE_TIMEOUT' | 'PROXY_REFUSED' | 'RESPONSE_INCOMPLETE'

/** For a condition that Node has no error for. Like Node's errors, it is classified by `code`. */
export const createNetworkError = (code: NetworkErrorCode, message: string = code): Error =>
  Object.assign(new Error(message), { code })

interface FailureContext {
  host: string
  detail: string
  settings: Settings
}

const messageByCause = {
  refused: ({ host }) => ({
    en: `Could not connect to ${host}: the connection was refused. Check that the server is running, and its port.`,
    zh: `${host} 拒绝了连接。请确认服务已启动，且端口正确。`,
  }),
  dns: ({ host }) => ({
    en: `The name in ${host} could not be found (DNS). Check its spelling and the network.`,
    zh: `无法解析 ${host} 的域名（DNS）。请检查拼写和网络。`,
  }),
  tls: ({ host, detail }) => {
    if (/wrong version number|packet length too long|WRONG_VERSION_NUMBER/i.test(detail))
      return {
        en: `${host} does not support TLS. Try http:// instead of https://.`,
        zh: `${host} 不支持 TLS。请把 https:// 换成 http:// 再试。`,
      }
    // An alert comes from the server, so it is about the client's certificate.
    const certificateAlert = /alert (certificate \w+|(?:bad|unsupported) certificate|unknown ca)/i.exec(detail)?.[1]
    if (certificateAlert)
      return {
        en: `${host} requires a client certificate, and got none that it accepts (TLS alert: ${certificateAlert}). Add a valid one from an authority that it trusts, in the agent’s Authentication or with --cert.`,
        zh: `${host} 要求客户端证书，但没有收到可接受的证书（TLS 警报：${certificateAlert}）。请在智能体的“认证”中或用 --cert 添加一份由它信任的 CA 签发的有效证书。`,
      }
    const fix = /altnames|expired|not yet valid/i.test(detail)
      ? { en: 'Check the address, and the certificate’s names and dates.', zh: '请检查地址，以及证书的域名和有效期。' }
      : {
          en: 'For a private certificate authority, add it to the system’s certificate store and restart Baton, or give its file in Settings > Network.',
          zh: '如果使用私有 CA，请把它加入系统证书库并重启 Baton，或在“设置 > 网络”中指定它的证书文件。',
        }
    return {
      en: `The TLS connection to ${host} failed: ${detail}. ${fix.en}`,
      zh: `与 ${host} 的 TLS 连接失败：${detail}。${fix.zh}`,
    }
  },
  proxy: ({ host, detail }) => {
    const fix = /\(407\)|authentication/i.test(detail)
      ? {
          en: 'Put the user name and password in the proxy’s URL, in Settings > Network or in HTTP_PROXY and HTTPS_PROXY.',
          zh: '请在“设置 > 网络”或 HTTP_PROXY 和 HTTPS_PROXY 的代理 URL 中填写用户名和密码。',
        }
      : {
          en: 'Check the proxy in Settings > Network, then HTTP_PROXY, HTTPS_PROXY and NO_PROXY, then the system’s proxy.',
          zh: '请依次检查“设置 > 网络”中的代理，HTTP_PROXY、HTTPS_PROXY 和 NO_PROXY，以及系统代理。',
        }
    return {
      en: `The proxy did not connect to ${host}: ${detail}. ${fix.en}`,
      zh: `未能通过代理连接到 ${host}：${detail}。${fix.zh}`,
    }
  },
  'connect-timeout': ({ host, settings }) => ({
    en: `No connection to ${host} within ${settings.connectTimeoutSeconds} s. Check the address and the network, or raise the connect timeout in Settings.`,
    zh: `${settings.connectTimeoutSeconds} 秒内未能连接到 ${host}。请检查地址和网络，或在设置中调高连接超时。`,
  }),
  'idle-timeout': ({ host, settings }) => ({
    en: `${host} sent nothing for ${settings.idleTimeoutSeconds} s. The request may still be running there. The idle timeout is in Settings.`,
    zh: `${host} 已有 ${settings.idleTimeoutSeconds} 秒没有发送任何内容，请求可能仍在对方执行。可在设置中调整空闲超时。`,
  }),
  cut: ({ host }) => ({
    en: `The connection to ${host} was closed before the response ended.`,
    zh: `与 ${host} 的连接在响应结束前已关闭。`,
  }),
  other: ({ host, detail }) => ({
    en: `The request to ${host} failed: ${detail}`,
    zh: `发往 ${host} 的请求失败：${detail}`,
  }),
} satisfies Partial<Record<ExchangeFailure['cause'], (context: FailureContext) => LocalizedText>>

const causeByErrorCode: [RegExp, keyof typeof messageByCause][] = [
  [/^PROXY_REFUSED$/, 'proxy'],
  [/^(?:ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL)$/, 'refused'],
  [/^(?:ENOTFOUND|EAI_)/, 'dns'],
  [/CERT|TLS|SSL|^EPROTO$|^UNABLE_TO_|^INVALID_(?:CA|PURPOSE)$/, 'tls'],
  [/^(?:CONNECT_TIMEOUT|ETIMEDOUT)$/, 'connect-timeout'],
  [/^IDLE_TIMEOUT$/, 'idle-timeout'],
  [/^(?:RESPONSE_INCOMPLETE|ECONNRESET|EPIPE|HPE_INVALID_EOF_STATE)$/, 'cut'],
  // An HTTP/2 stream or session that the server reset or closed early.
  [/^ERR_HTTP2_(?:STREAM_ERROR|STREAM_CANCEL|SESSION_ERROR)$/, 'cut'],
]

function classifyError(error: unknown): keyof typeof messageByCause {
  const code = getErrorCode(error)
  const cause = causeByErrorCode.find(([pattern]) => pattern.test(code))?.[1] ?? 'other'
  // An established connection that is lost has the same codes as a failed attempt, but it may have carried the request.
  const { syscall } = error as NodeJS.ErrnoException
  const wasConnected = syscall === 'read' || syscall === 'write'
  return wasConnected && (cause === 'refused' || cause === 'connect-timeout') ? 'cut' : cause
}

/** True when no connection was established. A proxy that responds with a refusal is reachable. */
export const isUnreachable = (error: unknown): boolean =>
  ['refused', 'dns', 'connect-timeout'].includes(classifyError(error))

/** A failed connection to a hostname or port other than that of `url` was a connection to the proxy. */
function isProxyError(error: unknown, url: URL): boolean {
  const { hostname, port, address, errors } = error as Record<string, unknown>
  if (Array.isArray(errors)) return errors.some((innerError) => isProxyError(innerError, url))
  if (hostname) return hostname !== url.hostname
  return !!address && port !== Number(url.port || (url.protocol === 'https:' ? 443 : 80))
}

export function classifyNetworkError(error: unknown, url: URL, settings: Settings): ExchangeFailure {
  if (error instanceof ConnectionProblem) return createFailure('refused', error)
  const code = getErrorCode(error)
  if (code === 'TUNNEL_TIMEOUT') return createTunnelTimeoutFailure(url, settings)
  const cause = isProxyError(error, url) ? 'proxy' : classifyError(error)
  const detail = (getProblemText(error).en || code).trim().replace(/\.$/, '')
  return { cause, text: messageByCause[cause]({ host: url.host, detail, settings }) }
}

const createTunnelTimeoutFailure = ({ host }: URL, { connectTimeoutSeconds }: Settings): ExchangeFailure => ({
  cause: 'connect-timeout',
  text: {
    en: `The proxy did not open a tunnel to ${host} within ${connectTimeoutSeconds} s. Check the proxy and the address, or raise the connect timeout in Settings.`,
    zh: `代理未能在 ${connectTimeoutSeconds} 秒内建立到 ${host} 的隧道。请检查代理和地址，或在设置中调高连接超时。`,
  },
})

export function createNoHttp2Problem({ host, protocol }: URL): ConnectionProblem {
  const plaintextFix =
    protocol === 'https:'
      ? { en: '', zh: '' }
      : {
          en: ` If it uses TLS, give the endpoint as https://${host}. If Baton hosts the agent, choose “Serve gRPC” in its menu, or start it with --grpc.`,
          zh: `如果它使用 TLS，请把端点写成 https://${host}。如果该智能体由 Baton 托管，请在它的菜单中选择“提供 gRPC 服务”，或用 --grpc 启动。`,
        }
  return new ConnectionProblem({
    en: `${host} did not accept HTTP/2, which gRPC requires. Check that this is the agent’s gRPC port.${plaintextFix.en}`,
    zh: `${host} 不接受 gRPC 所需的 HTTP/2。请确认这是智能体的 gRPC 端口。${plaintextFix.zh}`,
  })
}

export const callerAbortedFailure: ExchangeFailure = {
  cause: 'aborted',
  text: { en: 'The caller closed the connection.', zh: '调用方已断开连接。' },
}

export const agentDisconnectedFailure: ExchangeFailure = {
  cause: 'cut',
  text: { en: 'The agent closed the connection before the response ended.', zh: '智能体在响应结束前关闭了连接。' },
}

export const hostClosedFailure: ExchangeFailure = {
  cause: 'cut',
  text: { en: 'Baton stopped before this exchange ended.', zh: '这次交互尚未结束，Baton 就已停止运行。' },
}

export const requestTooLargeFailure: ExchangeFailure = {
  cause: 'too-large',
  text: {
    en: 'The request is larger than the limit of 32 MB, and was not sent.',
    zh: '请求超过了 32 MB 的上限，未发送。',
  },
}

export const createFailure = (cause: ExchangeFailure['cause'], error: unknown): ExchangeFailure => ({
  cause,
  text: getProblemText(error),
})

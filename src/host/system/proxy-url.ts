// Parses a proxy URL from the settings or from an environment variable.
import { unescape } from 'node:querystring'
import type { LocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'

/** A proxy's URL, or no proxy. */
export type Route = URL | 'direct'

const PROXY_PROTOCOLS = ['http:', 'https:', 'socks:', 'socks5:']

/** `source` names the origin of `value` in the error, which omits `value` because it may contain a password. */
export function parseProxyUrl(value: string, source: LocalizedText): URL {
  // With either scheme, DNS resolution is left to the proxy.
  const url = URL.parse(value.includes('://') ? value.replace(/^socks5h:/i, 'socks5:') : `http://${value}`)
  const hasOnlyAuthority = url?.hostname && url.pathname.length <= 1 && !url.search && !url.hash
  if (url && hasOnlyAuthority && PROXY_PROTOCOLS.includes(url.protocol)) {
    // A percent sign that does not start an escape sequence is escaped, so that every URL parser accepts it.
    url.username = encodeURIComponent(unescape(url.username))
    url.password = encodeURIComponent(unescape(url.password))
    return url
  }
  throw new Problem(
    {
      en: `${source.en} is not a valid proxy URL. Use http://, https:// or socks5://, then [user:password@]host:port with no path. Percent-encode / ? and # in a password.`,
      zh: `${source.zh} 不是有效的代理 URL。请以 http://、https:// 或 socks5:// 开头，后接 [用户名:密码@]主机:端口，不要带路径。密码中的 / ? 和 # 需要百分号编码。`,
    },
    'invalid',
  )
}

/** Returns undefined for the empty setting, which defers to the environment and the system. */
export function parseProxySetting(value: string): Route | undefined {
  if (!value) return undefined
  if (value.toLowerCase() === 'direct') return 'direct'
  return parseProxyUrl(value, { en: 'Settings > Network > Proxy', zh: '“设置 > 网络 > 代理”' })
}

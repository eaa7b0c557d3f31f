// Selects a request's proxy. The order of precedence is the setting, the environment, then the system.
import { unescape } from 'node:querystring'
import { isLoopback, isWildcard } from '../../../core/protocol/url'
import { Problem, getProblemText } from '../../../core/common/problem'
import { toLocalizedText } from '../../../core/common/localized-text'
import type { Mask } from '../../../core/trace/masking/mask'
import { parseProxyUrl, type Route } from '../../system/proxy-url'
import { encodeBasicCredentials } from './headers'

/** Returns at least one route. Each later route is a fallback for when the one before it is unreachable. */
export type RouteSelector = (url: URL) => Promise<Route[]>

/** Returns the system's proxies for `url` as a PAC result, such as `PROXY host:8080; DIRECT`. */
export type SystemProxyResolver = (url: string) => Promise<string>

function getEnvironmentProxy({ protocol }: URL): URL | undefined {
  const names = protocol === 'https:' ? ['https_proxy', 'all_proxy', 'http_proxy'] : ['http_proxy', 'all_proxy']
  for (const name of names.flatMap((lowerCaseName) => [lowerCaseName, lowerCaseName.toUpperCase()])) {
    const value = process.env[name]?.trim()
    if (value) return parseProxyUrl(value, toLocalizedText(name))
  }
  return undefined
}

/** SOCKS means version 4, which Baton does not speak. Most such servers also accept version 5. */
const PAC_SCHEMES = new Map([
  ['PROXY', 'http'],
  ['HTTP', 'http'],
  ['HTTPS', 'https'],
  ['SOCKS', 'socks5'],
  ['SOCKS5', 'socks5'],
])

function parsePacResult(pacResult: string): Route[] {
  const routes: Route[] = []
  for (const entry of (pacResult.trim() || 'DIRECT').split(';')) {
    const [type = '', authority] = entry.trim().split(/\s+/)
    const scheme = PAC_SCHEMES.get(type.toUpperCase())
    const proxy = scheme && authority && URL.parse(`${scheme}://${authority}`)
    if (proxy) routes.push(proxy)
    else if (type.toUpperCase() === 'DIRECT') routes.push('direct')
  }
  if (routes.length) return routes
  throw new Problem({
    en: `“${pacResult}” names no HTTP, HTTPS or SOCKS5 proxy`,
    zh: `“${pacResult}”中没有 HTTP、HTTPS 或 SOCKS5 代理`,
  })
}

async function getSystemRoutes(url: URL, resolveProxy: SystemProxyResolver): Promise<Route[]> {
  try {
    // The user info and the query may contain credentials, which a PAC script must not receive.
    return parsePacResult(await resolveProxy(url.origin + url.pathname))
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw new Problem({
      en: `The system’s proxy for ${url.host} cannot be used: ${en}. Enter a proxy URL or “direct” in Settings > Network.`,
      zh: `无法使用系统为 ${url.host} 指定的代理：${zh}。请在“设置 > 网络”中填写代理 URL 或“direct”。`,
    })
  }
}

interface RouteSources {
  /** The proxy setting, with its stored password. */
  getConfiguredRoute(): Route | undefined
  resolveProxy?: SystemProxyResolver
  mask: Mask
}

export function createRouteSelector({ getConfiguredRoute, resolveProxy, mask }: RouteSources): RouteSelector {
  function getExplicitRoute(url: URL): Route | undefined {
    const configured = getConfiguredRoute()
    if (!configured) return getEnvironmentProxy(url)
    if (configured === 'direct' || !configured.username || configured.password) return configured
    // A command cannot read the desktop app's keychain, so a variable for the same proxy may supply the password.
    const fromEnvironment = getEnvironmentProxy(url)
    const isSameProxy = fromEnvironment?.protocol === configured.protocol && fromEnvironment.host === configured.host
    return isSameProxy ? fromEnvironment : configured
  }

  return async (url) => {
    if (isLoopback(url) || isWildcard(url)) return ['direct']
    const route = getExplicitRoute(url)
    if (!route) return resolveProxy ? getSystemRoutes(url, resolveProxy) : ['direct']
    if (route !== 'direct' && route.password) {
      // A proxy's error page may echo the Proxy-Authorization header.
      mask.addCredential(unescape(route.password))
      mask.addCredential(encodeBasicCredentials(unescape(route.username), unescape(route.password)))
    }
    return [route]
  }
}

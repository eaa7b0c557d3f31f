import { Problem } from '../common/problem'
import { isLoopbackHostname } from './loopback'

/** Unlike `isLoopbackHostname`, this includes subdomains of `localhost`. Servers must not use it for `Host`. */
export const isLoopback = ({ hostname }: URL): boolean =>
  isLoopbackHostname(hostname) || hostname.endsWith('.localhost')

export const isWildcard = ({ hostname }: URL): boolean => hostname === '0.0.0.0' || hostname === '[::]'

/** Returns undefined unless `text` is an http or https URL. */
export function parseHttpUrl(text: string, base?: string): URL | undefined {
  const url = URL.parse(text, base)
  return url && (url.protocol === 'http:' || url.protocol === 'https:') ? url : undefined
}

/** Parses pasted `input`, which may lack a scheme or a host, and may have quotes, punctuation or full-width characters. */
export function parseAgentUrl(input: string): URL {
  const text = input
    .normalize('NFKC')
    .trim()
    .replace(/^["'`<“‘「]|["'`>”’」。,;]{1,3}$/g, '')
    .replace(/^:?(\d{2,5})(?=\/|$)/, 'localhost:$1')
  const hasScheme = /^[a-z][\w+.-]*:\/\//i.test(text)
  const url = parseHttpUrl(hasScheme ? text : `http://${text}`)
  if (!url)
    throw new Problem(
      {
        en: `“${input}” is not an HTTP address. Give one such as localhost:9999 or https://example.com/agent.`,
        zh: `“${input}”不是 HTTP 地址。请输入 localhost:9999 或 https://example.com/agent 这样的地址。`,
      },
      'invalid',
    )
  if (!hasScheme && url.hostname.endsWith('.json'))
    throw new Problem(
      {
        en: `“${input}” is the name of a file, not an HTTP address. Open the file instead, or give a full URL.`,
        zh: `“${input}”是文件名，不是 HTTP 地址。请直接打开该文件，或填写完整的 URL。`,
      },
      'invalid',
    )
  // Users paste the listen address that a server logs at start-up.
  if (isWildcard(url)) url.hostname = 'localhost'
  const isPublicName = /\.[a-z][\w-]*$/.test(url.hostname) && !isLoopback(url)
  const hasPort = /^[^/]*:\d/.test(text)
  const impliesHttps = url.port === '443' || (isPublicName && !hasPort)
  if (!hasScheme && impliesHttps) url.protocol = 'https:'
  url.hash = ''
  return url
}

/** Returns the agent's base path: `pathname` without a card's file name and without a trailing slash. */
export const getPathPrefix = ({ pathname }: URL): string =>
  pathname.replace(/\/\.well-known\/.*$|\/v1\/card$|\/[^/]*\.json$/, '').replace(/\/$/, '')

/** Whether `url` has a path, and that path is not a card's. */
export const isEndpointPath = (url: URL): boolean =>
  getPathPrefix(url) !== '' && getPathPrefix(url) === url.pathname.replace(/\/$/, '')

export interface ServerAddress {
  /** The host and port, with one spelling for all the names of loopback. */
  authority: string
  port: number
  isLoopback: boolean
  /** Has no trailing slash, so the root is the empty string. */
  path: string
}

/** Cards often give the wildcard address that their server listens on, which a client reaches as loopback. */
const LOOPBACK_HOSTNAMES = new Set(['localhost', '127.0.0.1', '[::1]', '0.0.0.0', '[::]'])

let lastResult: { url: string; address?: Readonly<ServerAddress> } = { url: '' }

/** The last result is reused, because each request is looked up several times, and most have the same URL. */
export function parseServerAddress(url: string): Readonly<ServerAddress> | undefined {
  if (url !== lastResult.url) lastResult = { url, address: readServerAddress(url) }
  return lastResult.address
}

function readServerAddress(url: string): ServerAddress | undefined {
  const parsedUrl = URL.parse(url)
  if (!parsedUrl?.hostname) return undefined
  const { hostname, protocol, pathname } = parsedUrl
  const port = Number(parsedUrl.port || (protocol === 'https:' ? 443 : 80))
  const isLoopback = LOOPBACK_HOSTNAMES.has(hostname)
  const authority = `${isLoopback ? '127.0.0.1' : hostname}:${port}`
  return { authority, port, isLoopback, path: pathname.endsWith('/') ? pathname.slice(0, -1) : pathname }
}

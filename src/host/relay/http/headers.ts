import type { OutgoingHttpHeaders } from 'node:http'
import { unescape } from 'node:querystring'
import type { HeaderList } from '../../../core/protocol/http'

/** These describe one connection, so each hop writes its own (RFC 9110 §7.6.1). */
const HOP_BY_HOP_HEADER =
  /^(?:host|content-length|connection|keep-alive|transfer-encoding|upgrade|http2-settings|expect|te|trailer|proxy-\w+)$/i

export const removeHopByHopHeaders = (headers: HeaderList): HeaderList =>
  // `Connection: close` is kept, for servers that close a socket which they declared keep-alive.
  headers.filter(([name, value]) => !HOP_BY_HOP_HEADER.test(name) || (/^connection$/i.test(name) && value === 'close'))

/** Unlike a request, a forwarded response keeps its Content-Length, because its body is unchanged. */
export const removeConnectionHeaders = (headers: HeaderList): HeaderList =>
  headers.filter(([name]) => !/^(?:connection|keep-alive|transfer-encoding)$/i.test(name))

export function parseRawHeaders(raw: readonly string[]): HeaderList {
  const headers: HeaderList = []
  for (let index = 0; index + 1 < raw.length; index += 2) headers.push([raw[index] ?? '', raw[index + 1] ?? ''])
  return headers
}

export function toHeaderList(headers: OutgoingHttpHeaders): HeaderList {
  const list: HeaderList = []
  for (const name in headers) {
    const values = headers[name] ?? []
    for (const value of Array.isArray(values) ? values : [values]) list.push([name, String(value)])
  }
  return list
}

export const encodeBasicCredentials = (user: string, password: string): string =>
  Buffer.from(`${user}:${password}`).toString('base64')

export function getProxyHeaders({ username, password }: URL): HeaderList {
  if (!username) return []
  return [['Proxy-Authorization', `Basic ${encodeBasicCredentials(unescape(username), unescape(password))}`]]
}

import type { HeaderList } from '../protocol/http'
import { isSecretParameter } from '../trace/masking/credential-names'

export const isServerUrl = (target: string): boolean => /^\s*https?:\/\//i.test(target)

/** Moves the keys in the query of an MCP server's URL to `?name` entries, and its user info to a header. */
export function separateUrlSecrets(target: string): { target: string; entries: HeaderList } {
  const url = isServerUrl(target) ? URL.parse(target) : null
  if (!url) return { target, entries: [] }
  const keys = [...url.searchParams].filter(([name]) => isSecretParameter(name))
  const entries: HeaderList = keys.map(([name, value]) => [`?${name}`, value])
  for (const [name] of keys) url.searchParams.delete(name)
  if (url.username || url.password) {
    // The URL parser has percent-encoded the UTF-8 bytes, and `btoa` takes one character for each byte.
    const userInfo = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    )
    entries.push(['Authorization', `Basic ${btoa(userInfo)}`])
    url.username = ''
    url.password = ''
  }
  return { target: entries.length > 0 ? url.href : target, entries }
}

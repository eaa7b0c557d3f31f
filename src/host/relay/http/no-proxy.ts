// Matches a URL against NO_PROXY, including the CIDR ranges that curl, requests and Go accept.
import { BlockList, isIP } from 'node:net'

export const getBareHostname = ({ hostname }: URL): string => hostname.replace(/^\[|\]$|\.$/g, '')

export const getPort = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80))

function isInSubnet(hostname: string, network: string, prefixLength: number): boolean {
  const ipVersion = isIP(network)
  if (ipVersion === 0 || isIP(hostname) !== ipVersion || prefixLength > (ipVersion === 4 ? 32 : 128)) return false
  const family = ipVersion === 4 ? 'ipv4' : 'ipv6'
  const subnets = new BlockList()
  subnets.addSubnet(network, prefixLength, family)
  return subnets.check(hostname, family)
}

function matchesEntry(url: URL, entry: string): boolean {
  const hostname = getBareHostname(url)
  const [, network, prefixLength] = /^(.+)\/(\d+)$/.exec(entry) ?? []
  if (network) return isInSubnet(hostname, network, Number(prefixLength))
  if (isIP(entry)) return entry === hostname
  const [, host = '', port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? []
  if (port && Number(port) !== getPort(url)) return false
  // Java's `http.nonProxyHosts` also allows a wildcard at the end, as in `10.*`.
  if (host.endsWith('*')) return hostname.startsWith(host.slice(0, -1))
  const domain = host.replace(/^\*?\./, '')
  return hostname === domain || hostname.endsWith(`.${domain}`)
}

/** `hostList` has the syntax of NO_PROXY or of Java's `http.nonProxyHosts`. */
export function isProxyBypassed(url: URL, hostList = process.env.no_proxy || process.env.NO_PROXY || ''): boolean {
  const entries = hostList.toLowerCase().match(/[^\s,|]+/g) ?? []
  return entries.some((entry) => matchesEntry(url, entry))
}

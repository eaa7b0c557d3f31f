// Decides which party serves a URL. A server is one party, unless its cards show several agents under different paths.
import type { Card } from '../protocol/card/card'
import type { Call } from '../protocol/model'
import type { Exchange } from './exchange'
import { parties, type RequestRecord } from './format/record'
import { parseServerAddress, type ServerAddress } from './server-address'

interface Server {
  /** The party of a path that no card has claimed: the server's address as first written, or an agent's id. */
  defaultParty: string
  /** The base paths and endpoints that cards have claimed. */
  partyByPath: Map<string, string>
  /** The common prefix of the paths of the A2A calls that `defaultParty` has received. */
  commonPath?: string
  /** A card that is not at the root has named `defaultParty`, so another path is another party. */
  isDefaultClaimed: boolean
}

const MAX_NAME_LENGTH = 100
const MAX_SERVICE_NAMES = 4
const MAX_PATH_SEGMENTS = 8
const CARD_SUFFIX = /(?:\/\.well-known)?\/[^/]*$/

/** Returns `path` and each of its ancestors, longest first. */
function listPathPrefixes(path: string): string[] {
  const segments = path.split('/', MAX_PATH_SEGMENTS)
  return segments.map((_, index) => segments.slice(0, segments.length - index).join('/'))
}

const isWithinPath = (path: string, basePath: string): boolean => `${path}/`.startsWith(`${basePath}/`)

/** Otherwise `to` is the id of an agent that Baton knows, or a fixed party. */
export const isNamedByAddress = ({ from, to, url }: RequestRecord): boolean =>
  from === parties.outside && to === URL.parse(url)?.host

export class ServerParties {
  readonly #servers = new Map<string, Server>()
  readonly #cardNames = new Map<string, string>()
  /** The models that each server was asked for, and the name that an MCP server gives itself. */
  readonly #serviceNames = new Map<string, Set<string>>()

  /** A card's name takes precedence, because an agent's server can also serve a model or tools. */
  getNames(): Map<string, string> {
    const serviceNames = this.#serviceNames.entries().map(([party, names]) => [party, [...names].join(', ')] as const)
    return new Map([...serviceNames, ...this.#cardNames])
  }

  /** Returns whether the party's name has changed. */
  addServiceName({ request, callee }: Exchange, name: string): boolean {
    const names = this.#serviceNames.get(callee) ?? new Set()
    const previousSize = names.size
    if (!isNamedByAddress(request) || previousSize >= MAX_SERVICE_NAMES) return false
    this.#serviceNames.set(callee, names.add(name.slice(0, MAX_NAME_LENGTH)))
    return names.size > previousSize
  }

  resolveCallee(request: RequestRecord, call: Call | undefined, address: ServerAddress | undefined): string {
    if (!address) return request.to
    if (!isNamedByAddress(request)) {
      if (call && call.operation !== 'notify') this.#getOrCreateServer(address.authority, request.to)
      return request.to
    }
    const server = this.#getOrCreateServer(address.authority, request.to)
    if (call?.operation === 'card') {
      const basePath = address.path.replace(CARD_SUFFIX, '')
      return server.partyByPath.get(basePath) ?? server.defaultParty + basePath
    }
    const prefixes = listPathPrefixes(address.path)
    const claimedPath = prefixes.find((prefix) => server.partyByPath.has(prefix))
    if (claimedPath !== undefined) return server.partyByPath.get(claimedPath) as string
    if (server.isDefaultClaimed) return server.defaultParty + address.path
    if (call) server.commonPath = prefixes.find((prefix) => isWithinPath(server.commonPath ?? address.path, prefix))
    return server.defaultParty
  }

  /** Returns the party that listens on the loopback `port`, or undefined if that server has several agents. */
  resolveLocalParty(port: number): string | undefined {
    const authority = `127.0.0.1:${port}`
    const { partyByPath, defaultParty } = this.#getOrCreateServer(authority, authority)
    const party = partyByPath.values().next().value ?? defaultParty
    return partyByPath.values().every((other) => other === party) ? party : undefined
  }

  /** Names the party that returned `card`, and assigns the card's endpoints to it. May change `exchange.callee`. */
  addCard(exchange: Exchange, card: Card): void {
    const address = parseServerAddress(exchange.request.url)
    if (address && exchange.call?.operation === 'card' && isNamedByAddress(exchange.request)) {
      const base = { ...address, path: address.path.replace(CARD_SUFFIX, '') }
      const endpoints = card.interfaces.flatMap(({ url }) => parseServerAddress(url) ?? [])
      // A card cannot claim an endpoint on another server that has a card of its own.
      const claims = [base, ...endpoints.filter(({ authority }) => !this.#hasOtherCard(authority, base))]
      exchange.callee = this.#claimEarlierParty(claims) ?? exchange.callee
      for (const { authority, path } of claims) {
        const { partyByPath } = this.#getOrCreateServer(authority, authority)
        if (!partyByPath.has(path)) partyByPath.set(path, exchange.callee)
      }
    }
    if (card.name) this.#cardNames.set(exchange.callee, card.name.slice(0, MAX_NAME_LENGTH))
  }

  #hasOtherCard(authority: string, base: ServerAddress): boolean {
    return authority !== base.authority && !!this.#servers.get(authority)?.partyByPath.size
  }

  /** Returns the party that received calls before the card was seen, if all of those calls are within `claims`. */
  #claimEarlierParty(claims: ServerAddress[]): string | undefined {
    for (const { authority, path } of claims) {
      const server = this.#servers.get(authority)
      if (server?.commonPath === undefined || server.isDefaultClaimed) continue
      if (!isWithinPath(server.commonPath, path)) continue
      server.isDefaultClaimed = true
      return server.defaultParty
    }
    return undefined
  }

  #getOrCreateServer(authority: string, defaultParty: string): Server {
    const server = this.#servers.get(authority) ?? { defaultParty, partyByPath: new Map(), isDefaultClaimed: false }
    this.#servers.set(authority, server)
    return server
  }
}

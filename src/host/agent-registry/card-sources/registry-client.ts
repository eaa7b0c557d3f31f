// Lists the agents of a registry, which is a Nacos server, or a URL or file with a JSON list.
import { resolve } from 'node:path'
import { findListEntries, readAgentList, type RegistryListing } from '../../../core/client/registry/agent-list'
import {
  formatListEntryUrl,
  isNacosCardUrl,
  NACOS_A2A_PATH,
  parseListEntryUrl,
} from '../../../core/client/registry/entry-url'
import type { JsonObject } from '../../../core/common/json'
import { readObject, readString } from '../../../core/common/json-fields'
import { limits } from '../../../core/common/limits'
import { createInvalidProblem, Problem } from '../../../core/common/problem'
import { isAuthErrorStatus } from '../../../core/protocol/http'
import { parseHttpUrl } from '../../../core/protocol/url'
import type { UnrecordedFetchDependencies } from '../../relay/unrecorded-fetch'
import { parseFilePath, readJsonFile } from './card-file'
import { listNacosAgents, listNacosBaseUrls, readNacosCard } from './nacos'
import { RegistrySession, type RegistryOptions, type RegistryResponse } from './registry-session'

const MAX_PAGE_COUNT = 1000

export interface RegistryClient {
  /** Whether its requests send a credential, without which an entry URL may not be readable. */
  hasCredential: boolean
  listAgents(): Promise<RegistryListing>
  /** `entryUrl` is the `url` of an agent whose card this registry holds. */
  readCard(entryUrl: string): Promise<JsonObject>
}

const isListResponse = ({ status, json }: RegistryResponse): boolean => status < 300 && !!findListEntries(json)

function findNextPageUrl({ url, json, nextLink }: RegistryResponse): string | undefined {
  const nextUrl = nextLink ?? readString(readObject(json)?.next)
  if (nextUrl) return parseHttpUrl(nextUrl, url)?.href
  const pageToken = readString(readObject(json)?.nextPageToken)
  if (!pageToken) return undefined
  const pageUrl = new URL(url)
  pageUrl.searchParams.set('pageToken', pageToken)
  return pageUrl.href
}

async function readListPages(session: RegistrySession, firstPage: RegistryResponse): Promise<RegistryListing> {
  const pageByUrl = new Map([[firstPage.url, firstPage]])
  let nextUrl = findNextPageUrl(firstPage)
  while (nextUrl && !pageByUrl.has(nextUrl) && pageByUrl.size < MAX_PAGE_COUNT) {
    const page = await session.getJson(nextUrl)
    if (!isListResponse(page)) throw session.createResponseProblem(page)
    pageByUrl.set(nextUrl, page)
    nextUrl = findNextPageUrl(page)
  }
  const entries = [...pageByUrl.values()].flatMap(({ json }) => findListEntries(json) ?? [])
  const listing = readAgentList(entries, session.url.href)
  if (nextUrl)
    listing.warnings.push({
      en: `The list may be incomplete: its pages did not end after ${pageByUrl.size} requests.`,
      zh: `列表可能不完整：请求 ${pageByUrl.size} 次后分页仍未结束。`,
    })
  return listing
}

async function listRemoteAgents(session: RegistrySession, namespace: string | undefined): Promise<RegistryListing> {
  const { url } = session
  const response = url.pathname.includes(NACOS_A2A_PATH) ? undefined : await session.getJson(url.href)
  if (response && isListResponse(response)) return readListPages(session, response)
  // A list that denies access would also deny Nacos's paths, and must not receive a Nacos login.
  const isDeniedList = response && isAuthErrorStatus(response.status) && !/^\/(?:nacos\/?)?$/.test(url.pathname)
  if (isDeniedList) throw session.createResponseProblem(response)
  for (const baseUrl of listNacosBaseUrls(url)) {
    const agents = await listNacosAgents(session, baseUrl, namespace)
    if (agents) return { agents, warnings: [] }
  }
  if (response && response.status >= 400 && response.status !== 404) throw session.createResponseProblem(response)
  throw new Problem({
    en: `${url.href} is neither a JSON list of agents nor a Nacos registry. Give the list’s full URL. For Nacos 3.1 or later, give the server’s port (8848 by default), not the console’s.`,
    zh: `${url.href} 既不是智能体的 JSON 列表，也不是 Nacos 注册中心。请填写列表的完整 URL。对于 Nacos 3.1 及以上版本，请使用服务端口（默认 8848），而不是控制台端口。`,
  })
}

function findListedCard({ agents }: RegistryListing, source: string, entryUrl: string): JsonObject {
  const { name = '', ordinal = 1 } = parseListEntryUrl(entryUrl) ?? {}
  const listedUrl = formatListEntryUrl(source, name, ordinal)
  const card = agents.find(({ url }) => url === listedUrl)?.card
  if (card) return card
  throw createInvalidProblem(
    `${source} has no card named “${name}”. List the registry again to get the agent’s current URL.`,
    `${source} 中没有名为“${name}”的名片。请重新列出注册中心，获取该智能体当前的 URL。`,
  )
}

function openFileRegistry(path: string): RegistryClient {
  // An entry URL must stay valid in another working directory.
  const source = resolve(path)
  const listAgents = async (): Promise<RegistryListing> =>
    readAgentList(readJsonFile(path, limits.messageBytes), source)
  return {
    hasCredential: false,
    listAgents,
    readCard: async (entryUrl) => findListedCard(await listAgents(), source, entryUrl),
  }
}

/** `address` is the URL or path of a registry, or an entry URL. Sends no request. */
export function openRegistry(
  dependencies: UnrecordedFetchDependencies,
  address: string,
  options: RegistryOptions = {},
): RegistryClient {
  const source = parseListEntryUrl(address)?.source ?? address
  const path = parseFilePath(source)
  if (path !== undefined) return openFileRegistry(path)
  const session = new RegistrySession(dependencies, source, options)
  const listAgents = (): Promise<RegistryListing> => listRemoteAgents(session, options.namespace)
  return {
    hasCredential: session.hasCredential,
    listAgents,
    async readCard(entryUrl) {
      if (!isNacosCardUrl(entryUrl)) return findListedCard(await listAgents(), session.url.href, entryUrl)
      // Only the path and the query are taken from `entryUrl`, so the login cannot reach another origin.
      const cardUrl = new URL(session.url.origin)
      const { pathname, search } = new URL(entryUrl)
      return readNacosCard(session, Object.assign(cardUrl, { pathname, search }))
    },
  }
}

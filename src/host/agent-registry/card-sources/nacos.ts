// The A2A registry of Nacos 3.1 and later, through its admin API.
import { summarizeCard, type RegistryAgent } from '../../../core/client/registry/agent-list'
import { NACOS_A2A_PATH } from '../../../core/client/registry/entry-url'
import { isObject, type JsonObject } from '../../../core/common/json'
import { readArray, readObject, readString } from '../../../core/common/json-fields'
import { Problem } from '../../../core/common/problem'
import { isAuthErrorStatus } from '../../../core/protocol/http'
import type { RegistryResponse, RegistrySession } from './registry-session'

const DEFAULT_CONTEXT_PATH = '/nacos'
const DEFAULT_NAMESPACE = 'public'
const LOGIN_PATH = '/v3/auth/user/login'
const PAGE_SIZE = 100
/** Nacos adds these fields to each card. */
const REGISTRY_FIELDS = new Set(['registrationType', 'latestVersion'])

/** Returns the URLs of the server's context path that `url` can refer to, the most likely first. */
export function listNacosBaseUrls({ origin, pathname }: URL): string[] {
  const path = pathname.split(NACOS_A2A_PATH)[0]?.replace(/\/$/, '') ?? ''
  const isExact = path !== '' || pathname.includes(NACOS_A2A_PATH)
  return isExact ? [origin + path] : [origin + DEFAULT_CONTEXT_PATH, origin]
}

const readResultData = ({ json }: RegistryResponse): JsonObject | undefined =>
  isObject(json) && json.code === 0 ? readObject(json.data) : undefined

async function logIn(session: RegistrySession, baseUrl: string, user: string, password: string): Promise<void> {
  const response = await session.postForm(baseUrl + LOGIN_PATH, { username: user, password })
  const token = readString(readObject(response.json)?.accessToken)
  if (token) return session.setToken(token)
  if (!isAuthErrorStatus(response.status)) throw session.createResponseProblem(response)
  throw new Problem({
    en: `The registry at ${session.url.origin} refused the login of “${user}”. Check the user name and the password.`,
    zh: `${session.url.origin} 的注册中心拒绝了“${user}”的登录。请检查用户名和密码。`,
  })
}

/** Logs in only if the server denies the request, because a server without authentication may have no login route. */
async function getWithLogin(session: RegistrySession, baseUrl: string, url: string): Promise<RegistryResponse> {
  const response = await session.getJson(url)
  if (!isAuthErrorStatus(response.status) || !session.login) return response
  await logIn(session, baseUrl, session.login.user, session.login.password)
  return session.getJson(url)
}

/** Returns undefined if `baseUrl` is not a Nacos server with an A2A registry. */
export async function listNacosAgents(
  session: RegistrySession,
  baseUrl: string,
  namespace: string | undefined,
): Promise<RegistryAgent[] | undefined> {
  const namespaceId = namespace?.trim() || session.url.searchParams.get('namespaceId') || DEFAULT_NAMESPACE
  const agentByName = new Map<string, RegistryAgent>()
  for (let pageNumber = 1; ; pageNumber++) {
    const query = new URLSearchParams({
      namespaceId,
      search: 'blur',
      pageNo: `${pageNumber}`,
      pageSize: `${PAGE_SIZE}`,
    })
    const response = await getWithLogin(session, baseUrl, `${baseUrl}${NACOS_A2A_PATH}/list?${query}`)
    const page = readResultData(response)
    if (!page) {
      const isNacosError = response.status !== 404 && typeof readObject(response.json)?.code === 'number'
      if (pageNumber === 1 && !isNacosError && !isAuthErrorStatus(response.status)) return undefined
      throw session.createResponseProblem(response)
    }
    const previousCount = agentByName.size
    for (const item of readArray(page.pageItems).filter(isObject)) {
      const agentName = readString(item.name) ?? ''
      const url = `${baseUrl}${NACOS_A2A_PATH}?${new URLSearchParams({ namespaceId, agentName })}`
      agentByName.set(agentName, { ...summarizeCard(item), url })
    }
    const isLastPage = pageNumber >= Number(page.pagesAvailable) || agentByName.size === previousCount
    if (isLastPage) return [...agentByName.values()]
  }
}

/** A page of the list has no endpoints, so each card needs its own request. */
export async function readNacosCard(session: RegistrySession, cardUrl: URL): Promise<JsonObject> {
  const [baseUrl = ''] = listNacosBaseUrls(cardUrl)
  const response = await getWithLogin(session, baseUrl, cardUrl.href)
  const card = readResultData(response)
  if (!card) throw session.createResponseProblem(response)
  return Object.fromEntries(
    Object.entries(card).filter(([field, value]) => value !== null && !REGISTRY_FIELDS.has(field)),
  )
}

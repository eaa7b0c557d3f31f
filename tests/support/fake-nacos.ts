// A fake of Nacos's A2A admin API. Its routes, statuses and bodies follow A2aAdminController, AgentListForm,
// UserControllerV3 and AbstractWebAuthFilter in alibaba/nacos.
import { startPeer } from './host'

export const NACOS_TOKEN = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJuYWNvcyJ9.c2lnbmF0dXJlLW9mLXRoZS1mYWtl'

const createSuccess = (data) => [200, { code: 0, message: 'success', data }]

/** A list item is an `AgentCardVersionInfo`, which has no endpoint. */
const toListItem = ({ protocolVersion, name, description, version, capabilities, skills }) => ({
  protocolVersion,
  name,
  description,
  version,
  capabilities,
  skills,
  latestPublishedVersion: version,
  registrationType: 'URL',
})

function listCards(cards, query) {
  if (!['blur', 'accurate'].includes(query.get('search')))
    return [400, { code: 20002, message: 'parameter validate error', data: 'Request parameter `search` is invalid.' }]
  const pageNumber = Number(query.get('pageNo') ?? 1)
  const pageSize = Number(query.get('pageSize') ?? 100)
  return createSuccess({
    totalCount: cards.length,
    pageNumber,
    pagesAvailable: Math.ceil(cards.length / pageSize),
    pageItems: cards.slice((pageNumber - 1) * pageSize, pageNumber * pageSize).map(toListItem),
  })
}

function getCard(cards, query) {
  const card = cards.find(({ name }) => name === query.get('agentName'))
  if (card) return createSuccess({ ...card, registrationType: 'URL', latestVersion: true })
  return [404, { code: 50100, message: 'Agent not found', data: `Agent not found: ${query.get('agentName')}` }]
}

/** Authentication is on if `password` is set. The user is `nacos`, who may not read `deniedNamespace`. */
export function startFakeNacos(cardsByNamespace, { password = undefined, deniedNamespace = undefined } = {}) {
  function handleRequest({ method, url, headers, body }) {
    const { pathname, searchParams: query } = new URL(url, 'http://localhost')
    if (method === 'POST' && pathname === '/nacos/v3/auth/user/login') {
      const form = new URLSearchParams(body)
      if (form.get('username') !== 'nacos' || form.get('password') !== password)
        return [403, 'User not found! Please check user exist or password is right!']
      return [200, { accessToken: NACOS_TOKEN, tokenTtl: 18_000, globalAdmin: false, username: 'nacos' }]
    }
    const readCards = { '/nacos/v3/admin/ai/a2a/list': listCards, '/nacos/v3/admin/ai/a2a': getCard }[pathname]
    if (!readCards) return [404, { status: 404, error: 'Not Found', path: pathname }]
    if (password && headers.authorization !== `Bearer ${NACOS_TOKEN}`)
      return [403, { code: 10001, message: 'access denied', data: 'Code: 401, Message: User not found!' }]
    const namespace = query.get('namespaceId') || 'public'
    if (namespace === deniedNamespace)
      return [403, { code: 10001, message: 'access denied', data: 'Code: 403, Message: authorization failed!' }]
    return readCards(cardsByNamespace[namespace] ?? [], query)
  }
  return startPeer((request, response) => {
    const [status, body] = handleRequest(request)
    const isText = typeof body === 'string'
    response.writeHead(status, { 'Content-Type': isText ? 'text/plain' : 'application/json' })
    response.end(isText ? body : JSON.stringify(body))
  })
}

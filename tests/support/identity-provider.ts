// A real OpenID provider on loopback, and an agent that accepts only its access tokens.
import { once } from 'node:events'
import { createServer } from 'node:http'
import Provider from 'oidc-provider'
import { onTestFinished, vi } from 'vitest'
import { startPeer } from './host'
import { CARD_PATH, createCard, wireEvents } from './stub-agent'

export const CLIENT_SECRET = 'client-7x6w+5v4u/secret'

const nativeClient = {
  application_type: 'native',
  redirect_uris: ['http://127.0.0.1/callback'],
  grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
}

/** The library's pages load a font from the internet, so this policy blocks every subresource. */
const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

/**
 * Registers the public client `baton`, whose refresh tokens rotate, and the client `confidential`. `secrets` collects
 * every code and token that the provider issues, and `grantTypes` the type of each successful token request.
 */
export async function startIdentityProvider() {
  // The library logs a notice for each development default.
  const logSpies = [vi.spyOn(console, 'info'), vi.spyOn(console, 'warn')].map((spy) => spy.mockImplementation(() => {}))
  onTestFinished(() => logSpies.forEach((spy) => spy.mockRestore()))
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const issuer = `http://127.0.0.1:${server.address().port}`
  const provider = new Provider(issuer, {
    clients: [
      { ...nativeClient, client_id: 'baton', token_endpoint_auth_method: 'none' },
      { ...nativeClient, client_id: 'confidential', client_secret: CLIENT_SECRET },
    ],
    scopes: ['openid', 'offline_access', 'forecast'],
    features: { deviceFlow: { enabled: true }, revocation: { enabled: true } },
  })
  const secrets = []
  const grantTypes = []
  /** A test sets `interceptRequest` to delay a request, or to answer it and return true. */
  const hooks = { interceptRequest: undefined }
  provider.use(async (context, next) => {
    if (await hooks.interceptRequest?.(context)) return
    await next()
    context.set('Content-Security-Policy', CONTENT_SECURITY_POLICY)
    const { access_token, refresh_token, id_token, device_code } = context.body ?? {}
    const { code, code_verifier, grant_type } = context.oidc?.body ?? {}
    secrets.push(...[access_token, refresh_token, id_token, device_code, code, code_verifier].filter(Boolean))
    if (access_token) grantTypes.push(grant_type)
    // The default of 5 seconds would slow the tests down.
    if (device_code) context.body.interval = 1
  })
  server.on('request', provider.callback())
  return { issuer, provider, secrets, grantTypes, hooks }
}

/** The fields of a 0.3 card that requires OpenID Connect. */
export const createOpenIdCardFields = (issuer) => ({
  securitySchemes: { sso: { type: 'openIdConnect', openIdConnectUrl: `${issuer}/.well-known/openid-configuration` } },
  security: [{ sso: ['forecast'] }],
})

/** Its card is public. It answers a message with the account and the scopes of the access token, or with 401. */
export async function startProtectedAgent({ issuer, provider }, cardFields = createOpenIdCardFields(issuer)) {
  const agent = await startPeer(async ({ url, headers, body }, response) => {
    const sendJson = (json) => response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(json))
    if (url === CARD_PATH) return sendJson(createCard(agent.origin, { capabilities: {}, ...cardFields }))
    const token = await provider.AccessToken.find(headers.authorization?.replace('Bearer ', ''))
    if (!token) return response.writeHead(401, { 'WWW-Authenticate': 'Bearer' }).end()
    const result = wireEvents.message(`Hello ${token.accountId}, with ${token.scope}`)
    sendJson({ jsonrpc: '2.0', id: body ? JSON.parse(body).id : null, result })
  })
  return agent
}

/** Submits each of the provider's forms as the user `ann`, without a browser. Resolves to the text of the last page. */
export async function submitProviderForms(startUrl, { refuse = false } = {}) {
  const cookies = new Map()
  let request = { url: startUrl }
  for (;;) {
    const headers = { Accept: 'text/html', Cookie: [...cookies.values()].join('; ') }
    const method = request.body ? 'POST' : 'GET'
    const response = await fetch(request.url, { method, headers, body: request.body, redirect: 'manual' })
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0])
    const page = await response.text()
    const location = response.headers.get('location') ?? (refuse && /href="([^"]*\/abort)"/.exec(page)?.[1])
    const action = /<form[^>]* action="([^"]*)"/.exec(page)?.[1]
    if (!location && (!action || page.includes('request was interrupted'))) return page
    const fields = Array.from(page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g), (match) => match.slice(1))
    if (refuse && page.includes('name="abort"')) fields.push(['abort', 'yes'])
    const body = location ? undefined : new URLSearchParams([...fields, ['login', 'ann'], ['password', 'any']])
    request = { url: new URL(location || action, request.url).href, body }
  }
}

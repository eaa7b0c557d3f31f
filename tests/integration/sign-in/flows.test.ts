import { expect, test } from 'vitest'
import { readAllFiles, startPeer } from '../../support/host'
import { CLIENT_SECRET, submitProviderForms } from '../../support/identity-provider'
import { listCardOptions, startSignInFixture } from './helpers'

const listExchanges = ({ exchanges }) =>
  exchanges.map(({ request, response }) => `${request.method} ${new URL(request.url).pathname} ${response?.status}`)

test('OpenID Connect signs in with PKCE, and its exchanges are recorded without a code or token', async () => {
  const { host, trace, secrets, signIn, getStatusCode, getSignInStatus, findExposedSecrets } =
    await startSignInFixture()
  await host.call('settings.save', { settings: { rememberKeys: true } })
  const { url } = await signIn()
  expect(Object.fromEntries(new URL(url).searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    scope: 'openid offline_access forecast',
    redirect_uri: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/callback$/),
  })
  expect(await getStatusCode()).toBe(200)
  expect(getSignInStatus()).toMatchObject({ isSignedIn: true, account: 'ann' })
  expect(listExchanges(trace)).toEqual([
    'GET /.well-known/openid-configuration 200',
    'GET /auth 303',
    'GET /callback 200',
    'POST /token 200',
    'GET / 200',
  ])
  expect(secrets).toHaveLength(5)
  expect(findExposedSecrets()).toEqual([])
})

test.each([
  ['0.3', (flows) => ({ type: 'oauth2', flows })],
  ['1.0', (flows) => ({ oauth2SecurityScheme: { flows } })],
])(
  'the endpoints in a %s card sign in by both flows, with a client secret and no metadata',
  async (_, createScheme) => {
    const { issuer, host, trace, grantTypes, signIn, getStatusCode, findExposedSecrets } = await startSignInFixture()
    const fields = { tokenUrl: `${issuer}/token`, scopes: { openid: '', forecast: '' } }
    const flows = {
      authorizationCode: { ...fields, authorizationUrl: `${issuer}/auth` },
      deviceCode: { ...fields, deviceAuthorizationUrl: `${issuer}/device/auth` },
    }
    const [browserOption, deviceOption] = listCardOptions({ securitySchemes: { oauth: createScheme(flows) } })
    const client = { clientId: 'confidential', clientSecret: CLIENT_SECRET }
    await signIn({ ...browserOption, ...client, issuerUrl: `${issuer}/missing` })
    expect((await signIn({ ...deviceOption, ...client })).userCode).toMatch(/^[A-Z]{4}-[A-Z]{4}$/)
    expect(await getStatusCode()).toBe(200)
    expect(grantTypes).toEqual(['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'])
    expect(findExposedSecrets()).toEqual([])
    expect(JSON.stringify(host.state.current) + readAllFiles(host.dataDir)).not.toContain('7x6w')
    expect(trace.findings).toEqual([])
  },
)

test('the options of the required scheme come first, with only the required scopes', () => {
  const flows = { authorizationCode: { authorizationUrl: 'a', tokenUrl: 't', scopes: { read: '', admin: '' } } }
  const securitySchemes = {
    sso: { openIdConnectSecurityScheme: { openIdConnectUrl: 'metadata' } },
    oauth: { oauth2SecurityScheme: { flows, oauth2MetadataUrl: 'server' } },
  }
  const securityRequirements = [{ schemes: { oauth: { list: ['read'] } } }]
  expect(listCardOptions({ securitySchemes, securityRequirements })).toEqual([
    { flow: 'browser', issuerUrl: 'server', authorizationUrl: 'a', tokenUrl: 't', scope: 'read' },
    { flow: 'browser', issuerUrl: 'metadata', scope: 'openid offline_access' },
    { flow: 'device', issuerUrl: 'metadata', scope: 'openid offline_access' },
  ])
})

test('the device flow polls while the user has not yet approved', async () => {
  const { config, trace, startSignIn, waitForSignIn, getSignInStatus, findExposedSecrets } = await startSignInFixture()
  const { url } = await startSignIn({ ...config, flow: 'device' })
  await trace.waitUntil(() => listExchanges(trace).includes('POST /token 400'))
  await Promise.all([waitForSignIn(), submitProviderForms(url)])
  expect(getSignInStatus()).toMatchObject({ isSignedIn: true, account: 'ann' })
  expect(findExposedSecrets()).toEqual([])
  expect(trace.findings).toEqual([])
})

test.each(['browser', 'device'])(
  'a refused consent in the %s flow is reported, and keeps the earlier session',
  async (flow) => {
    const { config, signIn, startSignIn, waitForSignIn, getStatusCode } = await startSignInFixture()
    await signIn()
    const { url } = await startSignIn({ ...config, flow })
    const rejection = expect(waitForSignIn()).rejects.toThrow(/access_denied.*Sign in again and approve/)
    await Promise.all([rejection, submitProviderForms(url, { refuse: true })])
    expect(await getStatusCode()).toBe(200)
  },
)

test('a configuration that cannot work is reported with its fix before a browser opens', async () => {
  const { config, issuer, agent, startSignIn, getSignInStatus } = await startSignInFixture()
  const scriptUrl = 'javascript:alert(1)'
  const deviceResponse = { device_code: 'd', user_code: 'u', verification_uri: scriptUrl, expires_in: 60 }
  const metadata = { issuer, token_endpoint: `${issuer}/token` }
  const peer = await startPeer((_, response) => response.end(JSON.stringify({ ...deviceResponse, ...metadata })))
  const cases = [
    [{ clientId: 'unknown' }, /invalid_client.*Check the client ID/],
    [{ clientId: 'unknown', flow: 'device' }, /invalid_client.*Check the client ID/],
    [{ clientId: 'confidential', clientSecret: 'wrong-secret', flow: 'device' }, /invalid_client.*client secret/],
    [{ clientId: ' ' }, 'Give the client ID'],
    [{ redirectUri: 'http://127.0.0.1/other' }, 'Register Baton’s redirect URI'],
    [{ redirectUri: `${agent.origin}/callback` }, `port ${agent.port} of the redirect URI, because it is in use`],
    [{ redirectUri: 'baton://callback' }, 'must start with http://127.0.0.1'],
    [{ issuerUrl: agent.origin }, 'has no provider metadata (HTTP 401)'],
    [{ issuerUrl: peer.origin }, 'is that of another issuer'],
    [{ issuerUrl: '' }, 'Give its issuer URL'],
    [{ authorizationUrl: scriptUrl }, 'is not an HTTP URL'],
    [{ flow: 'device', authorizationUrl: peer.origin }, 'is not an HTTP URL'],
  ]
  for (const [fields, cause] of cases) await expect(startSignIn({ ...config, ...fields })).rejects.toThrow(cause)
  expect(getSignInStatus()).toBeUndefined()
})

test('an authorization page with status 400 and no error code gives a warning, and can still be opened', async () => {
  const { config, startSignIn } = await startSignInFixture()
  const peer = await startPeer((_, response) => response.writeHead(400).end('<p>Client not found.</p>'))
  const { url, warning } = await startSignIn({ ...config, authorizationUrl: `${peer.origin}/login?audience=weather` })
  expect(url).toContain(`${peer.origin}/login?audience=weather&response_type=code`)
  expect(warning.en).toContain('The client ID or the redirect URI is probably not registered')
})

test('a redirect with another state is ignored with an explanation, and the sign-in can still finish', async () => {
  const { config, startSignIn, waitForSignIn, getStatusCode } = await startSignInFixture()
  const { url } = await startSignIn(config)
  const response = await fetch(`${new URL(url).searchParams.get('redirect_uri')}?code=old&state=old`)
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('from an earlier one')])
  await Promise.all([waitForSignIn(), submitProviderForms(url)])
  expect(await getStatusCode()).toBe(200)
})

test('a wait ends when it is canceled, replaced or the host closes, and releases the redirect port', async () => {
  const { host, config, hooks, startSignIn, waitForSignIn, cancelSignIn } = await startSignInFixture()
  const expectCancellation = (promise, action) =>
    Promise.all([expect(promise).rejects.toThrow('was canceled'), action()])
  await startSignIn({ ...config, flow: 'device' })
  await expectCancellation(waitForSignIn(), cancelSignIn)

  hooks.interceptRequest = () => cancelSignIn().then(() => true)
  await expect(startSignIn(config)).rejects.toThrow('was canceled')
  hooks.interceptRequest = undefined

  const redirectUri = new URL((await startSignIn(config)).url).searchParams.get('redirect_uri')
  await Promise.all([
    expect(waitForSignIn()).rejects.toThrow('another one has started'),
    startSignIn({ ...config, redirectUri }),
  ])
  await host.close()
  await expect(fetch(redirectUri)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } })
})

test('a stored client secret is reused for the same provider, and is not sent to another', async () => {
  const { config, signIn, startSignIn, grantTypes } = await startSignInFixture()
  const confidentialConfig = { ...config, clientId: 'confidential' }
  await signIn({ ...confidentialConfig, clientSecret: CLIENT_SECRET })
  await signIn(confidentialConfig)
  expect(grantTypes).toHaveLength(2)
  const peer = await startPeer()
  await expect(startSignIn({ ...confidentialConfig, flow: 'device', authorizationUrl: peer.origin })).rejects.toThrow(
    'not valid OAuth2',
  )
  expect(peer.requests).toMatchObject([{ body: expect.not.stringContaining('secret') }])
  expect(peer.requests[0].headers.authorization).toBeUndefined()
})

test.each([
  ['a dropped connection', (context) => context.req.socket.destroy()],
  ['status 429 without an OAuth2 error', (context) => Object.assign(context, { status: 429, body: 'Slow down' })],
])('the device flow continues to poll after %s', async (_, failRequest) => {
  const { config, hooks, signIn, getStatusCode } = await startSignInFixture()
  hooks.interceptRequest = (context) => {
    if (context.path !== '/token') return false
    hooks.interceptRequest = undefined
    return failRequest(context)
  }
  await signIn({ ...config, flow: 'device' })
  expect([hooks.interceptRequest, await getStatusCode()]).toEqual([undefined, 200])
})

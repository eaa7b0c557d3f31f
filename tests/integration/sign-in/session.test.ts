import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createHttpRequest, sendAndWait, startHost, startPeer } from '../../support/host'
import { createAgentControls, startSignInFixture } from './helpers'

const invertBytes = (bytes) => Buffer.from(bytes.map((byte) => ~byte))
const keychain = {
  encrypt: async (secret) => invertBytes(Buffer.from(secret)),
  decrypt: async (bytes) => invertBytes(bytes).toString(),
}

/** An access token lasts one hour. The provider runs in this process, and so has the same clock. */
function expireAccessToken() {
  const now = Date.now() + 2 * 3_600_000
  vi.useRealTimers()
  vi.useFakeTimers({ toFake: ['Date'], now })
  onTestFinished(() => void vi.useRealTimers())
}

async function startSignedIn(hostOptions = {}) {
  const fixture = await startSignInFixture(hostOptions)
  await fixture.signIn()
  return fixture
}

test('concurrent calls share one refresh, and the next refresh uses the rotated token', async () => {
  const { trace, grantTypes, getStatusCode, findExposedSecrets } = await startSignedIn()
  for (let round = 0; round < 2; round++) {
    expireAccessToken()
    expect(await Promise.all([getStatusCode(), getStatusCode(), getStatusCode()])).toEqual([200, 200, 200])
  }
  expect(grantTypes).toEqual(['authorization_code', 'refresh_token', 'refresh_token'])
  const refreshes = trace.exchanges.filter(({ parent }) => parent).map(({ request }) => request.body)
  expect(refreshes).toEqual(Array(2).fill(expect.stringMatching(/refresh_token=MASKED_/)))
  expect(findExposedSecrets()).toEqual([])
})

test('after a 401 the next request refreshes the token, and the rejected request is not sent again', async () => {
  const { agent, provider, getStatusCode } = await startSignedIn()
  await getStatusCode()
  const token = await provider.AccessToken.find(agent.requests[0].headers.authorization.slice('Bearer '.length))
  await token.destroy()
  expect([await getStatusCode(), await getStatusCode()]).toEqual([401, 200])
  expect(agent.requests).toHaveLength(3)
})

test('a refused refresh ends the session and asks to sign in again, without the token that it quotes', async () => {
  const { agent, hooks, signIn, sendRequest, getStatusCode, getSignInStatus, findExposedSecrets } =
    await startSignedIn()
  expireAccessToken()
  hooks.interceptRequest = async (context) => {
    const refreshToken = new URLSearchParams(await text(context.req)).get('refresh_token')
    context.status = 400
    context.body = { error: 'invalid_grant', error_description: `${refreshToken} is revoked` }
    return true
  }
  expect((await sendRequest()).end.failure.text.en).toMatch(/invalid_grant: \[MASKED] is revoked\)\. Sign in again/)
  expect(agent.requests).toEqual([])
  expect(getSignInStatus()).toMatchObject({ isSignedIn: false, config: { clientId: 'baton' } })
  expect(findExposedSecrets()).toEqual([])
  hooks.interceptRequest = undefined
  await signIn(getSignInStatus().config)
  expect(await getStatusCode()).toBe(200)
})

test('a provider that is unavailable during a refresh does not end the session', async () => {
  const { hooks, sendRequest, getStatusCode } = await startSignedIn()
  expireAccessToken()
  hooks.interceptRequest = (context) => {
    context.status = 503
    return true
  }
  expect((await sendRequest()).end.failure.text.en).toMatch(/Could not refresh.*HTTP 503.*Try again later/)
  hooks.interceptRequest = undefined
  expect(await getStatusCode()).toBe(200)
})

test('an unanswered refresh times out, and the next request refreshes again', async () => {
  const { hooks, sendRequest, getStatusCode } = await startSignedIn()
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout'], now: Date.now() + 2 * 3_600_000 })
  onTestFinished(() => void vi.useRealTimers())
  hooks.interceptRequest = (context) => {
    context.respond = false
    vi.advanceTimersByTime(30_000)
    return true
  }
  expect((await sendRequest()).end.failure.text.en).toContain('did not respond within 30 s')
  hooks.interceptRequest = undefined
  expireAccessToken()
  expect(await getStatusCode()).toBe(200)
})

test('the token is not sent to another origin', async () => {
  const { host, id } = await startSignedIn()
  const peer = await startPeer()
  await sendAndWait(host.createTrace('check', 'test'), createHttpRequest(peer.origin, { to: id }))
  expect(peer.requests[0].headers.authorization).toBeUndefined()
})

test('sign-out revokes the tokens, and later requests carry none', async () => {
  const { agent, provider, secrets, signOut, getStatusCode, findExposedSecrets } = await startSignedIn()
  const [, refreshToken] = secrets
  expect(await provider.RefreshToken.find(refreshToken)).toBeDefined()
  expect(await signOut()).toEqual({ isRevoked: true })
  expect(await provider.RefreshToken.find(refreshToken)).toBeUndefined()
  expect(await getStatusCode()).toBe(401)
  expect(agent.requests[0].headers.authorization).toBeUndefined()
  expect(findExposedSecrets()).toEqual([])
})

test('a refresh that finishes after a sign-out does not restore the session', async () => {
  const { hooks, signOut, sendRequest, getSignInStatus } = await startSignedIn()
  expireAccessToken()
  hooks.interceptRequest = async (context) => {
    if (context.path === '/token') await signOut()
    else context.status = 200
    return context.path !== '/token'
  }
  expect((await sendRequest()).end.failure.text.en).toContain('Sign in again')
  expect(getSignInStatus().isSignedIn).toBe(false)
})

test('with a keychain the rotated token survives a restart, and is deleted with its agent', async () => {
  const { host, id, agent, getStatusCode, findExposedSecrets } = await startSignedIn({ keychain })
  expireAccessToken()
  await getStatusCode()
  expect(findExposedSecrets()).toEqual([])
  await host.close()
  const restartedHost = await startHost({ dataDir: host.dataDir, keychain })
  expireAccessToken()
  expect(await createAgentControls(restartedHost, id, agent).getStatusCode()).toBe(200)
  await restartedHost.call('agents.remove', { id })
  expect(JSON.parse(readFileSync(join(host.dataDir, 'keys.encrypted.json'), 'utf8')).keys).toEqual({})
})

test('without a keychain a restart keeps the remembered configuration, but no token', async () => {
  const { host, id, agent } = await startSignedIn()
  await host.call('settings.save', { settings: { rememberKeys: true } })
  await host.close()
  const { getSignInStatus } = createAgentControls(await startHost({ dataDir: host.dataDir }), id, agent)
  expect(getSignInStatus()).toMatchObject({ isSignedIn: false, config: { clientId: 'baton' } })
})

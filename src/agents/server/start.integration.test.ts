import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { get } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { hostAgent } from '../../../tests/support/hosted-agent'
import { createScriptedAgent } from '../../../tests/support/scripted-agent'

const CARD_PATH = '/.well-known/agent-card.json'
const getWithHostHeader = async (url, host) => (await once(get(url, { headers: { host } }), 'response'))[0]

test('a port in use falls back to a free port, which the card advertises, and stop releases the port', async () => {
  const first = await hostAgent(createScriptedAgent())
  const second = await hostAgent(createScriptedAgent(), {}, { port: first.port })
  expect(second.port).not.toBe(first.port)
  expect((await (await fetch(second.origin + CARD_PATH)).json()).url).toBe(`http://127.0.0.1:${second.port}/`)
  await first.stop()
  expect((await hostAgent(createScriptedAgent(), {}, { port: first.port })).port).toBe(first.port)
})

test('an idle connection stays open for a minute after the time at which a client stops reusing it', async () => {
  const agent = await hostAgent(createScriptedAgent())
  let serverSocket
  const saveSocket = ({ socket }) => {
    if (socket.localPort === agent.port) serverSocket = socket
  }
  subscribe('http.server.request.start', saveSocket)
  onTestFinished(() => void unsubscribe('http.server.request.start', saveSocket))
  const response = await getWithHostHeader(agent.origin + CARD_PATH, 'localhost')
  await json(response)
  expect(response.headers['keep-alive']).toBe('timeout=5')
  await expect.poll(() => serverSocket.timeout).toBe(65_000)
})

test.each([
  ['localhost:1', 200],
  ['[::1]:1', 200],
  ['rebound.test', 403],
  ['127.0.0.1.rebound.test', 403],
])('Host %s gets %i', async (host, status) => {
  const { origin } = await hostAgent(createScriptedAgent())
  expect((await getWithHostHeader(origin + CARD_PATH, host)).statusCode).toBe(status)
})

test('loopback origins get CORS headers, and other origins get 403', async () => {
  const agent = await hostAgent(createScriptedAgent())
  const headers = { origin: 'http://localhost:5173', 'access-control-request-headers': 'a2a-version' }
  const preflight = await fetch(agent.endpoint, { method: 'OPTIONS', headers })
  expect(Object.fromEntries(preflight.headers)).toMatchObject({
    'access-control-allow-origin': headers.origin,
    'access-control-allow-headers': 'a2a-version',
  })
  for (const origin of ['https://other.test', 'null', 'http://localhost.other.test'])
    expect((await agent.post('{}', { origin })).status).toBe(403)
})

test('behind a proxy the card advertises the public URL, and the prefix may be kept or stripped', async () => {
  const { origin } = await hostAgent(createScriptedAgent(), {}, { publicUrl: 'https://proxy.test/agents/one/' })
  for (const prefix of ['', '/agents/one']) {
    const card = await json(await getWithHostHeader(origin + prefix + CARD_PATH, 'proxy.test'))
    expect(card.supportedInterfaces.map((entry) => entry.url)).toContain('https://proxy.test/agents/one/a2a/rest')
    expect(card.url).toBe('https://proxy.test/agents/one/')
    const reply = await fetch(origin + prefix, { method: 'POST', body: new Uint8Array([123]) })
    expect((await reply.json()).error.code).toBe(-32700)
  }
})

test('an invalid public URL, a proxied port in use, and a non-loopback host with no token are rejected', async () => {
  const startWithOptions = (options) => hostAgent(createScriptedAgent(), {}, options)
  await expect(startWithOptions({ publicUrl: 'proxy.test' })).rejects.toMatchObject({ kind: 'invalid' })
  await expect(
    startWithOptions({ publicUrl: 'http://proxy.test', port: (await startWithOptions()).port }),
  ).rejects.toThrow('EADDRINUSE')
  await expect(startWithOptions({ host: '0.0.0.0', token: ' ' })).rejects.toThrow('bearer token')
})

test('the token is required on every path except the card, including custom routes', async () => {
  const routes = (app) => app.post('/chat', (request, response) => response.json(request.body))
  const agent = await hostAgent(createScriptedAgent({ routes }), {}, { token: 'secret' })
  const postWithAuthorization = (path, authorization) =>
    fetch(agent.origin + path, { method: 'POST', headers: { authorization }, body: '{"message":"hi"}' })
  for (const path of ['/', '/chat', '/a2a/rest/message:send']) {
    const response = await postWithAuthorization(path, 'Bearer wrong')
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
  }
  expect((await fetch(agent.origin + CARD_PATH)).status).toBe(200)
  expect(await (await postWithAuthorization('/chat', 'bearer secret')).json()).toEqual({ message: 'hi' })
  expect(agent.services.observed.map((call) => call.protocol)).toEqual(['a2a', 'http', 'a2a', 'a2a', 'http'])
})

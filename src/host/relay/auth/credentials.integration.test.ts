import { expect, test } from 'vitest'
import { readAllFiles, sendAndWait, createHttpRequest, startHost, startPeer } from '../../../../tests/support/host'

const SECRET = 'sk-9z8y/7x6w+5v4u'
const echoRequest = (request, response) =>
  response.end(JSON.stringify({ url: request.url, receivedHeaders: request.rawHeaders.join(' ') }))

async function startAgentWithCredential(credential, handleRequest = echoRequest) {
  const [host, peer] = await Promise.all([startHost(), startPeer(handleRequest)])
  const { id } = await host.call('agents.saveRemote', { url: peer.origin, name: 'Peer' })
  await host.call('agents.setCredential', { id, credential })
  const transport = host.createTrace('conversation', 'test')
  const sendRequest = (fields = {}) => sendAndWait(transport, createHttpRequest(peer.origin, { to: id, ...fields }))
  return { host, peer, id, transport, sendRequest }
}

const basicCredentials = Buffer.from(`ann:${SECRET}`).toString('base64')

test.each([
  [{ scheme: { type: 'bearer', token: SECRET } }, { headers: { authorization: `Bearer ${SECRET}` } }],
  [
    { scheme: { type: 'basic', user: 'ann', password: SECRET } },
    { headers: { authorization: `Basic ${basicCredentials}` } },
  ],
  [{ scheme: { type: 'api-key', in: 'header', name: 'X-Pass', key: SECRET } }, { headers: { 'x-pass': SECRET } }],
  [{ scheme: { type: 'api-key', in: 'cookie', name: 'sid', key: SECRET } }, { headers: { cookie: `sid=${SECRET}` } }],
  [{ scheme: { type: 'api-key', in: 'query', name: 'p', key: SECRET } }, { url: `/?p=${encodeURIComponent(SECRET)}` }],
  [{ headers: [['X-Odd', SECRET]] }, { headers: { 'x-odd': SECRET } }],
  [{ headers: [['Authorization', `Token ${SECRET}`]] }, { headers: { authorization: `Token ${SECRET}` } }],
])('%j reaches the agent, and is in no record, file or state even when echoed', async (credential, expected) => {
  const { host, peer, transport, sendRequest } = await startAgentWithCredential(credential)
  await sendRequest()
  const { url, headers } = peer.requests[0]
  expect({ url, headers }).toMatchObject(expected)
  const exposedText = JSON.stringify([transport.trace.records, host.state.current]) + readAllFiles(host.dataDir)
  expect(exposedText).toContain('MASKED_')
  for (const secretFragment of ['7x6w', basicCredentials]) expect(exposedText).not.toContain(secretFragment)
})

test('another origin gets the request without the credential, with a finding, until that origin is granted', async () => {
  const { host, id, transport, sendRequest } = await startAgentWithCredential({
    scheme: { type: 'bearer', token: SECRET },
  })
  const other = await startPeer()
  await sendRequest()
  await sendRequest({ url: other.origin })
  expect(other.requests[0].headers.authorization).toBeUndefined()
  expect(transport.trace.findings).toMatchObject([{ rule: 'credential-withheld', path: other.origin }])
  await host.call('agents.grantOrigin', { id, origin: other.origin })
  await sendRequest({ url: other.origin })
  expect(other.requests[1].headers.authorization).toBe(`Bearer ${SECRET}`)
})

test('a credential is not sent to a saved agent’s new URL, nor to a trial of that URL', async () => {
  const { host, peer, id, sendRequest } = await startAgentWithCredential({ scheme: { type: 'bearer', token: SECRET } })
  const other = await startPeer()
  await sendRequest({ url: other.origin, to: (await host.call('agents.trial', { url: other.origin, like: id })).id })
  await sendRequest({ to: (await host.call('agents.trial', { url: peer.origin, like: id })).id })
  await host.call('agents.saveRemote', { id, url: other.origin })
  await sendRequest({ url: other.origin })
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined])
  expect(peer.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`)
})

test('a password in a pasted URL becomes the credential, and is not saved with the agent', async () => {
  const [host, peer] = await Promise.all([startHost(), startPeer()])
  const { id } = await host.call('agents.saveRemote', { url: `http://ann:open%40sesame@127.0.0.1:${peer.port}` })
  await sendAndWait(host.createTrace('check', 'test'), createHttpRequest((await host.locate(id)).url, { to: id }))
  expect(peer.requests[0].headers.authorization).toBe(`Basic ${btoa('ann:open@sesame')}`)
  expect(readAllFiles(host.dataDir) + JSON.stringify(host.state.current)).not.toContain('sesame')
})

test('every key in a saved agent’s URL and endpoint moves into its credential, and is still sent', async () => {
  const [host, peer] = await Promise.all([startHost(), startPeer()])
  const { id } = await host.call('agents.saveRemote', {
    url: `http://u:p@127.0.0.1:${peer.port}/?api_key=SECRET123&region=eu&sig=SECRET456`,
    overrides: { endpoint: `${peer.origin}/rpc?code=SECRET789` },
  })
  await sendAndWait(host.createTrace('check', 'test'), createHttpRequest((await host.locate(id)).url, { to: id }))
  expect(peer.requests[0].headers.authorization).toBe(`Basic ${btoa('u:p')}`)
  expect(Object.fromEntries(new URL(peer.requests[0].url, peer.origin).searchParams)).toEqual({
    api_key: 'SECRET123',
    region: 'eu',
    sig: 'SECRET456',
    code: 'SECRET789',
  })
  expect(readAllFiles(host.dataDir) + JSON.stringify(host.state.current)).not.toContain('SECRET')
})

test('a key in the URL is added to the credential that is saved with it, or that is already saved', async () => {
  const [host, peer] = await Promise.all([startHost(), startPeer()])
  const credential = { scheme: { type: 'bearer', token: SECRET } }
  const { id } = await host.call('agents.saveRemote', { url: `${peer.origin}/?key=first`, credential })
  await host.call('agents.saveRemote', { id, url: `${peer.origin}/?sig=second` })
  await sendAndWait(host.createTrace('check', 'test'), createHttpRequest(peer.origin, { to: id }))
  expect(peer.requests[0]).toMatchObject({
    url: '/?sig=second&key=first',
    headers: { authorization: `Bearer ${SECRET}` },
  })
})

test('a resend gets the saved credential only if it still lists the header', async () => {
  const { peer, sendRequest } = await startAgentWithCredential({ scheme: { type: 'bearer', token: SECRET } })
  const { headers } = (await sendRequest()).request
  const resend = { enteredValues: [] }
  await sendRequest({ resend, headers })
  await sendRequest({ resend, headers: headers.filter(([name]) => name !== 'Authorization') })
  expect(peer.requests.slice(1).map((request) => request.headers.authorization)).toEqual([
    `Bearer ${SECRET}`,
    undefined,
  ])
})

test.each([
  ['Authorization', { headers: [['Authorization', `Bearer ${SECRET}`]] }],
  ['Cookie', { headers: [['Cookie', `sid=${SECRET}`]] }],
  ['api_key', { path: '/?api_key=9f8e7d6c' }],
  ['token', { method: 'POST', body: '{"params":{"pushNotificationConfig":{"token":"9f8e7d6c"}}}' }],
])('a request whose %s was copied from a record is not sent, and the failure names it', async (name, fields) => {
  const [host, peer] = await Promise.all([startHost(), startPeer()])
  const transport = host.createTrace('conversation', 'test')
  const { request } = await sendAndWait(transport, createHttpRequest(peer.origin + (fields.path ?? ''), fields))
  const { end } = await sendAndWait(transport, request)
  expect(end.failure.text.en).toContain(`the value of “${name}” is masked`)
  expect(peer.requests).toHaveLength(1)
})

test('an OAuth2 token is fetched once, shared, and fetched again after a 401, and no request is retried', async () => {
  let issuedCount = 0
  const tokenServer = await startPeer(({ body }, response) => {
    if (new URLSearchParams(body).get('client_secret') !== SECRET) return response.writeHead(401).end()
    response.end(JSON.stringify({ access_token: `granted-${++issuedCount}`, expires_in: 3600 }))
  })
  const scheme = { type: 'oauth2', tokenUrl: tokenServer.origin, clientId: 'baton', clientSecret: SECRET, scope: 'a2a' }
  const { host, peer, transport, sendRequest } = await startAgentWithCredential({ scheme }, ({ url }, response) =>
    response.writeHead(url === '/expired' ? 401 : 200).end(),
  )
  const [first] = await Promise.all([sendRequest(), sendRequest()])
  await sendRequest({ url: `${peer.origin}/expired` })
  await sendRequest()
  expect(peer.requests.map(({ headers }) => headers.authorization.at(-1))).toEqual(['1', '1', '1', '2'])
  expect(first.children.map(({ response }) => response.status)).toEqual([401, 200])
  expect(JSON.stringify(transport.trace.records) + readAllFiles(host.dataDir)).not.toMatch(/granted-|7x6w/)
})

test('with no OAuth2 token the request is not sent, and the failure names the cause', async () => {
  const tokenServer = await startPeer((_, response) => response.writeHead(400).end('{"error":"invalid_client"}'))
  const scheme = { type: 'oauth2', tokenUrl: tokenServer.origin, clientId: 'baton', clientSecret: SECRET }
  const { peer, sendRequest } = await startAgentWithCredential({ scheme })
  expect((await sendRequest()).end.failure.text.en).toMatch(/not sent: HTTP 400 .*invalid_client/)
  expect(peer.requests).toEqual([])
})

test('an unanswered token request is aborted with its last waiter, and the next request sends another', async () => {
  const tokenServer = await startPeer((_, response) => {
    if (tokenServer.requests.length > 1) response.end('{"access_token":"granted-2"}')
  })
  const scheme = { type: 'oauth2', tokenUrl: tokenServer.origin, clientId: 'baton', clientSecret: SECRET }
  const { peer, id, transport, sendRequest } = await startAgentWithCredential({ scheme })
  const { trace } = transport
  const [first, second] = [1, 2].map(() => transport.open(createHttpRequest(peer.origin, { to: id })))
  await expect.poll(() => tokenServer.requests.length).toBe(1)
  transport.abort(first)
  await trace.waitUntil(() => trace.getExchange(first)?.end)
  const [tokenExchange] = trace.getExchange(first).children
  expect(tokenExchange.end).toBeUndefined()
  transport.abort(second)
  expect((await sendRequest()).response.status).toBe(200)
  expect(tokenExchange.end.failure.cause).toBe('aborted')
})

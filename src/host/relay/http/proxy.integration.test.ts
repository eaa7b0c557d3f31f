import dns from 'node:dns'
import { writeFileSync } from 'node:fs'
import { createServer as createHttpsServer } from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createCertificate } from '../../../../tests/support/tls'
import { createTempDirectory } from '../../../../tests/support/cli'
import { readAllFiles, sendAndWait, createHttpRequest, startHost, startPeer } from '../../../../tests/support/host'

// Every name resolves to loopback, so a direct request to agent.test reaches the test's own server.
beforeEach(() => {
  const lookup = dns.lookup
  vi.spyOn(dns, 'lookup').mockImplementation((_, options, callback) => lookup('127.0.0.1', options, callback))
})

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

const startNamedServer = (name) => startPeer((_, response) => response.end(name))

async function startClient(hostOptions = {}) {
  const host = await startHost(hostOptions)
  const target = await startNamedServer('direct')
  const transport = host.createTrace('conversation', 'test')
  const targetUrl = `http://agent.test:${target.port}/`
  const saveSettings = (settings) => host.call('settings.save', { settings })
  const sendRequest = (fields = {}) => sendAndWait(transport, createHttpRequest(targetUrl, fields))
  const fetchBody = async (fields = {}) => transport.trace.getResponseBody(await sendRequest(fields))
  return { host, target, targetUrl, saveSettings, sendRequest, fetchBody }
}

test('the setting overrides the environment, which overrides the system, and none applies to loopback', async () => {
  const [system, environment, setting] = await Promise.all(['system', 'environment', 'setting'].map(startNamedServer))
  const resolveProxy = vi.fn(async () => `PROXY 127.0.0.1:${system.port}; DIRECT`)
  const { target, targetUrl, saveSettings, fetchBody } = await startClient({ resolveProxy })
  const fetchBodies = async () => [
    await fetchBody({ url: `${targetUrl}?key=1` }),
    await fetchBody({ url: target.origin }),
  ]
  expect(await fetchBodies()).toEqual(['system', 'direct'])
  vi.stubEnv('HTTP_PROXY', environment.origin)
  expect(await fetchBodies()).toEqual(['environment', 'direct'])
  await saveSettings({ proxyUrl: `127.0.0.1:${setting.port}` })
  expect(await fetchBodies()).toEqual(['setting', 'direct'])
  vi.stubEnv('NO_PROXY', 'agent.test')
  expect(await fetchBody()).toBe('direct')
  vi.stubEnv('NO_PROXY', '')
  await saveSettings({ proxyUrl: 'direct' })
  expect(await fetchBody()).toBe('direct')
  expect(resolveProxy.mock.calls).toEqual([[targetUrl]])
})

test('unreachable and unsupported system proxies fall back to the next entry', async () => {
  const closed = await startPeer()
  const authority = `127.0.0.1:${closed.port}`
  const resolveProxy = async () => `QUIC ${authority};PROXY ${authority}; SOCKS5 ${authority}; DIRECT`
  const { target, fetchBody } = await startClient({ resolveProxy })
  await closed.close()
  expect(await fetchBody({ method: 'POST', body: 'once' })).toBe('direct')
  expect(target.requests.map(({ body }) => body)).toEqual(['once'])
})

test('a system proxy that refuses a tunnel or drops a request is not bypassed', async () => {
  const proxy = await startPeer(({ socket }) => socket.destroy())
  proxy.server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  const { target, sendRequest } = await startClient({
    resolveProxy: async () => `PROXY 127.0.0.1:${proxy.port}; DIRECT`,
  })
  expect((await sendRequest({ url: `https://agent.test:${target.port}` })).end.failure.cause).toBe('proxy')
  expect((await sendRequest({ method: 'POST', body: '{}' })).end.failure.cause).toBe('cut')
  expect(target.requests).toEqual([])
})

test('a proxy that never responds to CONNECT fails the request at the connect timeout', async () => {
  const proxy = await startPeer()
  const proxySocketClosed = Promise.withResolvers()
  proxy.server.on('connect', (_, socket) => {
    socket
      .on('end', () => socket.destroy())
      .on('close', proxySocketClosed.resolve)
      .resume()
  })
  const { target, saveSettings, sendRequest } = await startClient()
  await saveSettings({ proxyUrl: proxy.origin, connectTimeoutSeconds: 0.5 })
  const { end } = await sendRequest({ url: `https://agent.test:${target.port}` })
  expect(end.failure).toMatchObject({
    cause: 'connect-timeout',
    text: { en: expect.stringMatching(/^The proxy did not open a tunnel to agent\.test:\d+ within 0\.5 s/) },
  })
  await proxySocketClosed.promise
})

test.each([
  ['names no HTTP, HTTPS or SOCKS5 proxy', async () => 'QUIC 127.0.0.1:1'],
  ['PAC script failed', () => Promise.reject(new Error('PAC script failed'))],
])('an unusable system proxy fails the request with “%s”', async (expectedText, resolveProxy) => {
  const { sendRequest } = await startClient({ resolveProxy })
  const { cause, text } = (await sendRequest()).end.failure
  expect([cause, text.en]).toEqual(['proxy', expect.stringContaining(expectedText)])
})

test.each(['agent.test', '127.0.0.1'])(
  'the CA file applies to an HTTPS proxy at %s and to its tunnel',
  async (host) => {
    const { key, cert, caFile } = createCertificate()
    const createServer = (listener) => createHttpsServer({ key, cert }, listener)
    const target = await startPeer((_, response) => response.end('tunnelled'), createServer)
    const proxy = await startPeer((_, response) => response.end('forwarded'), createServer)
    proxy.server.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      pipeline(socket, connect(target.port, '127.0.0.1'), socket, () => {})
    })
    const { saveSettings, sendRequest, fetchBody } = await startClient({
      resolveProxy: async () => `HTTPS ${host}:${proxy.port}`,
    })
    expect((await sendRequest()).end.failure.text.en).toMatch(/certificate/)
    await saveSettings({ caFile })
    expect(await fetchBody()).toBe('forwarded')
    expect(await fetchBody({ url: `https://agent.test:${proxy.port}` })).toBe('tunnelled')
  },
)

test('the model, search, OTLP and taps use the proxy, and repeated request headers are kept', async () => {
  const proxy = await startPeer()
  const { host, targetUrl, saveSettings, sendRequest } = await startClient()
  const baseUrls = { modelBaseUrl: `${targetUrl}model`, searchBaseUrl: `${targetUrl}tavily` }
  await saveSettings({ proxyUrl: proxy.origin, provider: 'custom', model: 'small', ...baseUrls })
  await host.call('settings.save', { searchKey: 'tvly-test-key' })
  await host.call('settings.test', { service: 'model' })
  await host.call('settings.test', { service: 'search' })
  await host.call('traces.sendOtlp', { url: `${targetUrl}otlp`, body: '{}' })
  await fetch((await host.call('taps.start', { url: `${targetUrl}tap` })).url)
  const pathPrefixes = new Set(proxy.requests.map(({ url }) => new URL(url).pathname.split('/')[1]))
  expect([...pathPrefixes]).toEqual(['model', 'tavily', 'otlp', 'tap'])
  await sendRequest({ headers: ['a', 'b'].map((value) => ['X-Twice', value]) })
  expect(proxy.requests.at(-1).headersDistinct['x-twice']).toEqual(['a', 'b'])
})

test.each([
  'ftp://alice:hunter22@proxy.test',
  'http://alice:hunter22@proxy.test/proxy.pac',
  'alice:hunter22#@proxy.test',
])('the invalid proxy URL %s is rejected by its source’s name, without its password', async (proxyUrl) => {
  const { host, saveSettings, sendRequest } = await startClient()
  const { message } = await saveSettings({ proxyUrl }).catch((error) => error)
  expect(message).toContain('Settings > Network > Proxy is not a valid proxy URL')
  expect(host.state.current.settings.proxyUrl).toBe('')
  vi.stubEnv('http_proxy', proxyUrl)
  expect((await sendRequest()).end.failure.text.en).toContain('http_proxy is not a valid proxy URL')
  expect(message + readAllFiles(host.dataDir)).not.toContain('hunter22')
})

const PASSWORD = 'hunter22@100%'
const BASIC_TOKEN = btoa(`alice:${PASSWORD}`)

async function startAuthenticatingProxy() {
  const { port } = await startPeer(({ headers }, response) => {
    const authorization = headers['proxy-authorization']
    response.writeHead(authorization === `Basic ${BASIC_TOKEN}` ? 200 : 407).end(`${authorization} ${PASSWORD}`)
  })
  return { proxyUrl: `http://alice:${PASSWORD}@127.0.0.1:${port}`, storedUrl: `http://alice@127.0.0.1:${port}` }
}

test('a proxy password is sent only to its proxy, and is in no file, window state or trace', async () => {
  const { proxyUrl, storedUrl } = await startAuthenticatingProxy()
  const keychain = {
    encrypt: async (text) => Buffer.from(text).reverse(),
    decrypt: async (bytes) => Buffer.from(bytes).reverse().toString(),
  }
  const first = await startClient({ keychain })
  await first.saveSettings({ proxyUrl })
  expect(first.host.state.current.settings.proxyUrl).toBe(storedUrl)
  const { host, saveSettings, sendRequest } = await startClient({ keychain, dataDir: first.host.dataDir })
  await saveSettings({ proxyUrl: storedUrl })
  expect((await sendRequest()).response.status).toBe(200)
  for (const secret of ['hunter22', BASIC_TOKEN])
    expect(readAllFiles(host.dataDir) + JSON.stringify(host.state.current)).not.toContain(secret)

  const otherProxy = await startPeer()
  await saveSettings({ proxyUrl: `alice@127.0.0.1:${otherProxy.port}` })
  await sendRequest()
  expect(otherProxy.requests[0].headers['proxy-authorization']).toBe(`Basic ${btoa('alice:')}`)
  await saveSettings({ proxyUrl: storedUrl })
  expect((await sendRequest()).end.failure.text.en).toMatch(/407.*user name and password/)
})

test('a password in settings.json is ignored, and a variable for the same proxy supplies a missing one', async () => {
  const { proxyUrl, storedUrl } = await startAuthenticatingProxy()
  const dataDir = createTempDirectory()
  writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, proxyUrl }))
  const { host, sendRequest } = await startClient({ dataDir })
  expect(host.state.current.settings.proxyUrl).toBe(storedUrl)
  expect(await sendRequest()).toMatchObject({ chunks: [], end: { failure: { cause: 'proxy' } } })
  vi.stubEnv('HTTP_PROXY', proxyUrl)
  expect((await sendRequest()).response.status).toBe(200)
})

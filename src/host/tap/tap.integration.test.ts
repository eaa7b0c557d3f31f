import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { get, request as sendRequest } from 'node:http'
import { connect } from 'node:net'
import { buffer, text } from 'node:stream/consumers'
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { createSendBody, readAllFiles, postJson, startHost, startPeer } from '../../../tests/support/host'
import { startTap } from '../../../tests/support/tap'
import { limits } from '../../core/common/limits'
import { formatCurlCommand } from '../../core/export/curl'
import { readTraceFile } from '../traces/read-trace-file'

test('a request and its response pass unchanged, and are recorded with the secret masked', async () => {
  const { host, agent, tap, trace } = await startTap((_, response) => {
    response.writeHead(418, ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'Content-Encoding', 'gzip']).end(gzipSync('茶'))
  }, '/agents/one/')
  const response = await postJson(`${tap.url}/rpc?x=1`, '{ "odd":  spacing', {
    Authorization: 'Bearer their-own-token',
  })
  expect([response.status, response.headers.getSetCookie(), await response.text()]).toEqual([418, ['a=1', 'b=2'], '茶'])
  const [{ url, body, headers }] = agent.requests
  expect([url, body, headers.authorization, headers.traceparent]).toEqual([
    '/agents/one/rpc?x=1',
    '{ "odd":  spacing',
    'Bearer their-own-token',
    undefined,
  ])
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.getResponseBody(trace.exchanges[0])).toBe('茶')
  expect(readAllFiles(host.dataDir)).not.toContain('their-own-token')
})

test('an event reaches the client before the next is written, and a client’s disconnect closes the connection to the agent', async () => {
  const { agent, tap, trace } = await startTap((_, response) =>
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: 1\n\n'),
  )
  const reader = (await postJson(tap.url, '{}')).body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toBe('data: 1\n\n')
  await reader.cancel()
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.exchanges[0].end.failure.cause).toBe('aborted')
  await expect.poll(() => agent.requests[0].socket.destroyed).toBe(true)
})

test('only the card’s HTTP URLs on the target are rewritten, and the trace keeps the original card', async () => {
  const createCard = (own, wildcard) => ({
    url: `${own}/rpc`,
    documentationUrl: `${agent.origin}/docs`,
    additionalInterfaces: [
      { url: `${wildcard}/v1`, transport: 'HTTP+JSON' },
      { url: agent.origin, transport: 'GRPC' },
    ],
    supportedInterfaces: [{ url: 'https://elsewhere.test/rpc', protocolBinding: 'JSONRPC' }],
  })
  const getOriginalCardJson = () => JSON.stringify(createCard(agent.origin, `http://0.0.0.0:${agent.port}`))
  const { host, agent, tap, trace } = await startTap((_, response) =>
    response.setHeader('Content-Encoding', 'gzip').end(gzipSync(getOriginalCardJson())),
  )
  expect(await (await fetch(`${tap.url}/.well-known/agent-card.json`)).json()).toEqual(createCard(tap.url, tap.url))
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.getResponseBody(trace.exchanges[0])).toBe(getOriginalCardJson())
  expect(host.getNotices()).toEqual([expect.stringContaining('https://elsewhere.test/rpc')])
})

test('a tap rejects forward proxy requests and other origins, and names the cause when its agent is down', async () => {
  const { agent, tap } = await startTap()
  const other = await startPeer()
  const getStatus = (options) =>
    new Promise((resolve) => get(tap.url, options, (response) => resolve(response.resume().statusCode)))
  expect(await getStatus({ path: other.origin })).toBe(400)
  expect(await getStatus({ path: `//127.0.0.1:${other.port}/` })).toBe(200)
  expect(await getStatus({ headers: { Origin: 'https://page.test' } })).toBe(403)
  expect(await getStatus({ headers: { Host: 'rebound.test' } })).toBe(403)
  expect([agent.requests.length, other.requests.length]).toEqual([1, 0])
  await agent.close()
  await expect.poll(async () => (await fetch(tap.url)).text()).toMatch(/connection was refused/)
})

test('the titles of tap and incoming traces are language-neutral', async () => {
  const host = await startHost()
  const { url } = await host.locate('hello')
  const tap = await host.call('taps.start', { url })
  await fetch(url)
  const titles = [tap, host.state.current.incoming].map(({ traceId }) => host.traces.find(traceId).header.title)
  expect(titles).toEqual([new URL(url).host, ''])
})

test('data that arrives in the same packet as a framing error reaches the client before the connection closes', async () => {
  const { tap } = await startTap(({ socket }) =>
    socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\nnot a chunk size\r\n'),
  )
  const { host, hostname, port } = new URL(tap.url)
  const socket = connect(Number(port), hostname)
  socket.write(`POST / HTTP/1.1\r\nHost: ${host}\r\n\r\n`)
  expect(await text(socket)).toMatch(/\r\n5\r\nfirst\r\n$/)
})

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
  ['zstd', zstdCompressSync],
])('%s bodies are forwarded unchanged, and recorded decompressed and masked', async (encoding, compress) => {
  const headers = { 'Content-Encoding': encoding }
  const { agent, tap, trace } = await startTap((_, response) => response.writeHead(200, headers).end(compress('茶')))
  const body = compress('{"apiKey":"zq81x7-Lm40ab2c","text":"你好"}')
  await (await postJson(tap.url, body, headers)).text()
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  const [{ request, chunks }] = trace.exchanges
  expect(agent.requests[0]).toMatchObject({ body: body.toString(), headers: { 'content-encoding': encoding } })
  expect(request.body).toMatch(/^{"apiKey":"MASKED_\w{8}","text":"你好"}$/)
  expect([request.base64, trace.records[chunks[0]].text]).toEqual([undefined, '茶'])
  expect(formatCurlCommand(request)).not.toMatch(/content-encoding/i)
})

test.each([
  ['image/png', 3 * 2 ** 20, undefined],
  ['application/json', 3 * 2 ** 20, undefined],
  ['application/zip', limits.messageBytes + 1, 'too-large'],
])('a %s download of %i bytes passes unchanged', async (contentType, byteCount, cause) => {
  const bytes = randomBytes(byteCount)
  const { tap, trace } = await startTap((_, response) =>
    response.writeHead(200, { 'Content-Type': contentType }).end(bytes),
  )
  expect(Buffer.from(await (await fetch(`${tap.url}/files/report`)).arrayBuffer()).equals(bytes)).toBe(true)
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  const [{ request, end }] = trace.exchanges
  expect([request.protocol, end.failure?.cause, trace.findings]).toEqual(['http', cause, []])
})

test.each([true, false])('an upload beyond the limit is forwarded whole (Content-Length: %s)', async (hasLength) => {
  const { agent, tap, trace } = await startTap()
  const body = 'x'.repeat(limits.messageBytes + 100_000)
  const request = sendRequest(tap.url, { method: 'PUT', headers: hasLength ? { 'Content-Length': body.length } : {} })
  request.write(body)
  await once(request.end(), 'response')
  expect(agent.requests[0].body === body).toBe(true)
  expect(agent.requests[0].headers['content-length']).toBe(hasLength ? String(body.length) : undefined)
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.findings.map(({ rule }) => rule)).toEqual(['body-not-recorded'])
})

test.each([
  ['/events', 'text/event-stream'],
  ['/.well-known/agent-card.json', 'text/event-stream'],
  ['/changes', 'application/json'],
])('an open stream from GET %s (%s) reaches the client', async (path, contentType) => {
  const { tap } = await startTap((_, response) =>
    response.writeHead(200, { 'Content-Type': contentType }).write('data: 1\n\n'),
  )
  const reader = (await fetch(tap.url + path)).body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toBe('data: 1\n\n')
})

test.each(['/.well-known/agent-card.json', '/custom'])(
  'a zstd card at %s changes only in its endpoint',
  async (path) => {
    const formatCard = (origin) =>
      `{ "name": "\\u8336",\n  "provider": {"url": "${agent.origin}/"}, "url": "${origin}/", "price": 1.50, "skills": [] }`
    const { agent, tap } = await startTap((_, response) =>
      response
        .writeHead(200, { 'Content-Encoding': 'zstd', 'Content-Type': 'application/json' })
        .end(zstdCompressSync(formatCard(agent.origin))),
    )
    expect(await (await fetch(tap.url + path)).text()).toBe(formatCard(tap.url))
  },
)

test('JSON that is not a card, a raw path and a body with a wrong Content-Encoding pass unchanged', async () => {
  const getBody = (url) => (url === '/broken' ? Buffer.from('not gzip') : gzipSync(`{"url":"${agent.origin}/"}`))
  const { agent, tap } = await startTap(({ url }, response) =>
    response.writeHead(200, { 'Content-Encoding': 'gzip', 'Content-Type': 'application/json' }).end(getBody(url)),
  )
  const paths = ["/a/../link?q='x'", '/broken']
  for (const path of paths) {
    const [response] = await once(get(tap.url, { path }), 'response')
    expect([response.headers['content-encoding'], await buffer(response)]).toEqual(['gzip', getBody(path)])
  }
  expect(agent.requests.map(({ url }) => url)).toEqual(paths)
})

test('a WebSocket passes through a tap, unless a page on another origin opens it', async () => {
  const { agent, tap, trace } = await startTap()
  new WebSocketServer({ server: agent.server }).on('connection', (socket) =>
    socket.on('message', (data) => socket.send(`echo ${data}`)),
  )
  const socket = new WebSocket(tap.url)
  await once(socket, 'open')
  socket.send('hi')
  expect(String(await once(socket, 'message').then(([data]) => data))).toBe('echo hi')
  socket.close()
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect([trace.exchanges[0].response.status, trace.exchanges[0].end.failure]).toEqual([101, undefined])
  await expect(once(new WebSocket(tap.url, { origin: 'https://page.test' }), 'open')).rejects.toThrow('403')
})

test('a record has the caller’s address and headers, and the real URL', async () => {
  const { host, agent, tap, trace } = await startTap()
  const headers = { 'User-Agent': 'desk/1', traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01` }
  const request = sendRequest(`${tap.url}/rpc`, { method: 'POST', headers }).end(createSendBody('hi'))
  await once(request, 'response')
  const callerAddress = `127.0.0.1:${request.socket.localPort}`
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  const { records } = await readTraceFile(host.traces.getPath(tap.traceId))
  expect(records[0]).toMatchObject({ protocol: 'a2a', callerAddress, url: `${agent.origin}/rpc` })
  expect(Object.fromEntries(records[0].headers)).toMatchObject(headers)
})

test('a card that announces trailers is rewritten', async () => {
  const { agent, tap } = await startTap((_, response) =>
    response.writeHead(200, { Trailer: 'Server-Timing' }).end(JSON.stringify({ url: agent.origin })),
  )
  expect(await (await fetch(`${tap.url}/.well-known/agent.json`)).json()).toEqual({ url: tap.url })
})

test.each(['text/plain', 'application/json'])('the trailers of a %s response are forwarded', async (contentType) => {
  const { tap } = await startTap((_, response) => {
    response.writeHead(200, { 'Content-Type': contentType, Trailer: 'Server-Timing' }).write('[]')
    response.addTrailers({ 'Server-Timing': 'db;dur=53' })
    response.end()
  })
  const [response] = await once(get(`${tap.url}/report`), 'response')
  expect([await text(response), response.trailers]).toEqual(['[]', { 'server-timing': 'db;dur=53' }])
})

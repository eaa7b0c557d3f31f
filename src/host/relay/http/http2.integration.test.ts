import { once } from 'node:events'
import { request as sendHttpRequest } from 'node:http'
import { constants, createSecureServer } from 'node:http2'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { createCertificate } from '../../../../tests/support/tls'
import { sendAndWait, createHttpRequest, postJson, startHost } from '../../../../tests/support/host'
import { createHttpClient } from './http-client'

const EVENT = 'data: 1\n\n'

/** Starts a server that accepts only HTTP/2, and a host that trusts its certificate. */
async function startHttp2Server(handleStream, settings = {}) {
  const { key, cert, caFile } = createCertificate()
  const streams = []
  const server = createSecureServer({ key, cert, settings }).on('stream', (stream, headers, _flags, rawHeaders) => {
    streams.push(stream.on('error', () => {}).resume())
    handleStream(stream, headers, rawHeaders)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const origin = `https://127.0.0.1:${server.address().port}`
  const host = await startHost()
  await host.call('settings.save', { settings: { caFile } })
  const transport = host.createTrace('conversation', 'test')
  const sendRequest = (fields = {}) => sendAndWait(transport, createHttpRequest(origin, fields))

  async function openEventStream() {
    const id = transport.open(createHttpRequest(origin))
    await transport.trace.waitUntil(() => transport.trace.getExchange(id)?.chunks.length)
    return id
  }

  async function waitForEnd(id) {
    await transport.trace.waitUntil(() => transport.trace.getExchange(id).end)
    const exchange = transport.trace.getExchange(id)
    return { body: transport.trace.getResponseBody(exchange), cause: exchange.end.failure?.cause }
  }

  return { host, transport, origin, streams, sendRequest, openEventStream, waitForEnd }
}

function startEventStream(stream) {
  stream.respond({ 'content-type': 'text/event-stream' })
  stream.write(EVENT)
}

/** `stream.close(code)` may send END_STREAM first, which completes the response. Destroying the stream does not. */
function resetStream(stream, code) {
  stream.destroy(code === constants.NGHTTP2_CANCEL ? AbortSignal.abort().reason : new Error('Reset'))
}

test('HTTP/2 response headers are recorded in order, with repeated headers separate', async () => {
  const { transport, sendRequest } = await startHttp2Server((stream) => {
    stream.additionalHeaders({ ':status': 103, link: '</hint>' })
    stream.respond({ ':status': 201, 'x-twice': ['a', 'b'], 'content-encoding': 'gzip' }, { sendDate: false })
    stream.end(gzipSync('早'))
  })
  const exchange = await sendRequest({ method: 'POST', body: '{}', headers: [['Connection', 'close']] })
  expect(exchange.response).toMatchObject({
    status: 201,
    headers: [
      ['x-twice', 'a'],
      ['x-twice', 'b'],
      ['content-encoding', 'gzip'],
    ],
  })
  expect([transport.trace.getResponseBody(exchange), exchange.end.failure]).toEqual(['早', undefined])
})

test('an HTTP/2 event stream is recorded event by event', async () => {
  const { streams, openEventStream, waitForEnd } = await startHttp2Server(startEventStream)
  const id = await openEventStream()
  streams[0].end('data: 2\n\n')
  expect(await waitForEnd(id)).toEqual({ body: `${EVENT}data: 2\n\n`, cause: undefined })
})

test('aborting an exchange cancels its HTTP/2 stream and no other stream of the session', async () => {
  const { transport, streams, openEventStream, waitForEnd } = await startHttp2Server(startEventStream)
  const abortedId = await openEventStream()
  const otherId = await openEventStream()
  expect(streams[0].session).toBe(streams[1].session)
  transport.abort(abortedId)
  await once(streams[0], 'close')
  expect(streams[0].rstCode).toBe(constants.NGHTTP2_CANCEL)
  streams[1].end()
  expect([(await waitForEnd(abortedId)).cause, (await waitForEnd(otherId)).cause]).toEqual(['aborted', undefined])
})

test.each(['NGHTTP2_INTERNAL_ERROR', 'NGHTTP2_CANCEL'])(
  'a body that is reset with %s fails with the cause “cut”',
  async (codeName) => {
    const { streams, openEventStream, waitForEnd } = await startHttp2Server(startEventStream)
    const id = await openEventStream()
    resetStream(streams[0], constants[codeName])
    expect(await waitForEnd(id)).toEqual({ body: EVENT, cause: 'cut' })
  },
)

test.each(['NGHTTP2_INTERNAL_ERROR', 'NGHTTP2_CANCEL'])(
  'a request that is reset with %s before its response is not sent again',
  async (codeName) => {
    const { streams, sendRequest } = await startHttp2Server((stream) => resetStream(stream, constants[codeName]))
    const { end } = await sendRequest({ method: 'POST', body: '{}' })
    expect([end.failure.cause, streams.length]).toEqual(['cut', 1])
  },
)

test('a refused stream is sent again, but only once', async () => {
  const { streams, sendRequest } = await startHttp2Server((stream) => {
    if (streams.length === 2) stream.respond({}, { endStream: true })
    else stream.close(constants.NGHTTP2_REFUSED_STREAM)
  })
  expect((await sendRequest({ method: 'POST', body: '{}' })).response.status).toBe(200)
  const { end } = await sendRequest({ method: 'POST', body: '{}' })
  expect([end.failure.cause, streams.length]).toEqual(['cut', 4])
})

test('a request beyond the server’s limit of concurrent streams gets another session', async () => {
  const { streams, openEventStream } = await startHttp2Server(startEventStream, { maxConcurrentStreams: 2 })
  await Promise.all([openEventStream(), openEventStream(), openEventStream()])
  expect(new Set(streams.map(({ session }) => session)).size).toBe(2)
})

test.each([
  ['headers', () => {}],
  ['body', startEventStream],
])('the idle timeout applies to the %s of an HTTP/2 response', async (_, handleStream) => {
  const { sendRequest } = await startHttp2Server(handleStream)
  expect((await sendRequest({ idleSeconds: 0.3 })).end.failure.cause).toBe('idle-timeout')
})

test('a tap forwards an HTTP/2 response with trailers to an HTTP/1.1 client that offers h2c', async () => {
  const body = 'x'.repeat(2 ** 20)
  const { host, origin } = await startHttp2Server((stream) => {
    stream.respond({ ':status': 418, 'set-cookie': ['a=1', 'b=2'] }, { waitForTrailers: true })
    stream.on('wantTrailers', () => stream.sendTrailers({ 'server-timing': 'total;dur=1' })).end(body)
  })
  const tap = await host.call('taps.start', { url: origin })
  // Java's HttpClient sends these headers with every plain HTTP request.
  const headers = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AAEAAEAA' }
  const [response] = await once(sendHttpRequest(tap.url, { method: 'POST', headers }).end(), 'response')
  expect([response.statusCode, response.headers['set-cookie']]).toEqual([418, ['a=1', 'b=2']])
  expect((await text(response)).length).toBe(body.length)
})

test('a tap streams HTTP/2 events, and closes its client’s connection when the stream is reset', async () => {
  const { host, origin, streams } = await startHttp2Server(startEventStream)
  const tap = await host.call('taps.start', { url: origin })
  const response = await postJson(tap.url, '{}')
  expect(response.headers.get('content-type')).toBe('text/event-stream')
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toBe(EVENT)
  resetStream(streams[0], constants.NGHTTP2_CANCEL)
  await expect(reader.read()).rejects.toThrow('terminated')
})

test('trailers that arrive while a response is paused do not discard its buffered body', async () => {
  let session
  const { host, origin, streams } = await startHttp2Server((stream) => {
    session = stream.session
    stream.respond({}, { waitForTrailers: true })
    stream.on('wantTrailers', () => stream.sendTrailers({ 'server-timing': 'total;dur=1' })).end(EVENT)
  })
  const httpClient = createHttpClient(
    () => host.state.current.settings,
    async () => ['direct'],
  )
  onTestFinished(() => httpClient.close())
  const chunks = []
  const paused = Promise.withResolvers()
  const ended = Promise.withResolvers()
  const handle = httpClient.send(
    { method: 'GET', url: new URL(origin), headers: [] },
    { response: () => paused.resolve(handle.pause()), data: (bytes) => chunks.push(bytes), end: ended.resolve },
  )
  await paused.promise
  await expect.poll(() => streams[0].closed).toBe(true)
  // The client acknowledges a ping only after it has read the trailers.
  await new Promise((resolve) => session.ping(resolve))
  handle.resume()
  expect([await ended.promise, chunks.join('')]).toEqual([undefined, EVENT])
})

test.each(['a\r\nX-Other: b', '早'])(
  'the header value %j fails an HTTP/2 request, which is not sent',
  async (value) => {
    const { streams, sendRequest } = await startHttp2Server((stream) => stream.respond({}, { endStream: true }))
    const { end } = await sendRequest({ headers: [['X-Note', value]] })
    expect([end.failure?.text.en, streams.length]).toEqual([expect.stringContaining('X-Note'), 0])
  },
)

test('an HTTP/2 server receives a repeated header, and a value that had whitespace around it', async () => {
  const receivedHeaders = []
  const { sendRequest } = await startHttp2Server((stream, _headers, rawHeaders) => {
    receivedHeaders.push(...rawHeaders)
    stream.respond({}, { endStream: true })
  })
  await sendRequest({ headers: ['a', ' b c\t '].map((value) => ['Referer', value]) })
  expect(receivedHeaders.join('|')).toContain('|referer|a|referer|b c')
})

test('an HTTP/2 body that is reset with NO_ERROR before its Content-Length is cut', async () => {
  const { streams, openEventStream, waitForEnd } = await startHttp2Server((stream) => {
    stream.respond({ 'content-type': 'text/event-stream', 'content-length': 100 })
    stream.write(EVENT)
  })
  const id = await openEventStream()
  streams[0].destroy()
  expect(await waitForEnd(id)).toEqual({ body: EVENT, cause: 'cut' })
})

test.each([
  ['GET', 200, EVENT],
  ['GET', 304, ''],
  ['HEAD', 200, ''],
])('the HTTP/2 response to %s with status %i and a Content-Length is complete', async (method, status, body) => {
  const { transport, sendRequest } = await startHttp2Server((stream) => {
    stream.respond({ ':status': status, 'content-length': EVENT.length })
    if (body) stream.end(body)
  })
  const exchange = await sendRequest({ method })
  expect([transport.trace.getResponseBody(exchange), exchange.end.failure]).toEqual([body, undefined])
})

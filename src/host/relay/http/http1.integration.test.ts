import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startPeer } from '../../../../tests/support/host'
import { settingsSchema } from '../../../core/host-api/settings'
import { ActiveRequest } from './active-request'
import { createHttpClient } from './http-client'

function createClient() {
  const httpClient = createHttpClient(
    () => settingsSchema.parse({}),
    async () => ['direct'],
  )
  onTestFinished(() => httpClient.close())
  return function sendRequest(origin, fields = {}, onResponse = (_handle) => {}) {
    const chunks = []
    return new Promise((resolve) => {
      const handle = httpClient.send(
        { method: 'GET', url: new URL(origin), headers: [], ...fields },
        {
          response: () => onResponse(handle),
          data: (bytes) => chunks.push(bytes),
          end: (failure) => resolve({ body: String(Buffer.concat(chunks)), cause: failure?.cause }),
        },
      )
    })
  }
}

const OK_RESPONSE = 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nRain'

/** `requestSockets` has the socket of each request. A request must arrive in one packet. */
async function startTcpServer(handleRequest) {
  const requestSockets = []
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => {})
    socket.on('data', () => {
      requestSockets.push(socket)
      handleRequest(socket)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { origin: `http://127.0.0.1:${server.address().port}`, requestSockets }
}

/** Starts a server that writes `response` for any request, and then closes the connection. */
async function startRawServer(response) {
  const { origin } = await startTcpServer((socket) => socket.end(response))
  return origin
}

test('a request has its headers in order and in Latin-1, and a Content-Length in bytes', async () => {
  const { origin, port, requests } = await startPeer()
  const sendRequest = createClient()
  const headers = ['é', 'b'].map((value) => ['X-twice', value])
  await sendRequest(origin, { method: 'POST', headers, body: '早' })
  await sendRequest(origin, { method: 'POST', headers: [['Trailer', 'X-Checksum']] })
  await sendRequest(origin)
  expect(requests.map(({ rawHeaders }) => rawHeaders.join(' '))).toEqual([
    `Host 127.0.0.1:${port} X-twice é X-twice b Content-Length 3 Connection keep-alive`,
    `Host 127.0.0.1:${port} Content-Length 0 Connection keep-alive`,
    `Host 127.0.0.1:${port} Connection keep-alive`,
  ])
})

test('a streamed body is sent in chunks, for any method', async () => {
  const { origin, requests } = await startPeer()
  await createClient()(origin, { method: 'DELETE', bodyStream: Readable.from(['Ra', 'in']) })
  expect(requests).toMatchObject([{ body: 'Rain', headers: { 'transfer-encoding': 'chunked' } }])
})

test('the rest of a streamed body is discarded when the response ends first', async () => {
  const origin = await startRawServer('HTTP/1.1 413 Too Large\r\nContent-Length: 2\r\n\r\nNo')
  const bodyStream = new Readable({ read() {} })
  bodyStream.push('first')
  expect(await createClient()(origin, { method: 'POST', bodyStream })).toEqual({ body: 'No', cause: undefined })
  for (const chunk of ['second', 'third', null]) bodyStream.push(chunk)
  await finished(bodyStream)
})

test('a streamed body is discarded when the connection is refused', async () => {
  const { origin, close } = await startPeer()
  await close()
  const bodyStream = Readable.from(['Ra', 'in']).pause()
  expect((await createClient()(origin, { method: 'POST', bodyStream })).cause).toBe('refused')
  await finished(bodyStream)
})

test('a header with a line break fails the request, which is not sent', async () => {
  const { origin, requests } = await startPeer()
  const result = await createClient()(origin, { headers: [['X-Note', 'a\r\nX-Other: b']] })
  expect([result.cause, requests]).toEqual(['other', []])
})

test.each([
  ['a short body', 'Content-Length: 9\r\n\r\nRain', 'cut'],
  ['a missing last chunk', 'Transfer-Encoding: chunked\r\n\r\n2\r\nRa\r\n2\r\nin\r\n', 'cut'],
  ['an invalid chunk size', 'Transfer-Encoding: chunked\r\n\r\n4\r\nRain\r\nzz\r\n', 'other'],
])('a paused response with %s fails after the bytes that arrived', async (_, rest, cause) => {
  const origin = await startRawServer(`HTTP/1.1 200 OK\r\n${rest}`)
  expect(await createClient()(origin, {}, (handle) => handle.pause())).toEqual({ body: 'Rain', cause })
})

test.each([
  ['that ends with the connection', 'HTTP/1.0 200 OK\r\n\r\nRain'],
  ['after an informational response', 'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nRain'],
  ['that is followed by other bytes', 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nRainbow'],
])('a body %s is complete', async (_, response) => {
  expect(await createClient()(await startRawServer(response))).toEqual({ body: 'Rain', cause: undefined })
})

test('an unrequested protocol switch fails the request', async () => {
  const origin = await startRawServer('HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n')
  expect((await createClient()(origin)).cause).toBe('cut')
})

test.each([
  ['reuses its connection', [], 1],
  ['with Connection: close does not reuse its connection', [['Connection', 'close']], 2],
])('a request %s', async (_, headers, connectionCount) => {
  const { origin, requestSockets } = await startTcpServer((socket) => socket.write(OK_RESPONSE))
  const sendRequest = createClient()
  await sendRequest(origin, { headers })
  await sendRequest(origin, { headers })
  expect(new Set(requestSockets).size).toBe(connectionCount)
})

test.each([
  ['closed', (socket) => socket.destroy()],
  ['reset', (socket) => socket.resetAndDestroy()],
  ['answered with 408', (socket) => socket.write('HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n')],
])('a request is sent once, on a new connection, if the idle one is %s as it is selected', async (_, closeSocket) => {
  const { origin, requestSockets } = await startTcpServer((socket) => socket.write(OK_RESPONSE))
  const sendRequest = createClient()
  await sendRequest(origin)
  // Node publishes a request after it has selected the socket, and before anything is written.
  const closeFirstSocket = vi.fn().mockImplementationOnce(() => closeSocket(requestSockets[0]))
  subscribe('http.client.request.created', closeFirstSocket)
  onTestFinished(() => void unsubscribe('http.client.request.created', closeFirstSocket))
  expect(await sendRequest(origin, { method: 'POST' })).toEqual({ body: 'Rain', cause: undefined })
  expect([requestSockets.length, new Set(requestSockets).size]).toEqual([2, 2])
})

test('a request is not sent again if a reused connection closes after the server has read it', async () => {
  const { origin, requestSockets } = await startTcpServer((socket) =>
    requestSockets.length === 1 ? socket.write(OK_RESPONSE) : socket.destroy(),
  )
  const sendRequest = createClient()
  await sendRequest(origin)
  expect([(await sendRequest(origin, { method: 'POST' })).cause, requestSockets.length]).toEqual(['cut', 2])
})

test.each([
  ['completes a rejection without a length', '413 Content Too Large', undefined],
  ['cuts a rejection that is shorter than its length', '413 Content Too Large\r\nContent-Length: 9', 'cut'],
  ['cuts a successful response without a length', '200 OK', 'cut'],
])('a connection reset %s', async (_, head, cause) => {
  const { origin, requestSockets } = await startTcpServer((socket) => socket.write(`HTTP/1.1 ${head}\r\n\r\nRain`))
  const result = await createClient()(origin, {}, () => requestSockets[0].resetAndDestroy())
  expect(result).toEqual({ body: 'Rain', cause })
})

test('a request with a Trailer header is sent without it, because its trailers are not sent', async () => {
  const { origin, requests } = await startPeer()
  await createClient()(origin, { method: 'POST', headers: [['Trailer', 'Digest']], body: 'Rain' })
  expect(requests.map(({ headers }) => headers.trailer)).toEqual([undefined])
})

test('an informational response restarts the idle timeout', async () => {
  const { origin, requestSockets } = await startTcpServer((socket) => socket.write('HTTP/1.1 102 Processing\r\n\r\n'))
  const refreshIdleTimer = vi.spyOn(ActiveRequest.prototype, 'refreshIdleTimer')
  onTestFinished(() => refreshIdleTimer.mockRestore())
  const result = createClient()(origin)
  await expect.poll(() => refreshIdleTimer).toHaveBeenCalled()
  requestSockets[0].write(OK_RESPONSE)
  expect(await result).toEqual({ body: 'Rain', cause: undefined })
})

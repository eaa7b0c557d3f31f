import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { sendAndWait, createHttpRequest, startHost, startPeer } from '../../../tests/support/host'
import { openHostClient } from '../../../tests/support/host-client'
import { startWebServer } from './web-server'

async function startServedHost(options = {}) {
  const host = await startHost(options)
  const { url, close } = await startWebServer(host)
  onTestFinished(close)
  return { host, url }
}

/** Starts a server whose open event streams the test writes to. */
async function startStreamingPeer() {
  const streams = []
  const peer = await startPeer((_, response) => {
    streams.push(response.writeHead(200, { 'Content-Type': 'text/event-stream' }))
    response.flushHeaders()
  })
  return { ...peer, streams, waitForStreamCount: (count) => expect.poll(() => streams.length).toBe(count) }
}

const formatEvents = (from, to, padding = '') =>
  Array.from({ length: to - from }, (_, index) => `data: 第${from + index}${padding}\n\n`).join('')

test('the WebSocket requires the launch token and the window’s Origin, and static files require a loopback Host', async () => {
  const { url } = await startServedHost()
  const { host, origin, hash } = new URL(url)
  const token = hash.slice('#token='.length)
  const isAccepted = (offeredToken, options) => {
    const socket = new WebSocket(`ws://${host}/socket`, ['baton', offeredToken, 'w'], options)
    return once(socket, 'open').then(
      () => {
        socket.close()
        return true
      },
      () => false,
    )
  }
  expect(await isAccepted(token, { origin })).toBe(true)
  expect(await isAccepted('x'.repeat(token.length), { origin })).toBe(false)
  expect(await isAccepted(token, {})).toBe(false)
  expect(await isAccepted(token, { origin: 'http://127.0.0.1:1' })).toBe(false)
  expect(await isAccepted(token, { origin: 'http://rebound.test', headers: { Host: 'rebound.test' } })).toBe(false)
  const [response] = await once(get(origin, { headers: { Host: 'rebound.test' } }), 'response')
  expect(response.resume().statusCode).toBe(403)
})

test('a call’s effect is in the store when it resolves, and an error is thrown as a Problem', async () => {
  const hostClient = await openHostClient((await startServedHost()).url)
  await hostClient.callHost('agents.stop', { id: 'hello' })
  expect(hostClient.useHostStore.getState().agents.find(({ id }) => id === 'hello').status).toBe('stopped')
  await expect(hostClient.callHost('taps.start', { url: 'ftp://x' })).rejects.toMatchObject({
    kind: 'invalid',
    text: { zh: expect.stringMatching(/HTTP/) },
  })
})

test('a tap’s trace opens before it has a record, and then receives records', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startPeer()])
  const hostClient = await openHostClient(url)
  const tap = await hostClient.callHost('taps.start', { url: agent.origin })
  const { trace } = await hostClient.acquireTrace(tap.traceId)
  await fetch(tap.url)
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.getResponseBody(trace.exchanges[0])).toBe('{}')
})

test('a deleted trace keeps recording for the window that shows it, and cannot be opened in another', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startPeer()])
  const [first, second] = [await openHostClient(url), await openHostClient(url)]
  const transport = first.createTrace('conversation', 'test')
  await sendAndWait(transport, createHttpRequest(agent.origin))
  await first.callHost('traces.remove', { id: transport.trace.header.id })
  expect((await sendAndWait(transport, createHttpRequest(agent.origin))).response.status).toBe(200)
  await expect(second.acquireTrace(transport.trace.header.id)).rejects.toThrow(/no longer stored/)
  expect((await first.callHost('traces.list', {})).traces).toEqual([])
})

test.each(['{"type":"resp', '{"type":"response"}'])(
  'a stored trace with the line %s opens with a trace-damaged finding',
  async (damagedLine) => {
    const [first, peer] = await Promise.all([startHost(), startPeer()])
    const transport = first.createTrace('run', 'Damaged')
    await sendAndWait(transport, createHttpRequest(peer.origin))
    await first.close()
    const path = first.traces.getPath(transport.trace.header.id)
    writeFileSync(path, readFileSync(path, 'utf8').split('\n').with(2, damagedLine).join('\n'))
    const hostClient = await openHostClient((await startServedHost({ dataDir: first.dataDir })).url)
    const { trace } = await hostClient.acquireTrace(transport.trace.header.id)
    expect(trace.findings).toMatchObject([{ rule: 'trace-damaged', text: { en: expect.stringContaining('Line 3') } }])
    expect(trace.getResponseBody(trace.exchanges[0])).toBe('{}')
  },
)

test('repeated disconnections neither lose nor duplicate a record or a request', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startStreamingPeer()])
  const hostClient = await openHostClient(url)
  const transport = hostClient.createTrace('run', 'test')
  const id = transport.open(createHttpRequest(agent.origin))
  // The call is sent, but its reply is never read.
  hostClient.getSocket().pause()
  await agent.waitForStreamCount(1)
  for (let round = 0; round < 5; round++) {
    const previousSocket = hostClient.getSocket()
    previousSocket.terminate()
    agent.streams[0].write(formatEvents(round * 500, round * 500 + 500))
    transport.write({ type: 'step', t: 0, step: `s${round}`, node: 'n', state: 'running' })
    await expect
      .poll(() => hostClient.getSocket() !== previousSocket && hostClient.getSocket().readyState)
      .toBe(WebSocket.OPEN)
  }
  agent.streams[0].end()
  await transport.trace.waitUntil(() => transport.trace.getExchange(id)?.end && transport.trace.runRecords.length >= 5)
  expect(transport.trace.getResponseBody(transport.trace.getExchange(id))).toBe(formatEvents(0, 2500))
  expect(transport.trace.runRecords.map(({ record }) => record.step)).toEqual(['s0', 's1', 's2', 's3', 's4'])
  expect(agent.requests).toHaveLength(1)
})

test('a stalled window blocks neither the agent nor another window, and receives every record after it resumes', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startStreamingPeer()])
  const [stalled, other] = [await openHostClient(url), await openHostClient(url)]
  const { trace, open } = stalled.createTrace('run', 'test')
  const id = open(createHttpRequest(agent.origin))
  await agent.waitForStreamCount(1)
  stalled.getSocket().pause()
  const body = formatEvents(0, 3000, 'x'.repeat(10_000))
  agent.streams[0].end(body)
  const otherTrace = (await other.acquireTrace(trace.header.id)).trace
  await otherTrace.waitUntil(() => otherTrace.getExchange(id)?.end)
  expect(trace.getExchange(id)?.end).toBeUndefined()
  stalled.getSocket().resume()
  await trace.waitUntil(() => trace.getExchange(id)?.end)
  expect(trace.getResponseBody(trace.getExchange(id)) === body).toBe(true)
})

test('with 50 streams open, another request completes and each stream can be aborted', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startStreamingPeer()])
  const transport = (await openHostClient(url)).createTrace('run', 'test')
  const ids = Array.from({ length: 50 }, () => transport.open(createHttpRequest(agent.origin)))
  await agent.waitForStreamCount(50)
  const cancel = sendAndWait(transport, createHttpRequest(`${agent.origin}/cancel`))
  await agent.waitForStreamCount(51)
  agent.streams[50].end()
  expect((await cancel).end.failure).toBeUndefined()
  ids.forEach(transport.abort)
  await expect.poll(() => agent.streams.every(({ destroyed }) => destroyed)).toBe(true)
})

test('an exchange continues after its window closes, and another window can claim the run', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startStreamingPeer()])
  const [first, second] = [await openHostClient(url), await openHostClient(url)]
  const { trace, open } = first.createTrace('run', 'test')
  const traceId = trace.header.id
  const id = open(createHttpRequest(agent.origin))
  expect([await first.claimRun(traceId), await second.claimRun(traceId)]).toEqual([true, false])
  first.close()
  await expect.poll(() => second.claimRun(traceId)).toBe(true)
  const transport = await second.acquireTrace(traceId)
  expect(await second.acquireTrace(traceId)).toBe(transport)
  await agent.waitForStreamCount(1)
  agent.streams[0].end(formatEvents(0, 2))
  await transport.trace.waitUntil(() => transport.trace.getExchange(id).end)
  expect([
    transport.trace.getResponseBody(transport.trace.getExchange(id)),
    transport.trace.getExchange(id).end.failure,
  ]).toEqual([formatEvents(0, 2), undefined])
})

test('a claimed run keeps a released trace open, and the host closes it after the run is released', async () => {
  const [{ host, url }, agent] = await Promise.all([startServedHost(), startPeer()])
  const hostClient = await openHostClient(url)
  // The host discards a scratch trace on `trace.close`, which makes that call observable.
  const transport = hostClient.createTrace('run', 'test', { scratch: true })
  const { id } = transport.trace.header
  expect(await hostClient.claimRun(id)).toBe(true)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => vi.useRealTimers())

  hostClient.releaseTrace(transport.trace)
  vi.advanceTimersByTime(2 * hostClient.TRACE_IDLE_TIMEOUT_MS)
  expect((await sendAndWait(transport, createHttpRequest(agent.origin))).response.status).toBe(200)

  hostClient.releaseRun(id)
  await hostClient.callHost('traces.list', {})
  expect(() => host.traces.find(id)).not.toThrow()
  vi.advanceTimersByTime(hostClient.TRACE_IDLE_TIMEOUT_MS)
  await hostClient.callHost('traces.list', {})
  expect(() => host.traces.find(id)).toThrow(/no longer stored/)
})

test('a reconnected window sends no step of a run that another window has claimed', async () => {
  const [{ url }, agent] = await Promise.all([startServedHost(), startPeer()])
  const [first, second] = [await openHostClient(url), await openHostClient(url)]
  const transport = first.createTrace('run', 'test')
  await first.claimRun(transport.trace.header.id)
  first.setOffline(true)
  first.getSocket().terminate()
  await expect.poll(() => second.claimRun(transport.trace.header.id)).toBe(true)
  transport.open(createHttpRequest(`${agent.origin}/step`, { step: 's1' }))
  first.setOffline(false)
  await sendAndWait(transport, createHttpRequest(`${agent.origin}/own`))
  expect(agent.requests.map((request) => request.url)).toEqual(['/own'])
})

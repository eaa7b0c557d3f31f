import { expect, test } from 'vitest'
import {
  createHttpRequest,
  createSendBody,
  postJson,
  sendAndWait,
  startHost,
  startPeer,
} from '../../../tests/support/host'
import { followLog, startTap } from '../../../tests/support/tap'
import { readTraceFile } from '../traces/read-trace-file'

const openStream = (_, response) =>
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: 1\n\n')
const listTraces = async (host) => (await host.call('traces.list')).traces

async function readRequestPaths(host, traceId) {
  host.traces.flush()
  const { records } = await readTraceFile(host.traces.getPath(traceId))
  return records.filter(({ type }) => type === 'request').map(({ url }) => new URL(url).pathname)
}

test('deleting a running tap’s trace gives the tap a new one at once, and the deleted one does not return', async () => {
  const { host, agent, tap } = await startTap(openStream)
  await fetch(`${tap.url}/before`)
  host.traces.flush()
  await host.call('traces.remove', { id: tap.traceId })
  const [{ traceId }] = host.state.current.taps
  expect(traceId).not.toBe(tap.traceId)
  agent.server.closeAllConnections()
  await fetch(`${tap.url}/after`)
  expect(await readRequestPaths(host, traceId)).toEqual(['/after'])
  expect((await listTraces(host)).map(({ id }) => id)).toEqual([traceId])
})

test('a tap continues in a new trace after another process has deleted its trace', async () => {
  const { host, tap, trace } = await startTap()
  await fetch(`${tap.url}/before`)
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  await (await startHost({ dataDir: host.dataDir })).call('traces.remove', { id: tap.traceId })
  await fetch(`${tap.url}/after`)
  expect(await readRequestPaths(host, host.state.current.taps[0].traceId)).toEqual(['/after'])
  expect([(await listTraces(host)).length, host.getNotices()]).toEqual([1, []])
})

test('an exchange that is open when its tap stops names the tap as the cause', async () => {
  const { host, tap, trace } = await startTap(openStream)
  const response = await fetch(tap.url)
  await host.call('taps.stop', { id: tap.id })
  await expect(response.text()).rejects.toThrow()
  await trace.waitUntil(() => trace.exchanges[0]?.end)
  expect(trace.exchanges[0].end.failure).toMatchObject({
    cause: 'cut',
    text: { en: expect.stringContaining('tap was stopped') },
  })
})

test('running taps share one trace and each other’s addresses, and a later tap starts a new trace', async () => {
  const other = await startPeer()
  const { host, agent, tap } = await startTap((_, response) => response.end(JSON.stringify({ url: other.origin })))
  await fetch(`${tap.url}/first`)
  const otherTap = await host.call('taps.start', { url: other.origin })
  await fetch(`${otherTap.url}/second`)
  expect(await (await fetch(`${tap.url}/agent.json`)).json()).toEqual({ url: otherTap.url })
  expect(await readRequestPaths(host, tap.traceId)).toEqual(['/first', '/second', '/agent.json'])
  expect(await listTraces(host)).toMatchObject([{ title: `127.0.0.1:${agent.port}, 127.0.0.1:${other.port}` }])
  for (const { id } of [tap, otherTap]) await host.call('taps.stop', { id })
  expect((await host.call('taps.start', { url: other.origin })).traceId).not.toBe(tap.traceId)
})

test('a tap takes the requested port, reports one that is in use, and rejects its agent’s', async () => {
  const { host, agent, tap } = await startTap()
  const port = Number(new URL(tap.url).port)
  expect((await host.call('taps.start', { url: agent.origin, port })).url).not.toBe(tap.url)
  expect(host.getNotices()).toEqual([expect.stringContaining(`Port ${port} is not available`)])
  await host.call('taps.stop', { id: tap.id })
  expect((await host.call('taps.start', { url: agent.origin, port })).url).toBe(tap.url)
  await expect(host.call('taps.start', { url: agent.origin, port: agent.port })).rejects.toThrow('own port')
  await expect(host.call('taps.start', { url: agent.origin, port: 70_000 })).rejects.toThrow('65535')
})

test.each([
  ['unchanged', (traceparent) => traceparent],
  ['with its own span id', (traceparent) => traceparent.replace(/-\w{16}-/, `-${'c'.repeat(16)}-`)],
])('a conversation joins a tapped call whose caller forwards traceparent %s', async (_, forwardTraceparent) => {
  const { host, agent, tap, trace: tapTrace } = await startTap()
  const desk = await startPeer(async ({ headers }, response) => {
    await postJson(tap.url, createSendBody('caused'), { traceparent: forwardTraceparent(headers.traceparent) })
    await postJson(tap.url, createSendBody('unrelated'))
    response.end('{}')
  })
  const deskTap = await host.call('taps.start', { url: desk.origin })
  const transport = host.createTrace('conversation', 'Desk')
  const exchange = await sendAndWait(transport, createHttpRequest(deskTap.url))
  expect(transport.trace.exchanges).toHaveLength(2)
  expect(exchange.children).toMatchObject([
    { request: { url: `${agent.origin}/`, body: expect.stringContaining('caused') }, response: { status: 200 } },
  ])
  await tapTrace.waitUntil(() => tapTrace.exchanges[0].end)
  expect(tapTrace.exchanges).toHaveLength(3)
})

test('a conversation through a tap keeps a hosted agent’s own calls', async () => {
  const host = await startHost()
  const tap = await host.call('taps.start', { url: (await host.locate('after-sales')).url })
  const tapTrace = followLog(host.traces.find(tap.traceId))
  const transport = host.createTrace('conversation', 'After-sales')
  const card = await (await fetch(`${tap.url}/.well-known/agent-card.json`)).json()
  const request = { protocol: 'a2a', method: 'POST', body: createSendBody('My earphones are broken, order A1001') }
  const exchange = await sendAndWait(transport, createHttpRequest(card.url, request))
  expect(exchange.children.map(({ request: { protocol } }) => protocol)).toContain('mcp')
  expect(tapTrace.exchanges.map(({ label }) => label)).toContain('message/send')
  expect(host.state.current.incoming).toBeUndefined()
})

test('a host lists the trace that a command records on its data directory, until it is deleted', async () => {
  const windowHost = await startHost()
  const commandHost = await startHost({ dataDir: windowHost.dataDir })
  const { getLog, header } = commandHost.createLiveTrace('tap', 'python main.py')
  const tap = await commandHost.taps.start((await startPeer()).origin, { getLog })
  const readEntries = () => windowHost.reloadStorage().then(() => windowHost.state.current.commandTraces)
  expect(await readEntries()).toEqual([])
  await fetch(tap.url)
  await expect.poll(readEntries).toMatchObject([{ traceId: header.id, title: 'python main.py' }])
  await windowHost.call('traces.remove', { id: header.id })
  expect(await readEntries()).toEqual([])
})

import { describe, expect, test, vi } from 'vitest'
import { createSendBody, postJson, startHost } from '../../../../tests/support/host'
import { followLog } from '../../../../tests/support/tap'
import { getCodec } from '../../../core/protocol/codecs/registry'
import { LESSON_TOKEN } from '../../../core/protocol/faults'
import { textPart } from '../../../core/protocol/model'

const requestedDelays = vi.hoisted(() => [])
vi.mock('node:timers/promises', async (importOriginal) => {
  const timers = await importOriginal()
  function setTimeout(delay, ...rest) {
    requestedDelays.push(delay)
    return timers.setTimeout(Math.min(delay, 10), ...rest)
  }
  return { ...timers, setTimeout }
})

async function startFaultyTap(faults) {
  const host = await startHost()
  const { url: agentUrl } = await host.locate('hello')
  const tap = await host.call('taps.start', { url: agentUrl })
  await host.call('taps.setFaults', { id: tap.id, faults })
  const cardUrl = `${tap.url}/.well-known/agent-card.json`
  return { host, agentUrl, tap, cardUrl, trace: followLog(host.traces.find(tap.traceId)) }
}

describe.each([
  ['1.0', 'JSONRPC', '/a2a/jsonrpc'],
  ['0.3', 'JSONRPC', '/a2a/jsonrpc'],
  ['1.0', 'HTTP+JSON', '/a2a/rest'],
])('with A2A %s over %s', (version, binding, path) => {
  /** Returns the response, and a getter for the events that the tap has recorded. */
  async function sendThroughTap(faults, operation) {
    const { tap, trace } = await startFaultyTap(faults)
    const message = { messageId: 'm', role: 'user', parts: [textPart('hi')] }
    const { url, ...init } = getCodec({ version, binding }).encodeRequest(
      { operation, message },
      { endpoint: tap.url + path },
    )
    const getEvents = () => trace.exchanges[0]?.chunks.map((seq) => trace.getEventAt(seq)) ?? []
    async function readEvents() {
      await trace.waitUntil(() => trace.exchanges[0]?.end)
      return getEvents()
    }
    return { pendingResponse: fetch(url, init), trace, getEvents, readEvents }
  }
  const getState = (event) => (event?.task ?? event)?.status?.state

  test.each([
    ['fail', 'send', 'failed'],
    ['fail', 'stream', 'failed'],
    ['reject', 'stream', 'rejected'],
  ])('%s ends a %s as %s, in a valid response', async (fault, operation, state) => {
    const { pendingResponse, trace, readEvents } = await sendThroughTap([fault], operation)
    expect(await (await pendingResponse).text()).toContain('fault is switched on')
    expect(getState((await readEvents()).at(-1))).toBe(state)
    expect(trace.findings.map(({ rule }) => rule)).toEqual(['fault-injected', `task-${state}`])
  })

  test.each(['send', 'stream'])('no-artifact completes a %s without its artifact', async (operation) => {
    const { pendingResponse, readEvents } = await sendThroughTap(['no-artifact'], operation)
    expect(await (await pendingResponse).text()).not.toContain('artifactId')
    expect(getState((await readEvents()).at(-1))).toBe('completed')
  })

  test('cut-stream closes a stream after two events, and a blocking send before its response', async () => {
    const stream = await sendThroughTap(['cut-stream'], 'stream')
    await expect((await stream.pendingResponse).text()).rejects.toThrow()
    expect(await stream.readEvents()).toHaveLength(2)
    await expect((await sendThroughTap(['cut-stream'], 'send')).pendingResponse).rejects.toThrow()
  })

  test('never-complete keeps a stream open and working until the client leaves', async () => {
    const { pendingResponse, trace, getEvents } = await sendThroughTap(['never-complete'], 'stream')
    const response = await pendingResponse
    await trace.waitUntil(() => getEvents().at(-2)?.kind === 'artifact-update' && getState(getEvents().at(-1)))
    expect(getState(getEvents().at(-1))).toBe('working')
    await response.body.cancel()
    await trace.waitUntil(() => trace.exchanges[0].end)
    expect(trace.exchanges[0].end.failure.cause).toBe('aborted')
  })

  test('refuse-stream answers a stream with the unsupported-operation error', async () => {
    const { readEvents } = await sendThroughTap(['refuse-stream'], 'stream')
    expect(await readEvents()).toMatchObject([{ kind: 'error', error: { code: -32004 } }])
  })
})

test('slow delays the response and each event, and changes nothing else', async () => {
  const { tap } = await startFaultyTap(['slow'])
  requestedDelays.length = 0
  const body = await (await postJson(`${tap.url}/a2a/jsonrpc`, createSendBody('hi', 'message/stream'))).text()
  expect(body).toContain('hello from a2a: hi')
  expect(requestedDelays.filter((delay) => delay >= 100)).toEqual([3000, ...body.match(/^data:/gm).map(() => 100)])
})

test('demand-token spares the card and a call with the token', async () => {
  const { tap, cardUrl } = await startFaultyTap(['demand-token'])
  const send = (headers) => postJson(`${tap.url}/a2a/jsonrpc`, createSendBody('hi'), headers)
  const responses = [await fetch(cardUrl), await send({}), await send({ Authorization: `Bearer ${LESSON_TOKEN}` })]
  expect(responses.map(({ status }) => status)).toEqual([200, 401, 200])
})

test('the card faults apply to the tap’s clients only, and end when they are switched off', async () => {
  const { host, agentUrl, tap, cardUrl } = await startFaultyTap(['card-404'])
  expect((await fetch(cardUrl)).status).toBe(404)
  expect((await fetch(cardUrl.replace(tap.url, agentUrl))).status).toBe(200)
  await host.call('taps.setFaults', { id: tap.id, faults: ['wrong-address', 'refuse-stream'] })
  const url = `http://0.0.0.0:${new URL(tap.url).port}/a2a/jsonrpc`
  expect(await (await fetch(cardUrl)).json()).toMatchObject({ url, capabilities: { streaming: true } })
  await host.call('taps.setFaults', { id: tap.id, faults: [] })
  expect((await (await fetch(cardUrl)).json()).url).toBe(`${tap.url}/a2a/jsonrpc`)
})

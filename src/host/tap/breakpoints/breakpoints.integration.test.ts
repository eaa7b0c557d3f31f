import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { createSendBody } from '../../../../tests/support/host'
import { startTap } from '../../../../tests/support/tap'

const BEARER_TOKEN = 'caller-token-0123456789abcdef'
const PUSH_TOKEN = 'push-"token"-fedcba9876543210'

/** Starts a tap with a breakpoint, whose agent replies with the body and the credential that it received. */
async function startTapWithBreakpoint() {
  const received = []
  const context = await startTap((request, response) => {
    const { body } = request
    received.push({ body, authorization: request.headers.authorization })
    response.setHeader('content-type', 'application/json').end(body || '{}')
  })
  const { host, tap } = context
  await host.call('taps.setBreakpoint', { id: tap.id, hasBreakpoint: true })
  const getHeldIds = () => host.state.current.taps[0]?.heldIds ?? []
  async function sendAndHold(body = createSendBody('original'), { headers = {}, signal = undefined } = {}) {
    const heldCount = getHeldIds().length
    const allHeaders = { 'content-type': 'application/json', authorization: `Bearer ${BEARER_TOKEN}`, ...headers }
    const reply = fetch(tap.url, { method: 'POST', headers: allHeaders, body, signal }).catch((error) => error)
    await expect.poll(getHeldIds).toHaveLength(heldCount + 1)
    return { id: getHeldIds().at(-1), reply }
  }
  return { ...context, received, getHeldIds, sendAndHold }
}

test('an edited request keeps the caller’s credentials, which reach neither the window nor the trace', async () => {
  const { host, trace, received, sendAndHold } = await startTapWithBreakpoint()
  const json = JSON.parse(createSendBody('original'))
  const url = 'http://127.0.0.1:9/hook?token=a%2Bb%2Fsecret0123456789'
  json.params.configuration = { pushNotificationConfig: { url, token: PUSH_TOKEN } }
  const body = JSON.stringify(json)
  const { id, reply } = await sendAndHold(gzipSync(body), { headers: { 'content-encoding': 'gzip' } })
  const fields = await host.call('taps.readHeldRequest', { id })
  expect(received).toEqual([])

  const [headerPlaceholder] = fields.headerText.match(/MASKED_\w+/)
  const invalidEdit = { id, action: 'forward', body: fields.body.replace('original', headerPlaceholder) }
  await expect(host.call('taps.decideHeldRequest', invalidEdit)).rejects.toThrow('is not a masked value')
  await host.call('taps.decideHeldRequest', { id, action: 'forward', body: fields.body.replace('original', '已修改') })
  const expectedBody = body.replace('original', '已修改')
  expect(await (await reply).text()).toBe(expectedBody)
  expect(received).toEqual([{ body: expectedBody, authorization: `Bearer ${BEARER_TOKEN}` }])

  await trace.waitUntil(() => trace.exchanges[1]?.end)
  expect(trace.exchanges.map(({ call }) => call.message.parts[0].text)).toEqual(['original', '已修改'])
  expect(trace.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['request-held', 'request-edited']))
  expect(JSON.stringify([fields, trace.records, host.state.current])).not.toMatch(
    /0123456789abcdef|fedcba98|secret0123/,
  )
})

test('a rejected request never reaches the agent, and a second decision fails', async () => {
  const { host, tap, received, sendAndHold } = await startTapWithBreakpoint()
  const { id, reply } = await sendAndHold()
  await host.call('taps.decideHeldRequest', { id, action: 'reject' })
  expect((await reply).status).toBe(422)
  await expect(host.call('taps.decideHeldRequest', { id, action: 'forward' })).rejects.toThrow('no longer held')
  expect(received).toEqual([])
  expect((await fetch(`${tap.url}/.well-known/agent-card.json`)).status).toBe(200)
})

test('a hold ends when its caller disconnects, and removing the breakpoint forwards the others unchanged', async () => {
  const { host, tap, trace, received, getHeldIds, sendAndHold } = await startTapWithBreakpoint()
  const controller = new AbortController()
  await sendAndHold(createSendBody('abandoned'), controller)
  const body = `${createSendBody('kept')}\n`
  const { id, reply } = await sendAndHold(body)
  controller.abort()
  await expect.poll(getHeldIds).toEqual([id])
  await host.call('taps.setBreakpoint', { id: tap.id, hasBreakpoint: false })
  expect((await reply).status).toBe(200)
  expect(received.map((request) => request.body)).toEqual([body])
  await trace.waitUntil(() => trace.exchanges[1]?.end)
  expect(trace.exchanges.map(({ end }) => end.failure?.cause)).toEqual(['aborted', undefined])
})

test('stopping the tap ends a held request with 502, without forwarding it', async () => {
  const { host, tap, received, sendAndHold } = await startTapWithBreakpoint()
  const { reply } = await sendAndHold()
  await host.call('taps.stop', { id: tap.id })
  expect((await reply).status).toBe(502)
  expect(received).toEqual([])
})

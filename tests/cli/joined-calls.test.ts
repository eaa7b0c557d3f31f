import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startBaton } from '../support/cli'
import { createHttpRequest, createSendBody, postJson, sendAndWait, startHost, startPeer } from '../support/host'

const createSendRequest = (url) =>
  createHttpRequest(url, { protocol: 'a2a', method: 'POST', body: createSendBody('go') })

/** An outside client needs its own process, because this one listens on Desk's port. */
const createClientScript = (url) => `fetch('${url}', { method: 'POST', body: '${createSendBody('outside')}' })`

/** Starts a window's host, and `baton tap` for Desk and Extractor on the same data directory. */
async function startSystem(handleDeskRequest, handleExtractorRequest = undefined) {
  const windowHost = await startHost()
  const [desk, extractor] = await Promise.all(
    [handleDeskRequest, handleExtractorRequest].map((handler) => startPeer(handler)),
  )
  const { taps, stop } = await startBaton(['tap', desk.origin, extractor.origin], {
    BATON_DATA_DIR: windowHost.dataDir,
  })
  await fetch(`${taps[1].url}/earlier`)
  await expect.poll(() => windowHost.reloadStorage().then(() => windowHost.state.current.commandTraces)).toHaveLength(1)
  windowHost.commandCallJoiner.start()
  return { windowHost, extractor, deskUrl: taps[0].url, extractorUrl: taps[1].url, stop }
}

test.each([
  ['unchanged', (traceparent) => traceparent],
  ['with its own span id', (traceparent) => traceparent.replace(/-\w{16}-/, `-${'c'.repeat(16)}-`)],
])('a conversation joins a call that a command records, if traceparent is forwarded %s', async (_, forward) => {
  const { windowHost, extractor, deskUrl, extractorUrl } = await startSystem(async ({ headers }, response) => {
    await postJson(extractorUrl, createSendBody('caused'), { traceparent: forward(headers.traceparent) })
    response.end('{}')
  })
  const transport = windowHost.createTrace('conversation', 'Desk')
  const exchange = await sendAndWait(transport, createSendRequest(deskUrl))
  expect(transport.trace.exchanges).toHaveLength(2)
  expect(exchange.children).toMatchObject([
    { request: { url: `${extractor.origin}/`, body: expect.stringContaining('caused') }, response: { status: 200 } },
  ])
})

// Baton cannot look up the process of a connection on Windows.
test.skipIf(process.platform === 'win32')(
  'a call without traceparent joins a conversation only if its sender has no other open call',
  async () => {
    const responses = []
    const { windowHost, deskUrl, extractorUrl } = await startSystem((_, response) => responses.push(response))
    const transport = windowHost.createTrace('conversation', 'Desk')
    const send = sendAndWait(transport, createSendRequest(deskUrl))
    await expect.poll(() => responses.length).toBe(1)
    await postJson(extractorUrl, createSendBody('caused'))
    const outsideSend = promisify(execFile)(process.execPath, ['-e', createClientScript(deskUrl)])
    await expect.poll(() => responses.length, { timeout: 20_000 }).toBe(2)
    await postJson(extractorUrl, createSendBody('ambiguous'))
    for (const response of responses) response.end('{}')
    await outsideSend
    expect((await send).children).toMatchObject([
      { request: { body: expect.stringContaining('caused') }, isParentInferred: true },
    ])
  },
)

test('joined calls that outlast the request end with their response, or when the command is killed', async () => {
  const responses = new Map()
  const { windowHost, deskUrl, extractorUrl, stop } = await startSystem(
    async ({ headers: { traceparent } }, response) => {
      for (const [index, path] of ['/answered', '/unanswered'].entries()) {
        postJson(extractorUrl + path, createSendBody('caused'), { traceparent }).catch(() => {})
        await expect.poll(() => responses.size).toBe(index + 1)
      }
      response.end('{}')
    },
    ({ url }, response) => (url === '/earlier' ? response.end() : responses.set(url, response)),
  )
  const transport = windowHost.createTrace('conversation', 'Desk')
  const [answered, unanswered] = (await sendAndWait(transport, createSendRequest(deskUrl))).children
  responses.get('/answered').end('{"late":true}')
  await transport.trace.waitUntil(() => answered.end)
  expect(transport.trace.getResponseBody(answered)).toBe('{"late":true}')
  await stop('SIGKILL')
  await transport.trace.waitUntil(() => unanswered.end)
  expect(unanswered.end.failure.cause).toBe('cut')
})

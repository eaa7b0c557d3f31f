import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { expect, onTestFinished, test } from 'vitest'
import { startTap } from '../../../../tests/support/tap'

test('a response that arrives just before the host closes reaches its caller and the trace', async () => {
  const { host, tap, trace } = await startTap((_request, response) => response.end('Rain'))
  const { promise: recordTypesAtClose, resolve } = Promise.withResolvers()
  async function closeHost() {
    await host.close()
    resolve(trace.records.map(({ type }) => type))
  }
  // Like a signal, this runs after the tap has read the response, in the same iteration of the event loop.
  const closeAfterResponse = ({ response }) => response.on('end', () => queueMicrotask(closeHost))
  subscribe('http.client.response.finish', closeAfterResponse)
  onTestFinished(() => void unsubscribe('http.client.response.finish', closeAfterResponse))

  const body = fetch(tap.url, { method: 'PUT' }).then((response) => response.text(), String)
  expect([await recordTypesAtClose, await body]).toEqual([['request', 'response', 'chunk', 'end'], 'Rain'])
  expect(trace.exchanges[0].end.failure).toBeUndefined()
})

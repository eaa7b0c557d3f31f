import { beforeAll, describe, expect, test } from 'vitest'
import { extractRecording } from '../../src/host/mock/recording/recording'
import { sendText, serveRecording } from '../support/mock'
import { connectToAgent } from '../support/stub-agent'
import { runClient, startServer } from './peer'
import { getState, getText, unwrapEvent } from './sdk-client'
import { edgeCaseText } from './sdk-server'

async function recordServer(sdk) {
  const server = await startServer(sdk)
  try {
    const client = await connectToAgent(server.url)
    await sendText(client, edgeCaseText)
    await sendText(client, 'blue', { previous: await sendText(client, 'ask') })
    return extractRecording(client.trace, 'agent')
  } finally {
    await server.stop()
  }
}

/** An SDK's client against the mock of that SDK's server, which has been stopped. */
export function testMock(sdk) {
  // A client with a fixed path prefix needs a proxy that also rewrites the card.
  const bindings = sdk.prefix ? [] : sdk.clientBindings.filter((binding) => binding !== 'GRPC')
  if (bindings.length === 0) return
  describe('its client accepts a mock', () => {
    let recording
    beforeAll(async () => {
      recording = await recordServer(sdk)
    })

    test.each(bindings)('it streams, sends, answers and cancels over %s', async (binding) => {
      const { origin: url } = await serveRecording(recording)
      const callMock = async (action, text, taskId = undefined) =>
        (await runClient(sdk, { url, binding, action, text, taskId })).map(unwrapEvent)

      const events = await callMock('stream', edgeCaseText)
      const chunks = events.flatMap(({ artifact }) => artifact ?? [])
      expect([getState(events.at(-1)), getText(chunks)]).toEqual(['completed', `echo: ${edgeCaseText}`])
      const [asked] = await callMock('send', 'ask')
      expect([getState(asked), getText([asked.status.message])]).toEqual(['input-required', 'Which one?'])
      const [done] = await callMock('send', 'blue', asked.id)
      expect([done.id, getState(done), getText(done.artifacts)]).toEqual([asked.id, 'completed', 'echo: blue'])
      const [waiting] = await callMock('stream', 'ask')
      expect(getState((await callMock('cancel', '', waiting.id))[0])).toBe('canceled')
    })
  })
}

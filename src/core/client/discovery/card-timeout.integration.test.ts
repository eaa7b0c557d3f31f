import { expect, onTestFinished, test, vi } from 'vitest'
import { startJsonServer } from '../../../../tests/support/json-server'
import { connectToAgent } from '../../../../tests/support/stub-agent'

test('a card request with no response times out after 15 s, and no other path is tried', async () => {
  const received = Promise.withResolvers()
  const server = await startJsonServer(received.resolve)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const problem = connectToAgent(server.url).catch((error) => error)
  await received.promise
  vi.advanceTimersByTime(15_000)
  vi.useRealTimers()
  expect((await problem).message).toContain('did not finish its response within 15 s')
  expect(server.requests).toHaveLength(1)
  await server.requests[0].closed
})

test('a card whose body never ends times out after the agent’s own idle timeout', async () => {
  const server = await startJsonServer((_request, response) => response.write('{"name":'))
  await expect(connectToAgent(server.url, { idleSeconds: 0.3 })).rejects.toThrow('within 0.3 s')
})

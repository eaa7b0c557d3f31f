// An answer with one Message per token must take memory in proportion to its length.
import { expect, test } from 'vitest'
import { runBaton, startBaton } from '../support/cli'
import { startStubAgent, wireEvents } from '../support/stub-agent'

test('16,000 Messages pass through a tap and are printed as one answer, each within a small heap', async () => {
  // A copy of the text so far for each Message would take over a gigabyte.
  const env = { NODE_OPTIONS: '--max-old-space-size=128' }
  const tokens = Array.from({ length: 16_000 }, (_, index) => ` 词${index}`)
  const agent = await startStubAgent({ 'message/stream': (reply) => reply.events(tokens.map(wireEvents.message)) })
  const tap = await startBaton(['tap', agent.origin], env)

  const { exit, stdout } = await runBaton(['send', tap.url, 'Count'], env)
  expect(exit).toBe(0)
  expect(stdout).toBe(`${tokens.join('')}\n`)
  expect(await tap.stop()).toEqual([0, null])
})

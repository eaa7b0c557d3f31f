import { once } from 'node:events'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { runBaton, spawnBaton } from '../support/cli'
import { startJsonServer } from '../support/json-server'

test.each([['card'], ['check'], ['send', 'Hello']])(
  'SIGINT ends the wait of `baton %s` for a card, with one JSON value',
  async (command, ...args) => {
    const received = Promise.withResolvers()
    const server = await startJsonServer(received.resolve)
    const child = spawnBaton([command, server.url, ...args, '--json'])
    await received.promise
    child.kill('SIGINT')
    const [output, [exitStatus]] = await Promise.all([json(child.stdout), once(child, 'exit')])
    expect([exitStatus, output.error.message]).toEqual([1, 'The command was interrupted.'])
  },
)

test('--idle-timeout limits the wait for a card', async () => {
  const server = await startJsonServer(() => {})
  expect(await runBaton(['card', server.url, '--idle-timeout', '1'])).toMatchObject({
    exit: 1,
    stderr: expect.stringMatching(/(?:within|for) 1 s/),
  })
})

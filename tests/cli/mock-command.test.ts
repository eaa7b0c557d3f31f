import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, startBaton } from '../support/cli'
import { createCard } from '../support/stub-agent'

test('baton mock serves one agent of a recorded run, by its history id or from a file', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const tracePath = join(env.BATON_DATA_DIR, 'run.json')
  const run = await runBaton(
    ['run', 'research-and-write', '--input', '智能体协议', '--trace', tracePath, '--json'],
    env,
  )
  expect(run.exit).toBe(0)
  const ambiguous = await runBaton(['mock', tracePath])
  expect([ambiguous.exit, ambiguous.stderr]).toEqual([2, expect.stringContaining('one of: researcher, writer.')])

  const [{ id }] = (await runBaton(['history', '--json'], env)).json.traces
  const mock = await startBaton(['mock', id, '--agent', 'Researcher'], env)
  expect(mock.messageCount).toBe(1)
  const expected = await runBaton(['send', 'researcher', '智能体协议', '--json'])
  const replayed = await runBaton(['send', mock.url, '智能体协议', '--json'])
  expect([replayed.exit, replayed.json.text]).toEqual([0, expected.json.text])
  const mismatch = await runBaton(['send', mock.url, '智能体'])
  expect([mismatch.exit, mismatch.stderr]).toEqual([1, expect.stringContaining('nearest recording is “智能体协议”')])
})

test('baton mock serves a card file with a fault, and refuses a file of another kind', async () => {
  const path = join(createTempDirectory(), 'card.json')
  writeFileSync(path, JSON.stringify(createCard('http://127.0.0.1:1/')))
  const { url } = await startBaton(['mock', path, '--fault', 'reject'])
  expect((await runBaton(['send', url, 'hello', '--json'])).json.state).toBe('rejected')

  writeFileSync(path, '{"a": 1}')
  const { exit, stderr } = await runBaton(['mock', path])
  expect([exit, stderr]).toEqual([2, expect.stringContaining('is not an Agent Card')])
})

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, startBaton } from '../support/cli'

async function recordTrace(...args) {
  const path = join(createTempDirectory(), 'run.baton')
  await runBaton([...args, '--trace', path])
  return path
}

test.each([[['send', 'customer-service', '订单A1001，耳机有一边没声音']], [['run', 'two-angles', '--input', 'tasks']]])(
  'two runs of %j on different ports are the same',
  async (args) => {
    const paths = await Promise.all([recordTrace(...args), recordTrace(...args)])
    expect(await runBaton(['diff', ...paths])).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/\d ms → \d+ ms[^]*The traces are the same/),
    })
  },
)

test('a run against an agent’s mock is the same as the recorded run', async () => {
  const recordedPath = await recordTrace('send', 'writer', '智能体协议')
  const mock = await startBaton(['mock', recordedPath])
  const replayedPath = await recordTrace('send', mock.url, '智能体协议')
  const { json } = await runBaton(['diff', recordedPath, replayedPath, '--json'])
  expect(json).toMatchObject({ same: true, changes: [] })
  expect(json.turns.at(-1)).toMatchObject({ left: { state: 'completed' }, right: { state: 'completed' } })
})

test('a changed word gives status 1, and is marked in the request and in the answer', async () => {
  const paths = await Promise.all([
    recordTrace('send', 'hello', '明天北京下雨'),
    recordTrace('send', 'hello', '明天上海下雨'),
  ])
  const { exit, stdout } = await runBaton(['diff', ...paths])
  expect(exit).toBe(1)
  expect(stdout).toContain(
    '  request text\n    明天[-北京-]{+上海+}下雨\n  text\n    hello from a2a: 明天[-北京-]{+上海+}下雨',
  )
  expect((await runBaton(['diff', ...paths, '--json'])).json).toMatchObject({
    same: false,
    changes: [{ kind: 'request', path: 'text', left: { value: '明天北京下雨' } }, { kind: 'text' }],
  })
})

test('a trace that does not exist gives status 2', async () => {
  expect(await runBaton(['diff', 'abc123', 'abc124'])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('abc123 is neither a file nor the id'),
  })
})

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { CLI_PATH, createTempDirectory, occupyPort, serveBaton } from '../support/cli'
import { sendAndWait, createHttpRequest, startPeer } from '../support/host'
import { openHostClient } from '../support/host-client'

const getNotices = (hostClient) => hostClient.useHostStore.getState().notices.map(({ text }) => text.en)
const createFlow = (description) => ({ version: 1, name: 'Mine', description, nodes: [], edges: [] })

const startEndlessStream = () =>
  startPeer((_, response) => {
    let count = 0
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    const timer = setInterval(() => response.write(`data: ${count++}\n\n`), 1)
    response.on('close', () => clearInterval(timer))
  })

test('SIGKILL during a stream loses no record that the window received, and reopening ends the exchange', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const [first, agent] = await Promise.all([serveBaton(env), startEndlessStream()])
  const { trace, open } = (await openHostClient(first.url)).createTrace('run', 'Killed')
  const id = open(createHttpRequest(agent.origin))
  await trace.waitUntil(() => trace.records.length > 200)
  await first.stop('SIGKILL')
  const reopened = (await (await openHostClient((await serveBaton(env)).url)).acquireTrace(trace.header.id)).trace
  expect(reopened.records.slice(0, trace.records.length)).toEqual(trace.records)
  await reopened.waitUntil(() => reopened.getExchange(id).end)
  expect(reopened.getExchange(id).end.failure.text.en).toMatch(/Baton stopped/)
})

test('SIGKILL during a save leaves a complete flow file', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const first = await serveBaton(env)
  const { callHost } = await openHostClient(first.url)
  const saveFlow = (letter) => callHost('flows.save', { id: 'mine', flow: createFlow(letter.repeat(2_000_000)) })
  await saveFlow('a')
  for (const letter of 'bcdefghijk') void saveFlow(letter)
  const hasTemporaryFile = () => readdirSync(join(env.BATON_DATA_DIR, 'flows')).some((name) => name.endsWith('.tmp'))
  for (let attempt = 0; attempt < 20_000 && !hasTemporaryFile(); attempt++) await new Promise(setImmediate)
  await first.stop('SIGKILL')
  const hostClient = await openHostClient((await serveBaton(env)).url)
  const { description } = hostClient.useHostStore.getState().flows.find(({ id }) => id === 'mine').flow
  expect(description === description[0].repeat(2_000_000)).toBe(true)
  expect(getNotices(hostClient).join()).not.toMatch(/damaged/)
  await expect(hostClient.callHost('flows.save', { id: 'mine', flow: createFlow('after') })).resolves.toEqual({
    id: 'mine',
  })
})

test('two processes that change settings concurrently keep every change', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const [first, second] = await Promise.all([serveBaton(env), serveBaton(env)])
  const hostClients = [await openHostClient(first.url), await openHostClient(second.url)]
  const keys = Array.from({ length: 200 }, (_, index) => `key ${index}`)
  await Promise.all(
    keys.map((key, index) => hostClients[index % 2].callHost('settings.saveWindowSetting', { key, value: index })),
  )
  const { window } = JSON.parse(readFileSync(join(env.BATON_DATA_DIR, 'settings.json'), 'utf8'))
  expect(Object.keys(window).sort()).toEqual(keys.sort())
})

test('a second process on the data directory follows a live run, and can claim it only after the first exits', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const [first, second, agent] = await Promise.all([serveBaton(env), serveBaton(env), startEndlessStream()])
  const { trace, open } = (await openHostClient(first.url)).createTrace('run', 'Shared')
  const id = open(createHttpRequest(agent.origin))
  await trace.waitUntil(() => trace.records.length > 5)
  const hostClient = await openHostClient(second.url)
  const followedTrace = (await hostClient.acquireTrace(trace.header.id)).trace
  const { length } = followedTrace.records
  await followedTrace.waitUntil(() => followedTrace.records.length > length + 5)
  expect([followedTrace.getExchange(id).end, await hostClient.claimRun(trace.header.id)]).toEqual([undefined, false])
  await first.stop()
  expect(await hostClient.claimRun(trace.header.id)).toBe(true)
})

test('with every default port in use, the agents listen on free ports and their cards have those ports', async () => {
  const ports = [3001, 3002, 8080, 8081, 9933]
  for (const port of ports) await occupyPort(port)
  const { agents } = await serveBaton()
  expect(Object.keys(agents)).toHaveLength(ports.length)
  for (const origin of Object.values(agents))
    expect((await (await fetch(`${origin}/.well-known/agent-card.json`)).json()).url).toContain(origin)
})

test('with an unwritable data directory, requests still succeed and a notice is shown', async () => {
  const file = join(createTempDirectory(), 'file')
  writeFileSync(file, '')
  const [{ url }, agent] = await Promise.all([serveBaton({ BATON_DATA_DIR: join(file, 'data') }), startPeer()])
  const hostClient = await openHostClient(url)
  expect(
    (await sendAndWait(hostClient.createTrace('run', 'test'), createHttpRequest(agent.origin))).response.status,
  ).toBe(200)
  await expect(hostClient.callHost('flows.save', { flow: createFlow('') })).rejects.toThrow(/Could not write/)
  expect(getNotices(hostClient).join()).toMatch(/Runs continue/)
})

test.skipIf(process.platform === 'win32')(
  'on a full disk the saved flow is preserved, and the window receives the whole stream',
  async () => {
    const env = { BATON_DATA_DIR: createTempDirectory() }
    // A file size limit makes a write fail partway through, as a full disk does.
    const limitedProcess = spawn(
      'sh',
      ['-c', 'ulimit -f 100; exec "$0" "$1" serve --json', process.execPath, CLI_PATH],
      {
        env: { ...process.env, ...env },
      },
    )
    const exited = once(limitedProcess, 'exit')
    onTestFinished(() => {
      limitedProcess.kill()
      return exited
    })
    const [readyLine] = await once(createInterface(limitedProcess.stdout), 'line')
    const hostClient = await openHostClient(JSON.parse(readyLine).url)
    await hostClient.callHost('flows.save', { id: 'mine', flow: createFlow('small') })
    await expect(
      hostClient.callHost('flows.save', { id: 'mine', flow: createFlow('x'.repeat(300_000)) }),
    ).rejects.toThrow(/Could not write/)
    const body = 'data: 字\n\n'.repeat(10_000)
    const agent = await startPeer((_, response) => response.end(body))
    const transport = hostClient.createTrace('run', 'test')
    expect(transport.trace.getResponseBody(await sendAndWait(transport, createHttpRequest(agent.origin)))).toBe(body)

    limitedProcess.kill()
    await exited
    const reopenedClient = await openHostClient((await serveBaton(env)).url)
    expect(reopenedClient.useHostStore.getState().flows.find(({ id }) => id === 'mine').flow.description).toBe('small')
    const { records } = (await reopenedClient.acquireTrace(transport.trace.header.id)).trace
    expect(records.slice(0, 100)).toEqual(transport.trace.records.slice(0, 100))
  },
)

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../../tests/support/cli'
import { copyVersion1DataDirectory } from '../../../tests/support/data-directory'
import { startHost } from '../../../tests/support/host'
import { findFlow } from './find-flow'

const createFlow = (name, agent = 'hello') => ({
  version: 1,
  name,
  nodes: [
    { id: 'a', type: 'agent', agent },
    { id: 'in', type: 'input' },
  ],
  edges: [],
})
const custom = { name: 'Poet', skill: 'verse', instructions: 'Rhyme.', streaming: true, delegates: [] }
const connectEcho = ({ call }) => call('agents.saveRemote', { url: 'http://127.0.0.1:1', name: 'Echo' })
const getPort = ({ state }, id) => Number(new URL(state.current.agents.find((agent) => agent.id === id).url).port)

function writeJsonFile(dataDir, name, json) {
  mkdirSync(dirname(join(dataDir, name)), { recursive: true })
  writeFileSync(join(dataDir, name), JSON.stringify(json))
}

test('the ids of a deleted agent, flow and published flow are not reused after a restart', async () => {
  const first = await startHost()
  const createAll = async (host) => {
    const { id: flowId } = await host.call('flows.save', { flow: createFlow('Greet') })
    return [flowId, (await host.call('agents.publish', { flowId })).id, (await connectEcho(host)).id]
  }
  expect(await createAll(first)).toEqual(['greet', 'greet', 'echo'])
  await first.call('flows.remove', { id: 'greet' })
  await first.call('agents.remove', { id: 'echo' })
  const second = await startHost({ dataDir: first.dataDir })
  expect(await createAll(second)).toEqual(['greet-2', 'greet-2', 'echo-2'])
  expect(findFlow('greet', second.flows).id).toBe('greet-2')
})

test('an id is not reused after its file was deleted by hand, nor that of a deleted hand-written flow', async () => {
  const dataDir = createTempDirectory()
  writeJsonFile(dataDir, 'flows/mine.json', createFlow('Mine'))
  const host = await startHost({ dataDir })
  await host.call('flows.remove', { id: 'mine' })
  await connectEcho(host)
  rmSync(join(dataDir, 'agents/echo.json'))
  expect(await host.call('flows.save', { flow: createFlow('Mine') })).toEqual({ id: 'mine-2' })
  expect(await connectEcho(await startHost({ dataDir }))).toEqual({ id: 'echo-2' })
})

test.each([
  ['flows/old.json', createFlow('Old', 'echo')],
  ['agents/poet.json', { version: 1, kind: 'custom', custom: { ...custom, delegates: ['hello', 'echo'] } }],
  ['agents/echo.json.damaged-1', {}],
  ['keys.encrypted.json', { version: 1, keys: { 'agent echo': 'AAAA' } }],
  ['tasks/echo.jsonl', {}],
  ['tasks/echo.sqlite', {}],
  [`traces/${'a'.repeat(32)}.baton`, { type: 'request', from: 'client', to: 'echo' }],
])('an agent id that version 0.1.0 deleted is not reused if %s mentions it', async (name, json) => {
  const dataDir = createTempDirectory()
  writeJsonFile(dataDir, name, json)
  expect(await connectEcho(await startHost({ dataDir }))).toEqual({ id: 'echo-2' })
})

test('the ids, keys and preferences of version 0.1.0 are unchanged by new saves and a restart', async () => {
  const dataDir = copyVersion1DataDirectory()
  const first = await startHost({ dataDir })
  expect(await connectEcho(first)).toEqual({ id: 'echo-2' })
  expect(await first.call('agents.publish', { flowId: 'order-desk' })).toEqual({ id: 'order-desk' })
  await first.call('settings.saveWindowSetting', { key: 'lessons.finished', value: ['03-objects'], base: [] })
  await first.call('agents.remove', { id: 'echo-2' })
  const { state, agentRegistry, flows, settings, credentials, getNotices } = await startHost({ dataDir })
  expect([...agentRegistry.saved.keys()]).toEqual(['echo', 'order-desk', 'translator'])
  expect(flows.get('order-desk').nodes.map(({ id }) => id)).toEqual(['in', 'after-sales', 'out'])
  expect(state.current.settings.window['lessons.finished']).toEqual(['01-card', '02-stream', '03-objects'])
  expect([settings.getModelConfig().apiKey, credentials.get('echo').credential.scheme.token, getNotices()]).toEqual([
    'fixture-model-key',
    'fixture-agent-token',
    [],
  ])
})

test('an imported flow can name an agent that is added afterwards', async () => {
  const host = await startHost()
  await host.call('flows.save', { flow: createFlow('Imported', 'echo') })
  expect(await connectEcho(host)).toEqual({ id: 'echo' })
})

test('a served flow keeps its agent id across restarts and when it is published, and shares it with no other', async () => {
  const { call, dataDir, agentRegistry } = await startHost()
  const { id: flowId } = await call('flows.save', { flow: createFlow('Echo') })
  expect(await agentRegistry.getServedAgentId([flowId], flowId)).toBe('echo')
  const restarted = await startHost({ dataDir })
  expect(await restarted.agentRegistry.getServedAgentId([flowId], flowId)).toBe('echo')
  expect(await restarted.agentRegistry.getServedAgentId(['/flows/echo.json'], 'echo')).toBe('echo-2')
  expect(await connectEcho(restarted)).toEqual({ id: 'echo-3' })
  expect(await restarted.call('agents.publish', { flowId })).toEqual({ id: 'echo' })
})

test('a new agent does not listen on the port of a removed one', async () => {
  const dataDir = createTempDirectory()
  const retiredPorts = Array.from({ length: 65_536 }, (_, port) => port).filter((port) => port % 4 < 2)
  writeJsonFile(dataDir, 'ids.json', { version: 1, ports: retiredPorts })
  const host = await startHost({ dataDir, freePorts: false })
  for (let count = 0; count < 8; count++) {
    const { id } = await host.call('agents.saveCustom', { custom })
    const port = getPort(host, id)
    expect(retiredPorts.includes(port)).toBe(false)
    await host.call('agents.remove', { id })
    retiredPorts.push(port)
  }
  expect(JSON.parse(readFileSync(join(dataDir, 'ids.json'), 'utf8')).ports).toEqual(retiredPorts)
})

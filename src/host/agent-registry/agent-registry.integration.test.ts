import { createServer } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import {
  sendAndWait,
  createHttpRequest,
  postJson,
  createSendBody,
  startHost,
  startPeer,
} from '../../../tests/support/host'
import { startFakeModel } from '../../../tests/support/fake-model'
import { LESSON_TOKEN } from '../../core/protocol/faults'

const custom = { name: 'Poet', skill: 'verse', instructions: 'Rhyme.', streaming: true, delegates: [] }
const getAgentEntry = (host, id) => host.state.current.agents.find((agent) => agent.id === id)
const fetchCard = (url) => fetch(`${url}/.well-known/agent-card.json`)

const isPortFree = (url) =>
  new Promise((resolve) => {
    const server = createServer().on('error', () => resolve(false))
    server.listen(Number(new URL(url).port), '127.0.0.1', () => server.close(() => resolve(true)))
  })

test('only the located agents start, and the error for an unknown id lists the known ids', async () => {
  const host = await startHost()
  await Promise.all([host.locate('hello'), host.locate(' Hello ')])
  expect(host.state.current.agents.filter(({ status }) => status === 'running')).toMatchObject([{ id: 'hello' }])
  await expect(host.locate('helo')).rejects.toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('hello'),
  })
})

test('a stopped agent is not started by locate, and restarts on its port with no faults', async () => {
  const host = await startHost()
  const { url } = await host.locate('hello')
  await host.call('agents.setFaults', { id: 'hello', faults: ['card-404'] })
  expect([(await fetchCard(url)).status, getAgentEntry(host, 'hello').faults]).toEqual([404, ['card-404']])
  await host.call('agents.stop', { id: 'hello' })
  await host.locate('hello')
  expect([getAgentEntry(host, 'hello').status, await isPortFree(url)]).toEqual(['stopped', true])
  await host.call('agents.restart', { id: 'hello' })
  expect(getAgentEntry(host, 'hello')).toMatchObject({ status: 'running', url, faults: [] })
  expect(await isPortFree(url)).toBe(false)
})

test('a hosted agent’s credential is sent to its own origin', async () => {
  const host = await startHost()
  const { url } = await host.locate('writer')
  const transport = host.createTrace('conversation', 'test')
  const sendRequest = () =>
    sendAndWait(transport, createHttpRequest(url, { to: 'writer', method: 'POST', body: createSendBody('hi') }))
  await host.call('agents.setFaults', { id: 'writer', faults: ['demand-token'] })
  expect((await sendRequest()).response.status).toBe(401)
  await host.call('agents.setCredential', {
    id: 'writer',
    credential: { scheme: { type: 'bearer', token: LESSON_TOKEN } },
  })
  expect((await sendRequest()).response.status).toBe(200)
})

test('a custom agent keeps its port through an edit and a restart of Baton, and frees it when removed', async () => {
  const first = await startHost({ freePorts: false })
  const { id } = await first.call('agents.saveCustom', { custom })
  const { url } = getAgentEntry(first, id)
  await first.call('agents.saveCustom', { id, custom: { ...custom, name: 'Bard' } })
  expect(await (await fetchCard(url)).json()).toMatchObject({ name: 'Bard' })
  await first.close()
  const second = await startHost({ dataDir: first.dataDir, freePorts: false })
  expect(await second.locate(id)).toEqual({ id: 'poet', url })
  await second.call('agents.remove', { id })
  expect([getAgentEntry(second, id), await isPortFree(url)]).toEqual([undefined, true])
})

test('an edit of a custom agent applies to its card and its next call, and its running call completes', async () => {
  const released = Promise.withResolvers()
  const model = await startFakeModel(() => released.promise)
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const host = await startHost()
  const { id } = await host.call('agents.saveCustom', { custom })
  const { url } = getAgentEntry(host, id)
  const runningCall = postJson(url, createSendBody('first'))
  await expect.poll(() => model.requests).toHaveLength(1)

  await host.call('agents.saveCustom', { id, custom: { ...custom, instructions: 'Alliterate.', streaming: false } })
  released.resolve('A verse.')
  expect(await (await runningCall).json()).toMatchObject({ result: { status: { state: 'completed' } } })
  expect(await (await fetchCard(url)).json()).toMatchObject({ capabilities: { streaming: false } })
  await postJson(url, createSendBody('second'))
  expect(model.requests[1].body.messages[0].content).toContain('Alliterate.')
})

test('a new agent cannot reuse a built-in agent’s id, and a built-in one cannot be replaced or removed', async () => {
  const { call } = await startHost()
  expect(await call('agents.saveCustom', { custom: { ...custom, name: 'Writer' } })).toEqual({ id: 'writer-2' })
  await expect(call('agents.saveCustom', { id: 'writer', custom })).rejects.toThrow(/not an agent that can be changed/)
  await expect(call('agents.remove', { id: 'writer' })).rejects.toThrow(/not an agent that can be changed/)
})

test('a published flow is served as an agent, and is renamed and removed with its flow', async () => {
  const host = await startHost()
  const nodes = [
    { id: 'in', type: 'input' },
    { id: 'h', type: 'agent', agent: 'hello' },
    { id: 'out', type: 'output' },
  ]
  const flow = {
    version: 1,
    name: 'Greet',
    nodes,
    edges: [
      { from: 'in', to: 'h' },
      { from: 'h', to: 'out' },
    ],
  }
  const { id: flowId } = await host.call('flows.save', { flow })
  const { id } = await host.call('agents.publish', { flowId })
  expect(await host.call('agents.publish', { flowId })).toEqual({ id })
  expect(await (await postJson(getAgentEntry(host, id).url, createSendBody('hi'))).text()).toContain(
    'hello from a2a: hi',
  )
  await host.call('flows.save', { id: flowId, flow: { ...flow, name: 'Welcome' } })
  expect(getAgentEntry(host, id)).toMatchObject({ kind: 'flow', flowId, card: { name: 'Welcome' } })
  await host.call('flows.remove', { id: flowId })
  expect(getAgentEntry(host, id)).toBeUndefined()
})

test('closing frees the ports of agents, taps and the push receiver', async () => {
  const [host, peer] = await Promise.all([startHost(), startPeer()])
  await host.agentRegistry.startAll()
  const tap = await host.call('taps.start', { url: peer.origin })
  const urls = [...host.state.current.agents.map(({ url }) => url), tap.url, await host.pushReceiver.getUrl()]
  expect(await Promise.all(urls.map(isPortFree))).not.toContain(true)
  await host.close()
  expect(await Promise.all(urls.map(isPortFree))).not.toContain(false)
})

test('the error for an unknown agent gives the Chinese name that each random id belongs to', async () => {
  const host = await startHost()
  const custom = { name: '图书馆', skill: '借书', instructions: '', streaming: true, delegates: [] }
  const { id: customId } = await host.call('agents.saveCustom', { custom })
  const { id: remoteId } = await host.call('agents.saveRemote', { url: (await startPeer()).origin, name: '天气' })
  await expect(host.locate('图书馆')).rejects.toThrow(`${customId} (图书馆), ${remoteId} (天气)`)
})

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { A2AClient } from '../../src/core/client/a2a-client'
import { isMockExchange } from '../../src/core/trace/mock-exchanges'
import { startFakeModel } from '../support/fake-model'
import { readAllFiles, startHost } from '../support/host'
import { sendText } from '../support/mock'
import { startStubAgent, wireEvents } from '../support/stub-agent'

async function sendToAgent(host, agent, text) {
  const client = await A2AClient.discover(host.createTrace('conversation', text), await host.locate(agent))
  return { ...(await sendText(client, text)), trace: client.trace, traceId: client.trace.header.id }
}

const getEntry = (host, id) => host.state.current.agents.find((agent) => agent.id === id)

const startEchoAgent = () =>
  startStubAgent({
    'message/stream': (reply, { params }) => reply.events(wireEvents.whole(params.message.parts[0].text)),
  })

test('the mock of a hosted agent needs no model, and survives a restart and the deletion of its trace', async () => {
  const model = await startFakeModel()
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value)
  const firstHost = await startHost()
  const recorded = await sendToAgent(firstHost, 'writer', '智能体协议')
  expect(recorded.text).toContain('A draft by the fake model')
  const { traceId } = recorded
  expect(await firstHost.call('mocks.listSources', { id: 'writer' })).toMatchObject([{ traceId }])
  await firstHost.call('mocks.add', { id: 'writer', traceId })
  await firstHost.call('traces.remove', { id: traceId })
  await firstHost.close()

  const host = await startHost({ dataDir: firstHost.dataDir })
  const modelRequestCount = model.requests.length
  const replayed = await sendToAgent(host, 'writer', '智能体协议')
  expect([replayed.state, replayed.text]).toEqual(['completed', recorded.text])
  expect(replayed.trace.exchanges.map(isMockExchange)).toEqual([true, true])
  expect([model.requests.length, getEntry(host, 'writer').status]).toEqual([modelRequestCount, 'stopped'])
  expect(host.getNotices()).toEqual([expect.stringContaining('The mock of “writer” answers')])
  expect(await host.call('mocks.listSources', { id: 'writer' })).toEqual([])

  await host.call('mocks.configure', { id: 'writer', isEnabled: false })
  expect((await sendToAgent(host, 'writer', 'Another topic')).text).toContain('Another topic')
})

test('a mock never gets the credential or the endpoint override of its agent, and has its own faults', async () => {
  const [host, agent] = await Promise.all([startHost(), startEchoAgent()])
  const credential = { scheme: { type: 'bearer', token: 'secret-token-1234' }, headers: [] }
  const overrides = { endpoint: `${agent.origin}/a2a` }
  const { id } = await host.call('agents.saveRemote', { url: agent.origin, credential, overrides })
  for (const text of ['one', 'two'])
    await host.call('mocks.add', { id, traceId: (await sendRealMessage(text)).traceId })
  async function sendRealMessage(text) {
    if (getEntry(host, id).mock) await host.call('mocks.configure', { id, isEnabled: false })
    return sendToAgent(host, id, text)
  }
  expect(agent.requests.at(-1).headers.authorization).toBe('Bearer secret-token-1234')
  agent.stop()
  const { mock } = getEntry(host, id)
  await host.call('agents.grantOrigin', { id, origin: mock.url })

  const { text, trace } = await sendToAgent(host, id, 'one')
  expect([text, mock.messageCount]).toEqual(['one', 2])
  expect(JSON.stringify(trace.records)).not.toMatch(/authorization|credential-withheld/i)
  expect(readAllFiles(join(host.dataDir, 'mocks'))).not.toContain('secret-token')

  await host.call('agents.setFaults', { id, faults: ['reject'] })
  expect([getEntry(host, id).faults, (await sendToAgent(host, id, 'two')).state]).toEqual([['reject'], 'rejected'])
  await host.call('agents.remove', { id })
  expect(readAllFiles(join(host.dataDir, 'mocks'))).toBe('')
})

test('a party that is not registered becomes a remote agent, and a second host follows its switch', async () => {
  const [host, agent] = await Promise.all([startHost(), startEchoAgent()])
  const otherHost = await startHost({ dataDir: host.dataDir })
  const { trace, traceId } = await sendToAgent(host, agent.origin, 'one')
  agent.stop()
  const { id } = await host.call('mocks.add', { id: trace.exchanges[0].callee, traceId })
  expect(getEntry(host, id)).toMatchObject({ kind: 'remote', url: agent.origin })
  await otherHost.reloadStorage()
  expect((await sendToAgent(otherHost, agent.origin, 'one')).text).toBe('one')
})

test('a mock whose recording is missing reports that, and does not fall back to the real agent', async () => {
  const host = await startHost()
  await host.call('agents.start', { id: 'hello' })
  await host.call('mocks.add', { id: 'hello' })
  rmSync(join(host.dataDir, 'mocks', 'recordings', 'hello.json'))
  await expect(sendToAgent(host, 'hello', 'hi')).rejects.toThrow('No Agent Card could be read')
  expect(host.getNotices()).toContainEqual(expect.stringContaining('its recording cannot be read'))
})

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, serveBaton } from '../support/cli'
import { startFakeNacos } from '../support/fake-nacos'
import { createCard, createRpcHandler, startStubServer, wireEvents } from '../support/stub-agent'

/** Starts an agent that serves no card, and returns its requests and its card. */
async function startCardlessAgent(cardFields = {}) {
  const handleRpc = createRpcHandler({ 'message/send': (reply) => reply.result(wireEvents.message('Sunny')) })
  const { origin, requests } = await startStubServer(() => ({ '/a2a': handleRpc }))
  return { requests, card: createCard(`${origin}/a2a`, { capabilities: {}, ...cardFields }) }
}

test('a card file is an agent, converts with its losses on stderr, and is reported when missing', async () => {
  const { card, requests } = await startCardlessAgent({ capabilities: { stateTransitionHistory: true } })
  const path = join(createTempDirectory(), 'card.json')
  writeFileSync(path, JSON.stringify(card))
  const conversion = await runBaton(['card', path, '--convert', '1.0'])
  expect(JSON.parse(conversion.stdout).supportedInterfaces[0].url).toBe(card.url)
  expect(conversion).toMatchObject({ exit: 0, stderr: expect.stringContaining('capabilities.stateTransitionHistory') })
  expect(requests).toEqual([])
  expect(await runBaton(['send', path, 'hi', '-H', 'X-Key: secret-key'])).toMatchObject({ exit: 0, stdout: 'Sunny\n' })
  expect(requests).toMatchObject([{ method: 'message/send', headers: { 'x-key': 'secret-key' } }])
  const missing = await runBaton(['send', 'card.json', 'hi'])
  expect(missing).toMatchObject({ exit: 2, stderr: expect.stringContaining('card.json: there is no such file') })
})

test('the URL of an agent in a Nacos registry with a login works in a later command', async () => {
  const { card, requests } = await startCardlessAgent()
  const nacos = await startFakeNacos({ team: [card] }, { password: 'secret-password' })
  const env = { BATON_DATA_DIR: createTempDirectory(), BATON_REGISTRY_PASSWORD: 'secret-password' }
  const { json } = await runBaton(['discover', nacos.origin, '--user', 'nacos', '--namespace', 'team', '--json'], env)
  expect(json.agents).toMatchObject([{ name: 'Weather', endpoint: card.url }])
  expect(await runBaton(['send', json.agents[0].url, 'hi'], env)).toMatchObject({ exit: 0, stdout: 'Sunny\n' })
  expect(requests[0].headers).not.toHaveProperty('authorization')
})

test('baton serve lists its hosted agents, and a search result is an agent', async () => {
  const { agentListUrl, agents } = await serveBaton()
  const { json } = await runBaton(['discover', agentListUrl, '--search', 'hello', '--json'])
  expect(json.agents).toMatchObject([{ name: 'Hello', url: `${agents.hello}/.well-known/agent-card.json` }])
  expect((await runBaton(['send', json.agents[0].url, 'world'])).stdout).toBe('hello from a2a: world\n')
})

import { expect, test } from 'vitest'
import { runBaton, runShellScript } from '../support/cli'
import { createNonStreamingFields, createV1CardFields, startStubAgent, wireEvents } from '../support/stub-agent'

const currentReply = { message: { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Sunny' }] } }

const startCurrentAgent = () =>
  startStubAgent(
    { SendMessage: (reply) => reply.result(currentReply), ListTasks: (reply) => reply.result({ tasks: [] }) },
    (url) => ({ ...createV1CardFields(url, { tenant: 'default' }), ...createNonStreamingFields() }),
  )

const startLegacyAgent = () =>
  startStubAgent({ 'message/send': (reply) => reply.result(wireEvents.message('Sunny')) }, createNonStreamingFields)

test('--tenant overrides the tenant in the card, and is an error for a 0.3 agent', async () => {
  const agent = await startCurrentAgent()
  await runBaton(['task', 'list', agent.origin, '--tenant', 'acme'])
  expect(agent.requests.at(-1).params.tenant).toBe('acme')

  const legacyAgent = await startLegacyAgent()
  const { exit, stderr } = await runBaton(['send', legacyAgent.origin, 'hi', '--tenant', 'acme'])
  expect([exit, legacyAgent.methods()]).toEqual([2, []])
  expect(stderr).toContain('has no tenant field')
})

test('a message with --tenant does not fall back to 0.3, which would drop the tenant', async () => {
  const agent = await startStubAgent(
    { 'message/send': (reply) => reply.result(wireEvents.message('Sunny')) },
    (url) => ({ ...createV1CardFields(url), ...createNonStreamingFields() }),
  )
  expect((await runBaton(['send', agent.origin, 'hi', '--tenant', 'acme'])).exit).toBe(1)
  expect(agent.methods()).not.toContain('message/send')
  expect((await runBaton(['send', agent.origin, 'hi'])).stdout).toBe('Sunny\n')
})

test('--request-payload sends every field, converts to 0.3, and names an invalid field', async () => {
  const payload = {
    message: { messageId: 'm1', role: 'ROLE_USER', parts: [{ text: '天气' }], extensions: ['urn:a'], contextId: 'c' },
    configuration: { acceptedOutputModes: ['text/plain'], historyLength: 2 },
    metadata: { priority: 1 },
  }
  const sendPayload = ({ origin }, json) => runBaton(['send', origin, '--request-payload', JSON.stringify(json)])
  const agent = await startCurrentAgent()
  expect(await sendPayload(agent, { ...payload, tenant: 'acme' })).toMatchObject({ exit: 0, stdout: 'Sunny\n' })
  expect(agent.requests.at(-1).params).toEqual({ ...payload, tenant: 'acme' })

  const legacyAgent = await startLegacyAgent()
  await sendPayload(legacyAgent, payload)
  expect(legacyAgent.requests.at(-1).params).toMatchObject({
    message: { kind: 'message', messageId: 'm1', role: 'user', parts: [{ kind: 'text', text: '天气' }] },
    configuration: payload.configuration,
  })

  const { exit, stderr } = await sendPayload(agent, { message: { parts: [{ text: 'a' }, { txt: 'b' }] } })
  expect([exit, agent.methods()]).toEqual([2, ['SendMessage']])
  expect(stderr).toContain('message.parts[1]')
})

test('a printed request is not sent, and is sent as edited by --raw-request', async () => {
  const agent = await startCurrentAgent()
  const { exit, stdout } = await runShellScript(
    `baton send ${agent.origin} Oslo --print-request | sed s/ROLE_USER/ROLE_EDITED/ > request.json
    baton send ${agent.origin} --raw-request request.json`,
  )
  expect([exit, stdout, agent.methods()]).toEqual([0, 'Sunny\n', ['SendMessage']])
  expect(agent.requests.at(-1).params.message).toMatchObject({ role: 'ROLE_EDITED', parts: [{ text: 'Oslo' }] })
})

test('--raw-request prints the response to another method, and fails with the error of an unknown one', async () => {
  const agent = await startCurrentAgent()
  const callMethod = (method) =>
    runBaton(['send', agent.origin, '--raw-request', JSON.stringify({ jsonrpc: '2.0', id: 7, method, params: {} })])
  expect(await callMethod('ListTasks')).toMatchObject({
    exit: 0,
    stdout: '{"jsonrpc":"2.0","id":7,"result":{"tasks":[]}}\n',
  })
  expect(await callMethod('Unknown')).toMatchObject({ exit: 1, stderr: expect.stringContaining('No such method') })
})

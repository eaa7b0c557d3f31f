import { expect, onTestFinished, test, vi } from 'vitest'
import { exportTrace } from '../../../src/cli/actions/export-trace'
import { runFlow } from '../../../src/cli/actions/run-flow'
import { A2AClient } from '../../../src/core/client/a2a-client'
import { textPart } from '../../../src/core/protocol/model'
import { getTaskSnapshot } from '../../../src/core/trace/task-snapshot'
import { startFakeModel } from '../../support/fake-model'
import { startHost } from '../../support/host'
import { createNonStreamingFields, startStubAgent, wireEvents } from '../../support/stub-agent'
import { runTestText, startAnsweringAgent } from './helpers'

function exportTest(host, params = {}) {
  host.traces.flush()
  const tracePath = host.traces.listIds()[0]
  return exportTrace(async () => host, { tracePath, format: 'test', language: 'en', ...params })
}

const exportTestText = async (host, params = {}) => (await exportTest(host, params)).chunks.join('')

async function connectClient(host, agent, headers = []) {
  return A2AClient.discover(host.createTrace('conversation', 'title'), await host.locate(agent, headers))
}

async function expectPass(host, text) {
  const { passed, tests } = await runTestText(host, text)
  expect([passed, tests.flatMap(({ failures }) => failures)]).toEqual([true, []])
}

test('a conversation of several turns becomes a test that passes', async () => {
  const host = await startHost()
  const client = await connectClient(host, 'after-sales')
  const { id, contextId } = getTaskSnapshot(
    await client.sendMessage({ parts: [textPart('耳机有一边没声音，还能换吗？')] }),
  )
  await client.sendMessage({ parts: [textPart('A1001')], taskId: id, contextId })
  const text = await exportTestText(host)
  expect(text).toMatch(/^version: 1\nagent: after-sales\n[^]*state: input-required[^]*send: A1001\n[^]*contains/)
  await expectPass(host, text)
})

test('a test repeats the parts and metadata exactly, and expects no id or time', async () => {
  let answer = () => `Created ticket ${crypto.randomUUID()} at ${new Date().toISOString()} for the warehouse`
  const [host, agent] = await Promise.all([startHost(), startAnsweringAgent(() => answer())])
  const client = await connectClient(host, agent.origin)
  const parts = [
    textPart('no'),
    { kind: 'data', data: { id: JSON.rawJSON('12345678901234567891'), code: '007' } },
    { kind: 'file', filename: 'a.bin', bytes: 'AP8=', metadata: { page: 1 } },
  ]
  await client.sendMessage({ parts, metadata: { tier: 'gold' } }, { requestMetadata: { retry: false } })
  const text = await exportTestText(host)
  await expectPass(host, text)
  const [recordedParams, repeatedParams] = agent.requests
    .flatMap(({ params }) => params ?? [])
    .map((params) => JSON.stringify({ ...params, message: { ...params.message, messageId: '' } }))
  expect(repeatedParams).toBe(recordedParams)
  expect(recordedParams).toContain('12345678901234567891')
  answer = () => 'Internal error'
  expect((await runTestText(host, text)).passed).toBe(false)
})

test('a test holds no credential, and secret-looking content only on request', async () => {
  const secret = `sk-${'a1B2'.repeat(10)}`
  const [host, agent] = await Promise.all([
    startHost(),
    startAnsweringAgent(() => `Stored ${secret} for t0ken-t0ken-t0ken`),
  ])
  const client = await connectClient(host, `${agent.origin}/?api_key=k3y9k3y9k3y9`, [
    ['Authorization', 'Bearer t0ken-t0ken-t0ken'],
  ])
  await client.sendMessage({ parts: [textPart(`Store ${secret}`)] })
  const { chunks, maskedCount } = await exportTest(host)
  expect([maskedCount, chunks.join('')]).toEqual([1, expect.not.stringMatching(/a1B2|k3y9|t0ken/)])
  expect(chunks.join('')).toContain(`agent: ${agent.origin}\n`)
  const keptText = await exportTestText(host, { keepContent: true })
  expect([keptText.includes(secret), /k3y9|t0ken/.test(keptText)]).toEqual([true, false])
})

test('a message that was sent again after a fallback is one turn', async () => {
  const agent = await startStubAgent({ 'message/send': (reply) => reply.result(wireEvents.message('Sunny all day')) })
  const host = await startHost()
  await (await connectClient(host, agent.origin)).sendMessage({ parts: [textPart('Oslo?')] })
  const text = await exportTestText(host)
  expect(text.match(/send:/g)).toHaveLength(1)
  await expectPass(host, text)
})

test('an answer from a model is expected only by its state', async () => {
  for (const [name, value] of Object.entries((await startFakeModel()).env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const host = await startHost()
  await (await connectClient(host, 'writer')).sendMessage({ parts: [textPart('Write about tasks')] })
  const text = await exportTestText(host)
  expect(text).toMatch(/# The answer can vary[^]*state: completed/)
  expect(text).not.toContain('contains:')
})

test('a turn that got no answer expects completion, with a comment', async () => {
  const agent = await startStubAgent({ 'message/send': (reply) => reply.cut() }, createNonStreamingFields)
  const host = await startHost()
  await (await connectClient(host, agent.origin)).sendMessage({ parts: [textPart('Oslo?')] })
  expect(await exportTestText(host)).toMatch(/# This turn had no result[^]*state: completed/)
})

test.each([
  ['review-loop', 'What does an Agent Card tell a client?', ['no: Make it shorter', 'yes']],
  ['approve-sources', 'LangGraph vs CrewAI', ['no']],
  ['customer-service', 'One side of my earphones has no sound. Can I exchange them?', ['A1001']],
])('a run of %s becomes a test that passes', async (flow, input, answers) => {
  const host = await startHost()
  const pendingAnswers = [...answers]
  await runFlow(async () => host, { flow, input, askQuestion: async () => pendingAnswers.shift() })
  const text = await exportTestText(host)
  expect(text).toContain(`flow: ${flow}\n`)
  expect(text.match(/- send:/g)).toHaveLength(answers.length + 1)
  await expectPass(host, text)
})

test('a run of a flow that is not stored has the flow in its test', async () => {
  const host = await startHost()
  const flow = { ...host.flows.list().find(({ id }) => id === 'hello').flow, name: 'Unsaved', zh: undefined }
  const flows = { list: () => [{ id: 'unsaved', flow }] }
  await runFlow(async () => ({ ...host, flows }), { flow: 'unsaved', input: 'world' })
  const text = await exportTestText(host)
  expect(text).toContain('inlineFlow:')
  await expectPass(host, text)
})

import { describe, expect, test } from 'vitest'
import { rpcCodec, restCodec, defaultCodec } from '../../../src/agents/server/card/served-codecs'
import { getCodec } from '../../../src/core/protocol/codecs/registry'
import { textPart } from '../../../src/core/protocol/model'
import { A2AClient } from '../../../src/core/client/a2a-client'
import { getTaskSnapshot } from '../../../src/core/trace/task-snapshot'
import { createSendBody, postJson, startPeer } from '../../support/host'
import { createUserMessage } from '../../support/hosted-agent'
import { collectResults, createScriptedAgent, readSseEvents } from '../../support/scripted-agent'
import { startClass } from '../../support/sharing'

const V1 = { headers: { 'a2a-version': '1.0' } }
const createMessage = (fields) => ({
  messageId: crypto.randomUUID(),
  role: 'user',
  parts: [textPart('A1001')],
  ...fields,
})
const listTaskIds = async (student, params = {}, agentId = 'scripted') =>
  ((await student.rpc('ListTasks', params, { ...V1, agentId })).result.tasks ?? []).map(({ id }) => id)

describe.each([
  ['1.0 JSON-RPC', rpcCodec, '/'],
  ['1.0 REST', restCodec, '/a2a/rest'],
  ['0.3 JSON-RPC', defaultCodec, '/'],
  ['0.2.5 JSON-RPC', getCodec({ version: '0.2.5', binding: 'JSONRPC' }), '/'],
  ['0.3 at the tutorial path', defaultCodec, '/jsonrpc'],
])('over %s', (_name, codec, path) => {
  async function sendOperation(student, operationRequest) {
    const { url, method, headers, body } = codec.encodeRequest(
      operationRequest,
      { endpoint: `http://localhost/agents/scripted${path}` },
      1,
    )
    const { pathname, search } = new URL(url)
    const lowerCaseHeaders = Object.fromEntries(new Headers(headers))
    const response = await student.request(pathname + search, { method, body, headers: lowerCaseHeaders })
    return `${response.status} ${await response.text()}`
  }

  test('another student’s task, and the teacher’s, get the response of a task that does not exist', async () => {
    const { host, joinAs } = await startClass({ definition: createScriptedAgent({ tutorialDialect: true }) })
    const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
    const waitingTask = await ada.send('ask')
    const runningTask = (
      await ada.rpc('message/send', { message: createUserMessage('wait'), configuration: { blocking: false } })
    ).result
    const localResponse = await postJson(host.agentRegistry.hosted.get('scripted').origin, createSendBody('ask'))
    const localTask = (await localResponse.json()).result
    const missingId = crypto.randomUUID()
    const createRequests = (taskId) => [
      ...['get', 'cancel', 'subscribe'].map((operation) => ({ operation, taskId })),
      ...['send', 'stream'].map((operation) => ({ operation, message: createMessage({ taskId }) })),
    ]
    for (const { id } of [waitingTask, runningTask, localTask])
      for (const [index, request] of createRequests(id).entries()) {
        const expected = await sendOperation(bo, createRequests(missingId)[index])
        expect(expected).toContain('There is no task')
        expect(await sendOperation(bo, request)).toBe(expected.replace(missingId, id))
      }
    expect(await sendOperation(ada, { operation: 'get', taskId: runningTask.id })).toMatch(/working/i)
    expect(
      await sendOperation(ada, { operation: 'send', message: createMessage({ taskId: waitingTask.id }) }),
    ).toContain('order: A1001')
  })

  test('push notifications and file URLs are rejected, and nothing is requested', async () => {
    const { joinAs } = await startClass({ definition: createScriptedAgent({ tutorialDialect: true }) })
    const peer = await startPeer()
    const ada = await joinAs('Ada')
    const { id: taskId } = await ada.send('ask')
    const push = { url: peer.origin }
    for (const request of [
      { operation: 'send', message: createMessage(), push },
      { operation: 'stream', message: createMessage({ taskId }), push },
      { operation: 'push-set', taskId, push },
      ...['push-get', 'push-list', 'push-delete'].map((operation) => ({ operation, taskId, configId: 'a' })),
    ])
      expect(await sendOperation(ada, request)).toContain('sends no push notifications')
    const parts = [textPart('read'), { kind: 'file', url: peer.origin }]
    expect(await sendOperation(ada, { operation: 'send', message: createMessage({ parts }) })).toContain(
      'message.parts[1]: a shared agent accepts no file URL',
    )
    await ada.send('A1001', { taskId })
    expect(peer.requests).toEqual([])
  })
})

test('a shared contextId and referenceTaskIds give a student only their own earlier tasks', async () => {
  const { joinAs } = await startClass()
  const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
  const contextId = 'lesson-1'
  const adaTask = await ada.send('secret', { contextId })
  const boTask = await bo.send('mine', { contextId })
  expect(await listTaskIds(bo)).toEqual([boTask.id])
  expect(await listTaskIds(bo, { contextId })).toEqual([boTask.id])
  const restList = await (await bo.request(`/agents/scripted/a2a/rest/tasks?contextId=${contextId}`, V1)).json()
  expect(restList).toMatchObject({ totalSize: 1, tasks: [{ id: boTask.id }] })
  const { artifacts } = await bo.send('earlier', { contextId, referenceTaskIds: [adaTask.id] })
  expect(artifacts[0].parts[0].data.tasks.map(({ id }) => id)).toEqual([boTask.id])
})

test('the teacher’s Baton reads a student’s task and cannot answer it, and another local caller cannot read it', async () => {
  const { host, joinAs } = await startClass()
  const { id } = await (await joinAs('Ada')).send('ask')
  const address = await host.locate('scripted')
  const getBody = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id } })
  expect(await (await postJson(address.url, getBody)).json()).toMatchObject({ error: { code: -32001 } })
  const client = await A2AClient.discover(host.createTrace('conversation', ''), address)
  expect((await client.getTask(id)).status.state).toBe('input-required')
  const answerOutcome = await client.sendMessage({ parts: [textPart('A1001')], taskId: id }).then(
    (task) => getTaskSnapshot(task).problem,
    (error) => error.text,
  )
  expect(answerOutcome.en).toContain('only that student can answer it')
})

test('a delegated conversation belongs to one student, and no student can access the delegate’s task', async () => {
  const { joinAs, readTraceText } = await startClass({ agentIds: ['customer-service', 'after-sales'] })
  const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
  const [contextId, options] = ['lesson-1', { agentId: 'customer-service' }]
  const adaTask = await ada.send('Order A1001: one earphone has no sound. Can I exchange it?', { contextId }, options)
  expect(adaTask.status.state).toBe('completed')
  const boTask = await bo.send('My earphones are broken.', { contextId, referenceTaskIds: [adaTask.id] }, options)
  expect(boTask.status.state).toBe('input-required')
  const taskIds = new Set(readTraceText().match(/(?<=taskId\\":\\")[\w-]{36}/g))
  const delegatedIds = [...taskIds.difference(new Set([adaTask.id, boTask.id]))]
  expect(delegatedIds).toHaveLength(2)
  for (const id of delegatedIds)
    expect(await bo.rpc('tasks/get', { id }, { agentId: 'after-sales' })).toMatchObject({ error: { code: -32001 } })
  expect(await listTaskIds(bo, {}, 'after-sales')).toEqual([])
  expect((await bo.send('A1001', { taskId: boTask.id }, options)).status.state).toBe('completed')
})

test('50 students stream at once, and each receives and lists only their own task', async () => {
  const names = Array.from({ length: 50 }, (_, index) => `Student ${index}`)
  const release = Promise.withResolvers()
  const definition = createScriptedAgent({
    async *answer({ text }) {
      await release.promise
      for (let index = 0; index < 20; index++) yield { kind: 'artifact', id: 'a', parts: [textPart(text)] }
    },
  })
  const { joinAs } = await startClass({ names: names.join('\n'), definition })
  const students = []
  for (const name of names) students.push(await joinAs(name))
  const streams = await Promise.all(
    students.map(async ({ name, call }) =>
      readSseEvents(await call('message/stream', { message: createUserMessage(name, { contextId: 'class' }) })),
    ),
  )
  const taskIds = await Promise.all(streams.map(async (stream) => (await stream.next()).value.result.id))
  for (const [index, student] of students.entries()) {
    expect(await listTaskIds(student, { contextId: 'class' })).toEqual([taskIds[index]])
    expect(await student.rpc('tasks/get', { id: taskIds.at(index - 1) })).toMatchObject({ error: { code: -32001 } })
  }
  release.resolve()
  for (const [index, events] of (await Promise.all(streams.map(collectResults))).entries()) {
    expect(new Set(events.map(({ taskId }) => taskId))).toEqual(new Set([taskIds[index]]))
    expect(events.flatMap(({ artifact }) => artifact?.parts[0].text ?? [])).toEqual(Array(20).fill(names[index]))
  }
})

import { describe, expect, test } from 'vitest'
import { hostAgent } from '../../../tests/support/hosted-agent'
import { sendText, serveMockOf, serveRecording } from '../../../tests/support/mock'
import { createScriptedAgent } from '../../../tests/support/scripted-agent'
import {
  connectToAgent,
  createCard,
  getViolatedRules,
  startStubAgent,
  wireEvents,
} from '../../../tests/support/stub-agent'
import { faults } from '../../core/protocol/faults'
import { textPart } from '../../core/protocol/model'
import { getTaskSnapshot } from '../../core/trace/task-snapshot'
import { extractRecording } from './recording/recording'

const connectToScriptedAgent = async (overrides = undefined) =>
  connectToAgent((await hostAgent(createScriptedAgent())).origin, overrides)

async function recordOrders(overrides = undefined, mode = undefined) {
  const client = await connectToScriptedAgent(overrides)
  for (const order of ['A1001', '订单 2'])
    await sendText(client, order, { mode, previous: await sendText(client, 'ask', { mode }) })
  await sendText(client, 'count 3', { mode })
  return client
}

/** Records one streamed message to a stub agent that answers with `handleStream`. */
async function recordStub(handleStream, handlers = {}) {
  const client = await connectToAgent((await startStubAgent({ 'message/stream': handleStream, ...handlers })).origin)
  return { client, recorded: await sendText(client, 'go') }
}

/** The task's last chunk and its completion are recorded an hour after its first chunk. */
async function serveSlowTask() {
  const { task, chunk, status } = wireEvents
  const { client } = await recordStub((reply) =>
    reply.events([task('working'), chunk('first '), chunk('second', true), status('completed')]),
  )
  const recording = extractRecording(client.trace, 'agent')
  const lateIndex = recording.records.findIndex(({ text }) => text?.includes('second'))
  recording.records = recording.records.map((record, index) => ({ ...record, t: index < lateIndex ? 0 : 3_600_000 }))
  return serveRecording(recording, { speed: 'recorded' })
}

const formats = [
  { version: '1.0', binding: 'JSONRPC' },
  { version: '1.0', binding: 'HTTP+JSON' },
  { version: '0.3', binding: 'JSONRPC' },
]

describe.each(formats)('a recording in $version over $binding', (recordedFormat) => {
  test.each(['stream', 'send'])('made with %s answers every version, binding and mode', async (recordedMode) => {
    const mock = await serveMockOf(await recordOrders(recordedFormat, recordedMode))
    for (const format of formats)
      for (const mode of ['stream', 'send']) {
        const client = await mock.connect(format)
        const question = await sendText(client, 'ask', { mode })
        expect(question).toMatchObject({ state: 'input-required', text: 'Which order?' })
        const answer = await sendText(client, 'A1001', { mode, previous: question })
        const { id, contextId } = question
        expect(answer).toMatchObject({ id, contextId, state: 'completed', text: 'order: A1001' })
        const counted = await sendText(client, 'count 3', { mode })
        expect(counted.text).toBe('0 1 2 ')
        expect(await client.getTask(counted.id)).toMatchObject({
          id: counted.id,
          status: { state: 'completed' },
          artifacts: [{ parts: [{ text: '0 1 2 ' }] }],
        })
        expect(getViolatedRules(client.trace.findings)).toEqual([])
      }
  })
})

test('concurrent conversations get fresh ids, and each follows its own recording', async () => {
  const recorder = await recordOrders()
  const client = await (await serveMockOf(recorder)).connect()
  const orders = ['A1001', '订单 2', 'A1001', '订单 2']
  const questions = await Promise.all(orders.map(() => sendText(client, 'ask')))
  const answers = await Promise.all(
    orders.map((order, index) => sendText(client, order, { previous: questions[index] })),
  )
  expect(answers.map(({ id, text }) => [id, text])).toEqual(
    orders.map((order, i) => [questions[i].id, `order: ${order}`]),
  )
  const ids = [...questions, ...recorder.trace.tasks].flatMap(({ id, contextId }) => [id, contextId])
  expect(new Set(ids).size).toBe(ids.length)
})

test('equal messages in one context get the answers of their positions, and then new task ids', async () => {
  let callCount = 0
  const { origin } = await startStubAgent({
    'message/stream': (reply) =>
      reply.events([wireEvents.task('completed', `answer ${++callCount}`, { id: `t${callCount}` })]),
  })
  async function sendInOneContext(client, count) {
    const snapshots = []
    while (snapshots.length < count)
      snapshots.push(await sendText(client, 'more', { previous: { contextId: snapshots[0]?.contextId } }))
    return snapshots
  }
  const recorder = await connectToAgent(origin)
  await sendInOneContext(recorder, 2)
  const snapshots = await sendInOneContext(await (await serveMockOf(recorder)).connect(), 4)
  expect(snapshots.map(({ text }) => text)).toEqual(['answer 1', 'answer 2', 'answer 2', 'answer 2'])
  expect(new Set(snapshots.map(({ id }) => id)).size).toBe(4)
  expect(new Set(snapshots.map(({ contextId }) => contextId)).size).toBe(1)
})

test('a message that matches nothing gets an error that names the nearest recording', async () => {
  const client = await (await serveMockOf(await recordOrders())).connect()
  const getError = async (text, options = undefined) => (await sendText(client, text, options)).problem.en
  expect(await getError('count 4')).toContain('matches “count 4”. The nearest recording is “count 3”.')
  expect(await getError('订单 2')).toContain('“订单 2”, which follows “ask” in the same task.')
  expect(await getError('ask', { metadata: { user: 'ann' } })).toContain('“ask”, which has other metadata')
  expect(client.trace.exchanges.at(-1).error.code).toBe(-32602)
})

test('ids and timestamps in metadata are ignored, and other metadata selects the recording', async () => {
  const createMetadata = (user) => ({ user, request: crypto.randomUUID(), sent: new Date(Math.random() * 1e12) })
  const { origin } = await startStubAgent({
    'message/stream': (reply, { params }) => reply.events(wireEvents.whole(params.message.metadata.user)),
  })
  const recorder = await connectToAgent(origin)
  for (const user of ['ann', 'bo']) await sendText(recorder, 'who', { metadata: createMetadata(user) })
  const client = await (await serveMockOf(recorder)).connect()
  for (const user of ['ann', 'bo'])
    expect((await sendText(client, 'who', { metadata: createMetadata(user) })).text).toBe(user)
})

test('deviations, spacing, digits and ids inside content are replayed exactly', async () => {
  const data = '{"id": "job", "taskId": "job", "total": 12345678901234567890.10}'
  const { client: recorder } = await recordStub((reply) =>
    reply.body(
      200,
      'text/event-stream',
      `: ping\n\ndata: {"jsonrpc":"2.0", "id":"other","result":{"id": "job","status":{"state":"COMPLETED"},"artifacts":[{"artifactId":"out","parts":[{"data":${data}}]}]}}\n\n`,
    ),
  )
  const client = await (await serveMockOf(recorder)).connect()
  const { id } = await sendText(client, 'go')
  const getBody = ({ trace }) => trace.getResponseBody(trace.exchanges.find(({ call }) => call.message))
  expect(id).not.toBe('job')
  expect(getBody(client)).toBe(getBody(recorder).replace('"id": "job"', `"id": "${id}"`))
  expect(getViolatedRules(recorder.trace.findings)).toContain('rpc-id')
  expect(getViolatedRules(client.trace.findings)).toEqual(getViolatedRules(recorder.trace.findings))
})

test.each([
  ['an A2A error', (reply) => reply.error(-32005, 'Only images.'), 'Only images.'],
  ['an HTTP error', (reply) => reply.body(503, 'text/plain', 'Overloaded'), 'Overloaded'],
  [
    'a failed task',
    (reply) => reply.events([wireEvents.task('working'), wireEvents.status('failed', 'Broken')]),
    'Broken',
  ],
])('%s is replayed in the recorded format and in another', async (_, handleStream, expectedText) => {
  const mock = await serveMockOf((await recordStub(handleStream)).client)
  for (const [overrides, mode] of [[], [{ version: '1.0', binding: 'HTTP+JSON' }, 'send']]) {
    const { state, problem } = await sendText(await mock.connect(overrides), 'go', { mode })
    expect([state, problem.en]).toEqual(['failed', expect.stringContaining(expectedText)])
  }
})

test('a cut stream is cut again, and GetTask then returns the recorded result', async () => {
  const { client: recorder } = await recordStub(
    (reply) => reply.cut([wireEvents.task('working'), wireEvents.chunk('ha')]),
    {
      'tasks/get': (reply) => reply.result(wireEvents.task('completed', 'half')),
    },
  )
  const client = await (await serveMockOf(recorder)).connect()
  expect(await sendText(client, 'go')).toMatchObject({ state: 'completed', text: 'half' })
  expect(client.trace.exchanges.find(({ call }) => call.message).end.failure).toBeDefined()
})

test('a Message reply stays a Message when it is not streamed', async () => {
  const { client: recorder } = await recordStub((reply) => reply.events([wireEvents.message('hi')]))
  const client = await (await serveMockOf(recorder)).connect()
  expect(await sendText(client, 'go', { mode: 'send' })).toMatchObject({
    id: undefined,
    state: 'completed',
    text: 'hi',
  })
})

test('at recorded speed a running task can be read, subscribed to and canceled', async () => {
  const mock = await serveSlowTask()
  const [sender, observer] = [await mock.connect(), await mock.connect({ version: '1.0' })]
  const sent = sender.sendMessage({ parts: [textPart('go')] })
  await sender.trace.waitUntil(() => sender.trace.tasks[0]?.artifacts.size)
  const taskId = sender.trace.tasks[0].id
  const runningTask = { status: { state: 'working' }, artifacts: [{ parts: [{ text: 'first ' }] }] }
  expect(await observer.getTask(taskId)).toMatchObject(runningTask)
  const subscription = await observer.openOperation({ operation: 'subscribe', taskId })
  expect((await observer.cancelTask(taskId)).status.state).toBe('canceled')
  expect(getTaskSnapshot(await sent)).toMatchObject({ state: 'canceled', text: 'first ' })
  await observer.trace.waitUntil(() => subscription.end)
  expect(subscription.chunks.map((seq) => observer.trace.getSummaryAt(seq).state)).toEqual(['working', 'canceled'])
  await expect(observer.cancelTask(taskId)).rejects.toThrow('already canceled')
  await expect(observer.getTask('job')).rejects.toThrow('Task not found')
})

test('a send that returns immediately gets a task that is still running', async () => {
  const client = await (await serveSlowTask()).connect()
  const { id, state } = await sendText(client, 'go', { returnImmediately: true })
  expect([state, (await client.getTask(id)).status.state]).toEqual(['submitted', 'working'])
})

test('a 1.0 subscription to a waiting task follows its next turn, and a context lists only its own tasks', async () => {
  const mock = await serveMockOf(await recordOrders())
  const [client, observer] = [await mock.connect(), await mock.connect()]
  const [question] = [await sendText(client, 'ask'), await sendText(client, 'count 3')]
  const subscription = await observer.openOperation({ operation: 'subscribe', taskId: question.id })
  await sendText(client, 'A1001', { previous: question })
  await observer.trace.waitUntil(() => subscription.end)
  expect(getTaskSnapshot(subscription.task)).toMatchObject({ state: 'completed', text: 'order: A1001' })
  expect((await client.listTasks({ contextId: question.contextId })).tasks).toMatchObject([{ id: question.id }])
  expect((await client.listTasks()).tasks).toEqual([])
})

test('the card has only the mock’s addresses, and no gRPC interface, signature or key', async () => {
  const createInterface = (url, protocolBinding) => ({ url, protocolBinding, protocolVersion: '1.0' })
  const supportedInterfaces = [
    createInterface('127.0.0.1:1', 'GRPC'),
    createInterface('https://127.0.0.1:1/rpc?key=MASKED_01234567', 'JSONRPC'),
    createInterface('127.0.0.1:1/rest', 'HTTP+JSON'),
  ]
  const card = createCard('127.0.0.1:1', { preferredTransport: 'GRPC', supportedInterfaces, signatures: [{}] })
  const { origin } = await serveRecording({ card, records: [] })
  expect(await (await fetch(`${origin}/.well-known/agent-card.json`)).json()).toEqual({
    ...card,
    url: `${origin}/`,
    preferredTransport: 'JSONRPC',
    supportedInterfaces: [createInterface(`${origin}/rpc`, 'JSONRPC'), createInterface(`${origin}/rest`, 'HTTP+JSON')],
    signatures: undefined,
  })
})

test('a card alone answers its examples, or every message if it has none', async () => {
  const connect = async (examples) => {
    const skills = [{ id: 'weather', name: 'Weather', description: 'Forecasts.', tags: [], examples }]
    return (await serveRecording({ card: createCard('http://127.0.0.1:1/', { skills }), records: [] })).connect()
  }
  const client = await connect(['Rain in Oslo?', '明天下雨吗'])
  expect((await sendText(client, 'Rain in Oslo?')).text).toBe(
    'This is a placeholder response from the mock of “Weather”.',
  )
  expect((await sendText(client, '明天下雨吗')).text).toContain('占位回复')
  expect((await sendText(client, 'Rain in Rome?')).problem.en).toContain('nearest recording is “Rain in Oslo?”')
  expect(getViolatedRules(client.trace.findings)).toEqual([])
  expect((await sendText(await connect([]), 'anything')).state).toBe('completed')
})

describe('faults', () => {
  async function readWithFault(fault) {
    const client = await connectToScriptedAgent({ version: '0.3' })
    await sendText(client, 'count 3')
    const { origin } = await serveMockOf(client, { faults: [fault] })
    const card = await fetch(`${origin}/.well-known/agent-card.json`)
    const { url, ...request } = client.buildSendRequest({ parts: [textPart('count 3')] })
    const response = await fetch(origin + new URL(url).pathname, request)
    let body = ''
    try {
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
        body += text
        if (fault === 'never-complete' && body.includes('"2 "')) break
      }
    } catch {
      body += 'CUT'
    }
    return `card ${card.status} ${await card.text()} send ${response.status} ${body}`
  }
  const patternByFault = {
    slow: /"completed"/,
    'cut-stream': /^(?!.*"completed").*CUT$/s,
    fail: /"failed"/,
    reject: /"rejected"/,
    'demand-token': /send 401/,
    'card-404': /card 404/,
    'wrong-address': /"url":"http:\/\/0\.0\.0\.0:/,
    'refuse-stream': /-32004/,
    'no-artifact': /^(?!.*artifact-update).*"completed"/s,
    'never-complete': /^(?!.*"completed").*"2 "/s,
  }

  test.each(faults)('%s applies to a mock', async (fault) => {
    expect(await readWithFault(fault)).toMatch(patternByFault[fault])
  })
})

test('a response that is not a stream has the Content-Length of its replayed bytes', async () => {
  const recorder = await recordOrders(formats[0], 'send')
  const client = await (await serveMockOf(recorder)).connect(formats[0])
  await sendText(client, '订单 2', { mode: 'send', previous: await sendText(client, 'ask', { mode: 'send' }) })
  const { response, bytes } = client.trace.exchanges.at(-1)
  expect(response.headers).toContainEqual(['content-length', String(bytes)])
})

import { connect as connectHttp2 } from 'node:http2'
import { once } from 'node:events'
import { buffer } from 'node:stream/consumers'
import { AgentCard, SendMessageRequest, StreamResponse, Task, TaskPushNotificationConfig } from '@a2a-js/sdk'
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc'
import { LegacyGrpcTransport } from '@a2a-js/sdk/compat/v0_3/client/grpc'
import { fromBinary } from '@bufbuild/protobuf'
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt'
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { describe, expect, onTestFinished, test } from 'vitest'
import { connectThroughHost } from '../../../../../tests/support/grpc-agent'
import { readAllFiles, startHost } from '../../../../../tests/support/host'
import { hostAgent } from '../../../../../tests/support/hosted-agent'
import { getViolatedRules } from '../../../../../tests/support/stub-agent'
import { LESSON_TOKEN } from '../../../../core/protocol/faults'
import { getPartsText } from '../../../../core/protocol/model'
import { Trace } from '../../../../core/trace/trace'
import { readTraceFile } from '../../../../host/traces/read-trace-file'
import { encodeFrame } from '../../../shared/system/grpc-frames'

async function startGrpcAgent(id, options = {}) {
  const host = await startHost()
  const agent = host.agentRegistry.hosted.get(id)
  const { origin } = await agent.start({ port: 0, grpc: true, ...options })
  const connect = (version, fields = {}) =>
    connectThroughHost(origin, { host, overrides: { binding: 'GRPC', version }, ...fields })
  async function readIncomingTrace() {
    const { traceId } = host.state.current.incoming
    host.traces.find(traceId).flush()
    const { header, records } = await readTraceFile(host.traces.getPath(traceId))
    return new Trace(header, records)
  }
  return { host, agent, origin, connect, readIncomingTrace }
}

const createRequest = (text, fields = {}) =>
  SendMessageRequest.fromJSON({
    message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...fields },
  })

describe.each(['1.0', '0.3'])('the official JS client over gRPC %s', (version) => {
  const callOptions = { serviceParameters: { 'A2A-Version': version } }

  async function connectSdk(id) {
    const hosted = await startGrpcAgent(id)
    const cardResponse = await fetch(`${hosted.origin}/.well-known/agent-card.json`)
    const card = AgentCard.fromJSON(await cardResponse.json())
    const { url } = card.supportedInterfaces.find(
      (it) => it.protocolBinding === 'GRPC' && it.protocolVersion === version,
    )
    const sdk =
      version === '1.0'
        ? await new GrpcTransportFactory().create(url, card)
        : new LegacyGrpcTransport({ endpoint: url })
    return { ...hosted, sdk }
  }

  test('it streams the exact greeting, and the call is recorded with its trailers', async () => {
    const { sdk, readIncomingTrace } = await connectSdk('hello')
    const events = await Array.fromAsync(
      sdk.sendMessageStream(createRequest('你好 🌍'), callOptions),
      StreamResponse.toJSON,
    )
    expect(events[1].artifactUpdate.artifact.parts[0].text).toBe('hello from a2a: 你好 🌍')
    expect(events.at(-1).statusUpdate.status.state).toBe('TASK_STATE_COMPLETED')
    const { exchanges, findings } = await readIncomingTrace()
    const { call, chunks, end } = exchanges.at(-1)
    expect(call).toMatchObject({ binding: 'GRPC', version, operation: 'stream' })
    expect([chunks.length, end.trailers, getViolatedRules(findings)]).toEqual([
      events.length,
      [['grpc-status', '0']],
      [],
    ])
  })

  test('it configures push notifications on a waiting task, cancels it, and gets typed errors', async () => {
    const { sdk } = await connectSdk('after-sales')
    const { id } = await sdk.sendMessage(createRequest('耳机有一边没声音'), callOptions)
    const config = TaskPushNotificationConfig.fromJSON({ taskId: id, id: 'hook', url: 'http://127.0.0.1:1/hook' })
    const configKey = { tenant: '', taskId: id, id: 'hook' }
    const listConfigs = () =>
      sdk.listTaskPushNotificationConfig({ ...configKey, pageSize: 0, pageToken: '' }, callOptions)
    await sdk.createTaskPushNotificationConfig(config, callOptions)
    expect(await sdk.getTaskPushNotificationConfig(configKey, callOptions)).toEqual(config)
    expect((await listConfigs()).configs).toEqual([config])
    await sdk.deleteTaskPushNotificationConfig(configKey, callOptions)
    expect((await listConfigs()).configs).toEqual([])
    expect(Task.toJSON(await sdk.cancelTask({ tenant: '', id }, callOptions)).status.state).toBe('TASK_STATE_CANCELED')
    await expect(sdk.getTask({ tenant: '', id: '无' }, callOptions)).rejects.toMatchObject({
      name: 'TaskNotFoundError',
    })
    await expect(sdk.sendMessage(createRequest('', { parts: [] }), callOptions)).rejects.toThrow(
      /message\.(parts|content)" is required/,
    )
  })
})

test('gRPC is off by default, can be switched on and off while the agent runs, and stays on after a restart', async () => {
  const { agent, origin, connect } = await startGrpcAgent('hello', { grpc: undefined })
  async function sendOverEachBinding() {
    const clients = [await connect('1.0'), await connectThroughHost(origin)]
    const tasks = await Promise.all(clients.map(({ send }) => send('hi')))
    return [JSON.stringify(agent.entry.card).includes('GRPC'), ...tasks.map(({ state }) => state)]
  }
  expect(await sendOverEachBinding()).toEqual([false, 'failed', 'completed'])
  await agent.setGrpc(true)
  expect(await sendOverEachBinding()).toEqual([true, 'completed', 'completed'])
  await agent.restart()
  expect(await sendOverEachBinding()).toEqual([true, 'completed', 'completed'])
  await agent.setGrpc(false)
  expect(await sendOverEachBinding()).toEqual([false, 'failed', 'completed'])
})

test('the choice to serve gRPC applies to that agent after a restart of Baton, until it is switched off', async () => {
  const firstHost = await startHost()
  async function sendAfterRestart(id) {
    const host = await startHost({ dataDir: firstHost.dataDir })
    return (await connectThroughHost(id, { host, overrides: { binding: 'GRPC' } })).send('hi')
  }
  const refusal = { problem: { en: expect.stringContaining('choose “Serve gRPC” in its menu') } }
  await firstHost.call('agents.setGrpc', { id: 'hello', isEnabled: true })
  expect(await sendAfterRestart('hello')).toMatchObject({ state: 'completed' })
  expect(await sendAfterRestart('writer')).toMatchObject(refusal)
  await firstHost.call('agents.setGrpc', { id: 'hello', isEnabled: false })
  expect(await sendAfterRestart('hello')).toMatchObject(refusal)
})

test.each([
  ['cut-stream', 'stream-cut', 'completed'],
  ['refuse-stream', 'streaming-refused', 'completed'],
  ['wrong-address', 'endpoint-local', 'completed'],
  ['demand-token', 'credential-needed', 'failed'],
  ['fail', 'task-failed', 'failed'],
])('the fault %s gives the finding %s over gRPC', async (fault, expectedRule, expectedState) => {
  const { agent, connect } = await startGrpcAgent('hello')
  agent.setFaults([fault])
  const { send, trace } = await connect('1.0')
  expect((await send('hi')).state).toBe(expectedState)
  expect(trace.findings.map(({ rule }) => rule)).toContain(expectedRule)
})

test('a token is accepted in metadata, and is masked in the trace of an outside caller', async () => {
  const { host, agent, origin, readIncomingTrace } = await startGrpcAgent('hello')
  agent.setFaults(['demand-token'])
  const headers = [['Authorization', `Bearer ${LESSON_TOKEN}`]]
  const { send } = await connectThroughHost(origin, { overrides: { binding: 'GRPC' }, headers })
  expect((await send('hi')).state).toBe('completed')
  const { request } = (await readIncomingTrace()).exchanges.at(-1)
  expect(request.headers).toContainEqual(['authorization', expect.stringMatching(/^Bearer MASKED_/)])
  expect(readAllFiles(host.dataDir)).not.toContain(LESSON_TOKEN)
})

test('ListTasks returns Baton’s own tasks to Baton, and none to an anonymous caller', async () => {
  const { origin, connect } = await startGrpcAgent('hello')
  const own = await connect('1.0')
  const { id } = await own.send('hi')
  const anonymous = await connectThroughHost(origin, { overrides: { binding: 'GRPC' } })
  expect([await own.client.listAllTasks(), await anonymous.client.listAllTasks()]).toMatchObject([[{ id }], []])
})

test('listing tasks over gRPC 0.3 fails with the version that can', async () => {
  const { client } = await (await startGrpcAgent('hello')).connect('0.3')
  await expect(client.listAllTasks()).rejects.toThrow('Use protocol 1.0')
})

test('a stored number that a double would round is returned as a string with all its digits', async () => {
  const { origin, connect } = await startGrpcAgent('hello')
  const data = { orderId: JSON.rawJSON('1234567890123456789') }
  const { send } = await connectThroughHost(origin)
  const { id } = await send([
    { kind: 'text', text: 'hi' },
    { kind: 'data', data },
  ])
  const { history, artifacts } = await (await connect('1.0')).client.getTask(id)
  expect([history[0].parts[1].data, getPartsText(artifacts[0].parts)]).toEqual([
    { orderId: '1234567890123456789' },
    'hello from a2a: hi',
  ])
})

test.each([
  ['splits each surrogate pair', ['晴\ud83d', '\ude00\ud83c', '', '\udf0d!'], '晴😀🌍!'],
  ['ends with half of a pair', ['晴\ud83d'], '晴\ufffd'],
])('a stream that %s completes over gRPC', async (_, texts, expectedText) => {
  const definition = {
    id: 'slicer',
    card: { name: 'Slicer', description: 'Slices text by code unit.', streaming: true, skills: [] },
    async *answer() {
      for (const text of texts) yield { kind: 'artifact', id: 'a', parts: [{ kind: 'text', text }] }
    },
  }
  const { origin } = await hostAgent(definition, {}, { grpc: true })
  const { send, trace } = await connectThroughHost(origin, { overrides: { binding: 'GRPC' } })
  expect(await send('hi')).toMatchObject({ state: 'completed', text: expectedText })
  expect(trace.exchanges.at(-1).label).toBe('SendStreamingMessage')
})

test('a task that got an unpaired surrogate over JSON can be listed over gRPC', async () => {
  const { host, origin, connect } = await startGrpcAgent('hello')
  await (await connectThroughHost(origin, { host })).send('a\ud800b')
  const [task] = await (await connect('1.0')).client.listAllTasks()
  expect(getPartsText(task.history[0].parts)).toBe('a\ufffdb')
})

test('a burst of events above the message limit reaches a client that is reading', async () => {
  const parts = [{ kind: 'text', text: 'x'.repeat(18 * 2 ** 20) }]
  const { origin } = await hostAgent(
    {
      id: 'burst',
      card: { name: 'Burst', description: 'Sends two large artifacts.', streaming: true, skills: [] },
      async *answer() {
        for (const id of ['a', 'b']) yield { kind: 'artifact', id, parts }
      },
    },
    {},
    { grpc: true },
  )
  const { send, trace } = await connectThroughHost(origin, { overrides: { binding: 'GRPC' } })
  expect([(await send('hi')).state, trace.exchanges.at(-1).label]).toEqual(['completed', 'SendStreamingMessage'])
})

test('reflection lists both services, and returns the descriptors of a symbol', async () => {
  const session = connectHttp2((await startGrpcAgent('hello')).origin).on('error', () => {})
  onTestFinished(() => session.destroy())
  async function reflect(fieldNumber, text) {
    const path = '/grpc.reflection.v1.ServerReflection/ServerReflectionInfo'
    const stream = session.request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc' })
    stream.end(encodeFrame(new BinaryWriter().tag(fieldNumber, WireType.LengthDelimited).string(text).finish()))
    const reader = new BinaryReader((await buffer(stream)).subarray(5))
    reader.tag()
    return Buffer.from(reader.bytes())
  }
  expect(String(await reflect(7, ''))).toMatch(/lf\.a2a\.v1\.A2AService.*a2a\.v1\.A2AService/s)
  // A FileDescriptorResponse has the encoding of a FileDescriptorSet.
  const { file } = fromBinary(FileDescriptorSetSchema, await reflect(4, 'a2a.v1.A2AService.GetTask'))
  expect(file.map(({ name }) => name)).toEqual(['a2a.v1.proto', ...file[0].dependency])
  expect(file[0].service[0].method).toContainEqual(
    expect.objectContaining({ name: 'TaskSubscription', serverStreaming: true }),
  )
})

test.each([
  ['no message', {}, Buffer.alloc(0), '3', 'exactly one whole message'],
  ['invalid protobuf', {}, encodeFrame(Buffer.from([18, 9])), '3', 'not a valid lf.a2a.v1.GetTaskRequest'],
  ['a length above the limit', {}, Buffer.from([0, 2, 0, 0, 1]), '8', 'limit of 32 MB'],
  ['an unknown method', { ':path': '/a2a.v1.A2AService/ListTasks' }, Buffer.alloc(5), '12', 'There is no method'],
  ['an unsupported version', { 'a2a-version': '2.0' }, Buffer.alloc(5), '9', 'and not 2.0'],
  ['a foreign authority', { ':authority': 'agent.test' }, Buffer.alloc(5), '7', 'does not allow'],
])('a call with %s gets a status that names the cause', async (_, headers, body, expectedStatus, expectedText) => {
  const session = connectHttp2((await startGrpcAgent('hello')).origin).on('error', () => {})
  onTestFinished(() => session.destroy())
  const head = { ':method': 'POST', ':path': '/lf.a2a.v1.A2AService/GetTask', 'content-type': 'application/grpc' }
  const [trailers] = await once(
    session
      .request({ ...head, ...headers })
      .resume()
      .end(body),
    'trailers',
  )
  expect(trailers['grpc-status']).toBe(expectedStatus)
  expect(decodeURIComponent(trailers['grpc-message'])).toContain(expectedText)
})

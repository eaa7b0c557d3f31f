import { describe, expect, test } from 'vitest'
import { connectThroughHost, serveGrpcCard, startSdkGrpcAgent } from '../../../../tests/support/grpc-agent'
import { sendAndWait } from '../../../../tests/support/host'
import { getViolatedRules } from '../../../../tests/support/stub-agent'
import { compareVersions } from '../../../core/explain/version-comparison/compare-versions'
import { exportFormats } from '../../../core/export/formats'
import { textPart } from '../../../core/protocol/model'
import { readTraceOrHar } from '../../../core/trace/files/import'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'

describe.each(['1.0', '0.3'])('the official JS SDK over gRPC %s', (version) => {
  const connect = async () => connectThroughHost((await startSdkGrpcAgent({ version })).url)

  test.each(['send', 'stream'])('%s returns text, data and file parts exactly', async (mode) => {
    const { client, trace, send } = await connect()
    const parts = [
      { kind: 'text', text: '你好, "world" 🌍\n\n}\n' },
      { kind: 'data', data: { list: [1.5, null, true, { snake_case: '' }] } },
      { kind: 'file', bytes: 'AP+A/w==', mediaType: 'image/png' },
    ]
    const { state, artifacts } = await send(parts, { mode })
    expect([client.agent.binding, client.agent.version, state]).toEqual(['GRPC', version, 'completed'])
    expect(artifacts.flatMap((artifact) => artifact.parts)).toEqual(parts)
    expect(trace.exchanges.at(-1).end.trailers).toContainEqual(['grpc-status', '0'])
    expect(getViolatedRules(trace.findings)).toEqual([])
  })

  test('a question is answered in the same task', async () => {
    const { send } = await connect()
    const asked = await send('ask')
    expect(asked.state).toBe('input-required')
    expect(await send('blue', { taskId: asked.id })).toMatchObject({ id: asked.id, state: 'completed' })
  })

  test('a subscription sees the cancellation of a running task', async () => {
    const { client, trace } = await connect()
    const sent = client.sendMessage({ parts: [textPart('wait')] })
    await trace.waitUntil(() => trace.tasks[0] && getTaskSnapshot(trace.tasks[0]).id)
    const taskId = getTaskSnapshot(trace.tasks[0]).id
    const subscription = await client.openOperation({ operation: 'subscribe', taskId })
    await trace.waitUntil(() => subscription.chunks.length > 0)
    expect((await client.cancelTask(taskId)).status.state).toBe('canceled')
    await Promise.all([sent, trace.waitUntil(() => subscription.end)])
    expect(trace.getSummaryAt(subscription.chunks.at(-1)).state).toBe('canceled')
  })

  test('push configurations are set, read, listed and deleted', async () => {
    const { client, send } = await connect()
    const { id } = await send('ask')
    const config = { id: 'hook', url: 'http://127.0.0.1:1/hook' }
    expect(await client.setPushConfig(id, config)).toEqual(config)
    expect([await client.getPushConfig(id, 'hook'), await client.listPushConfigs(id)]).toEqual([config, [config]])
    await client.deletePushConfig(id, 'hook')
    expect(await client.listPushConfigs(id)).toEqual([])
  })

  test('the extended card is read, and a status becomes its A2A error', async () => {
    const { client, trace, send } = await connect()
    expect(await client.getExtendedCard()).toMatchObject({ name: 'Extended', skills: [{ id: 'echo' }] })
    await expect(client.getTask('不存在')).rejects.toThrow('不存在 (-32001, gRPC NOT_FOUND)')
    await expect(client.cancelTask((await send('done')).id)).rejects.toThrow('-32002')
    expect(trace.findings.map(({ rule }) => rule)).toContain('agent-error')
  })

  test('a card that declares the other version falls back, and an address without a card is probed', async () => {
    const { address } = await startSdkGrpcAgent({ version })
    const mislabeled = await connectThroughHost(await serveGrpcCard(address, version === '1.0' ? '0.3' : '1.0'))
    const cardless = await connectThroughHost(`http://${address}`, { overrides: { binding: 'GRPC' } })
    for (const { client, send } of [mislabeled, cardless])
      expect([(await send('hi')).state, client.agent.version]).toEqual(['completed', version])
  })

  test('a recorded call is sent again with an edited body, and compared with the other version', async () => {
    const { transport, trace, send } = await connect()
    await send('first')
    const { request } = trace.exchanges.at(-1)
    const body = request.body.replace('first', 'second')
    const resent = await sendAndWait(transport, { ...request, body, resend: { enteredValues: [] } })
    expect(getTaskSnapshot(resent.task).artifacts[0].parts).toEqual([textPart('second')])
    const [{ converted }] = compareVersions(trace, resent, Infinity).rows
    expect(converted.head[0]).toContain(version === '1.0' ? '/a2a.v1.A2AService/' : '/lf.a2a.v1.A2AService/')
  })
})

test('every export is written, and the native and HAR files restore the messages, the error and the trailers', async () => {
  const { client, trace, send } = await connectThroughHost((await startSdkGrpcAgent()).url)
  await send([textPart('a'), textPart('b')])
  expect(await client.listAllTasks()).toHaveLength(1)
  await client.getTask('missing').catch(() => {})
  const options = { language: 'en', agents: [], loadViewerHtml: async () => '' }
  const writeExport = async (name) => (await exportFormats[name].write(trace, options)).join('')
  const summarize = ({ exchanges }) =>
    exchanges.map(({ label, chunks, error, end }) => [label, chunks.length, error, end.trailers])
  for (const name of ['native', 'har']) {
    const imported = await readTraceOrHar(new File([await writeExport(name)], name))
    expect(summarize(imported)).toEqual(summarize(trace))
    expect(getTaskSnapshot(imported.tasks[0]).artifacts).toEqual(getTaskSnapshot(trace.tasks[0]).artifacts)
  }
  expect(await writeExport('md')).toMatch(/GetTask \| NOT\\?_FOUND/)
  expect(await writeExport('mermaid')).toContain('SendStreamingMessage')
  expect(await writeExport('otlp')).toContain('"rpc.response.status_code","value":{"stringValue":"NOT_FOUND"}')
})

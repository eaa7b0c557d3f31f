import { constants } from 'node:http2'
import { gzipSync } from 'node:zlib'
import { StreamResponse } from '@a2a-js/sdk'
import { A2AService } from '@a2a-js/sdk/server/grpc'
import { expect, test } from 'vitest'
import { connectThroughHost, startHttp2Peer, startSdkGrpcAgent } from '../../../../tests/support/grpc-agent'
import { readAllFiles, sendAndWait } from '../../../../tests/support/host'
import { encodeFrame } from '../../../agents/shared/system/grpc-frames'
import { encodeStatus } from '../../../core/protocol/protobuf/status'
import { maskTraceData } from '../../../core/trace/masking/export-mask'

const GRPC_HEAD = { ':status': 200, 'content-type': 'application/grpc' }
const encodeTask = (state) =>
  A2AService.sendStreamingMessage.responseSerialize(
    StreamResponse.fromJSON({ task: { id: 't', contextId: 'c', status: { state: `TASK_STATE_${state}` } } }),
  )

function respond(stream, body, trailers = { 'grpc-status': 0 }) {
  stream.respond(GRPC_HEAD, { waitForTrailers: true })
  stream.once('wantTrailers', () => stream.sendTrailers(trailers)).end(body)
}

/** Returns the exchange of one streaming call to a server that runs `handleStream`. */
async function callPeer(handleStream) {
  const { client, trace } = await connectThroughHost((await startHttp2Peer(handleStream)).url)
  const exchange = await client.openOperation({ operation: 'subscribe', taskId: 't' })
  await trace.waitUntil(() => exchange.end)
  return exchange
}

const working = encodeFrame(encodeTask('WORKING'))

test.each([
  ['no trailers', 'cut', 'without a status', Buffer.alloc(0), {}],
  ['half a message', 'cut', 'inside a message', working.subarray(0, 9), undefined],
  ['a length above the limit', 'too-large', 'limit of 32 MB', Buffer.from([0, 2, 0, 0, 1]), undefined],
  ['invalid protobuf', 'other', 'not a valid lf.a2a.v1.StreamResponse', encodeFrame(Buffer.from([10, 9])), undefined],
  ['invalid compression', 'other', 'not valid gzip', Buffer.from([1, 0, 0, 0, 1, 7]), undefined],
])('a response with %s fails, and keeps the message before it', async (_, cause, text, bytes, trailers) => {
  const { chunks, end } = await callPeer((stream) => respond(stream, Buffer.concat([working, bytes]), trailers))
  expect([chunks.length, end.failure.cause, end.failure.text.en]).toEqual([1, cause, expect.stringContaining(text)])
})

test('a compressed message is decoded, and trailers keep their order and repeated names', async () => {
  const frame = encodeFrame(gzipSync(encodeTask('COMPLETED'))).fill(1, 0, 1)
  const { task, end } = await callPeer((stream) => respond(stream, frame, { 'grpc-status': 0, 'x-cost': ['1', '2'] }))
  expect(task.statuses.at(-1).state).toBe('completed')
  expect(end.trailers.join(' ')).toBe('grpc-status,0 x-cost,1 x-cost,2')
})

test('a response that is not gRPC names its Content-Type or its HTTP error', async () => {
  const respondWithPage = (status) => (stream) => {
    stream.respond({ ':status': status, 'content-type': 'text/html' })
    stream.end('<title>Gateway</title>')
  }
  expect((await callPeer(respondWithPage(200))).end.failure.text.en).toContain('“text/html”, which is not gRPC')
  expect((await callPeer(respondWithPage(502))).error).toEqual({ status: 502, message: 'HTML: Gateway' })
})

test('a stream that the server resets is resumed by a subscription, and the message is sent once', async () => {
  const methods = []
  const peer = await startHttp2Peer((stream, { ':path': path }) => {
    methods.push(path.split('/').at(-1))
    if (methods.length > 1) return respond(stream, encodeFrame(encodeTask('COMPLETED')))
    stream.respond(GRPC_HEAD)
    stream.write(working, () => stream.close(constants.NGHTTP2_CANCEL))
  })
  const { send, trace } = await connectThroughHost(peer.url)
  expect([(await send('hi')).state, methods]).toEqual(['completed', ['SendStreamingMessage', 'SubscribeToTask']])
  expect(trace.findings.map(({ rule }) => rule)).toContain('stream-cut')
})

test('a message above the server’s limit gets the fix', async () => {
  const { url } = await startSdkGrpcAgent({ serverOptions: { 'grpc.max_receive_message_length': 1000 } })
  const { send, trace } = await connectThroughHost(url)
  expect((await send('x'.repeat(2000))).problem.en).toMatch(/gRPC RESOURCE_EXHAUSTED.*raise the limit/)
  expect(trace.findings.map(({ rule }) => rule)).toContain('grpc-error')
})

test('a request that protobuf cannot hold exactly is not sent', async () => {
  const { url, calls } = await startSdkGrpcAgent()
  const { client, transport } = await connectThroughHost(url)
  const getFailure = async (fields) =>
    (await sendAndWait(transport, { ...client.buildSendRequest({ parts: [] }), ...fields })).end.failure.text.en
  expect(await getFailure({ body: '{"metadata":{"id":1234567890123456789}}' })).toContain('1234567890123456789')
  expect(await getFailure({ body: '{"mesage":{}}' })).toContain('"mesage" is unknown')
  expect(await getFailure({ url: `${client.agent.endpoint}a2a.v1.A2AService/Sing` })).toContain('not a gRPC method')
  expect(calls).toEqual([])
})

test('a credential in metadata is sent, and masked where the status or a trailer echoes it', async () => {
  const token = 'tok/en+9f8e7d6c5b4a'
  const received = []
  const peer = await startHttp2Peer((stream, { authorization }) => {
    received.push(authorization)
    const details = [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', metadata: { got: token } }]
    const trailers = Object.fromEntries(encodeStatus({ code: 16, message: `无效 ${authorization}`, details }))
    stream.respond({ ...GRPC_HEAD, ...trailers, 'x-seen': token, 'x-region': 'internal-7' }, { endStream: true })
  })
  const overrides = { binding: 'GRPC', version: '1.0', endpoint: peer.address }
  const headers = [['Authorization', `Bearer ${token}`]]
  const { host, send, trace } = await connectThroughHost(`http://${peer.address}`, { overrides, headers })
  const { problem } = await send('hi')
  expect(received).toEqual([`Bearer ${token}`])
  expect(problem.en).toMatch(/requires a valid credential: 无效 Bearer MASKED_\w+ \(gRPC UNAUTHENTICATED\)/)
  expect(trace.findings.map(({ rule }) => rule)).toContain('credential-needed')
  expect(trace.exchanges.at(-1).end.trailers).toContainEqual([
    'grpc-status-details-bin',
    expect.stringContaining('"got":"MASKED_'),
  ])
  await host.close()
  expect(readAllFiles(host.dataDir)).toContain('internal-7')
  expect(readAllFiles(host.dataDir)).not.toContain('9f8e7d6c5b4a')
  expect(JSON.stringify(maskTraceData(trace, {}))).not.toContain('internal-7')
})

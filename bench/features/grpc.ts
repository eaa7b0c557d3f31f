// gRPC against JSON-RPC, on the same hosted agents.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { connect, type ClientHttp2Session } from 'node:http2'
import { buffer } from 'node:stream/consumers'
import { encodeFrame } from '../../src/agents/shared/system/grpc-frames'
import { encodeMessage } from '../../src/core/protocol/protobuf/messages'
import { findMethod } from '../../src/core/protocol/protobuf/services'
import { CLI_PATH, registerCleanup, runBaton, startNode, startPeer } from '../processes'
import { callRpc, createSendParams } from '../protocol'
import { formatNumber, requireWithinFactor, type BenchmarkResult } from '../table'
import { measureDuration, measureMedians, type Measure } from '../timing'
import { createPrompt, generateTokens } from '../tokens'

const SEND_PATH = '/lf.a2a.v1.A2AService/SendMessage'
const CONCURRENT_CALL_COUNT = 16

/** Returns the response's bytes as text, which contains the strings of its message. */
async function sendGrpcMessage(session: ClientHttp2Session, text: string): Promise<string> {
  const headers = { ':method': 'POST', ':path': SEND_PATH, 'content-type': 'application/grpc', 'a2a-version': '1.0' }
  const message = encodeMessage(findMethod(SEND_PATH)!.input, JSON.stringify(createSendParams(text)))
  return (await buffer(session.request(headers).end(encodeFrame(message)))).toString()
}

function timeSends(callCount: number, sendMessage: (text: string) => Promise<string>): Promise<number> {
  const texts = Array.from({ length: callCount }, () => randomUUID())
  const remainingTexts = texts.values()
  let answerCount = 0
  async function runWorker(): Promise<void> {
    for (const text of remainingTexts) if ((await sendMessage(text)).includes(`hello from a2a: ${text}`)) answerCount++
  }
  return measureDuration(
    () => Promise.all(Array.from({ length: CONCURRENT_CALL_COUNT }, runWorker)),
    () => assert.equal(answerCount, callCount),
  )
}

function timeSendCommand(url: string, binding: string, chunkCount: number): Promise<number> {
  const prompt = createPrompt(chunkCount)
  return measureDuration(
    () => runBaton(['send', url, prompt, '--binding', binding]),
    (stdout) => assert(stdout.includes(generateTokens(prompt).join('')), stdout.slice(-200)),
  )
}

async function compareBindings(label: string, timeGrpc: Measure, timeJsonRpc: Measure): Promise<BenchmarkResult> {
  const [baton, jsonRpcMs] = await measureMedians(3, timeGrpc, timeJsonRpc)
  return { label, unit: 'ms', baton, baseline: ['JSON-RPC', jsonRpcMs], goal: requireWithinFactor(1.5) }
}

export async function* benchmarkGrpc(): AsyncGenerator<BenchmarkResult> {
  const [hello, counterUrl] = await Promise.all([
    startNode([CLI_PATH, 'agent', 'hello', '--grpc', '--json']),
    startPeer('hosted', '--grpc'),
  ])
  const card = (await (
    await fetch(`${hello.url}/.well-known/agent-card.json`, { headers: { 'a2a-version': '1.0' } })
  ).json()) as { supportedInterfaces: { url: string }[] }
  const rpcUrl = card.supportedInterfaces[0]!.url
  const session = connect(hello.url)
  registerCleanup(() => session.destroy())
  for (const callCount of [200, 2000])
    yield compareBindings(
      `${formatNumber(callCount)} blocking sends over gRPC, ${CONCURRENT_CALL_COUNT} at once`,
      () => timeSends(callCount, (text) => sendGrpcMessage(session, text)),
      () => timeSends(callCount, (text) => callRpc(rpcUrl, 'SendMessage', createSendParams(text))),
    )
  for (const chunkCount of [2000, 20_000])
    yield compareBindings(
      `\`baton send\` over gRPC, ${formatNumber(chunkCount)} chunks`,
      () => timeSendCommand(counterUrl, 'GRPC', chunkCount),
      () => timeSendCommand(counterUrl, 'JSONRPC', chunkCount),
    )
}

// Benchmarks of `baton tap` and `baton mock`.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { measureSendRate } from './load'
import { CLI_PATH, createTempDirectory, startNode, startPeer } from './processes'
import { callRpc, createSendParams, parseArtifactChunks } from './protocol'
import { requireRate, type BenchmarkResult, type ScalingResult } from './table'
import { measureDuration, measureMedians, measureScaling } from './timing'
import { createPrompt, generateTokens } from './tokens'

const ROUND_COUNT = 7
const SENDS_PER_ROUND = 10_000
/** aimock compares a message with each of its patterns in turn, so many messages would favour Baton. */
const MOCKED_MESSAGE_COUNT = 20

const getMessageText = (index: number): string => `Message ${index}.`

function listTraceFiles(dataDir: string): string[] {
  const directory = join(dataDir, 'traces')
  return readdirSync(directory).flatMap((name) => (name.endsWith('.baton') ? join(directory, name) : []))
}

/** Returns the path of a trace with `count` different sends to `agentUrl`. */
async function recordSends(agentUrl: string, count: number): Promise<string> {
  const dataDir = createTempDirectory()
  const tap = await startNode([CLI_PATH, 'tap', agentUrl, '--json'], dataDir)
  await measureSendRate(tap.url, count, getMessageText)
  await tap.stop()
  return listTraceFiles(dataDir)[0]!
}

/**
 * A tap forwards all that it has read before it records it, so a short stream has ended before its recording starts.
 * The duration therefore includes a second request, which the tap reads only after that recording.
 */
async function timeRecordedStream(tapUrl: string, chunkCount: number): Promise<number> {
  const prompt = createPrompt(chunkCount)
  async function readStream(): Promise<string> {
    const body = await callRpc(tapUrl, 'SendStreamingMessage', createSendParams(prompt))
    await callRpc(tapUrl, 'SendMessage', createSendParams('ping'))
    return body
  }
  return measureDuration(readStream, (body) => assert.deepEqual(parseArtifactChunks(body), generateTokens(prompt)))
}

export async function* benchmarkTap(): AsyncGenerator<BenchmarkResult | ScalingResult> {
  const bareUrl = await startPeer('bare')
  const proxyUrl = await startPeer('proxy', bareUrl)
  const dataDir = createTempDirectory()
  const tap = await startNode([CLI_PATH, 'tap', bareUrl, '--json'], dataDir)
  const [baton, proxyRate, directRate] = await measureMedians(
    ROUND_COUNT,
    () => measureSendRate(tap.url, SENDS_PER_ROUND),
    () => measureSendRate(proxyUrl, SENDS_PER_ROUND),
    () => measureSendRate(bareUrl, SENDS_PER_ROUND),
  )
  const row = { label: 'Blocking sends through a tap, recorded', unit: 'a second', baton } as const
  yield { ...row, baseline: ['http-proxy-3', proxyRate], target: requireRate(0.75), goal: requireRate(1) }
  yield { ...row, baseline: ['no proxy', directRate] }

  await tap.stop()
  const lines = listTraceFiles(dataDir).flatMap((path) => readFileSync(path, 'utf8').split('\n'))
  const responseCount = lines.filter((line) => line.includes('TASK_STATE_COMPLETED')).length
  assert.equal(responseCount, ROUND_COUNT * SENDS_PER_ROUND, 'The tap has not recorded every response.')

  const streamTap = await startNode([CLI_PATH, 'tap', bareUrl, '--json'])
  yield measureScaling('A stream through `baton tap`, until recorded, by chunks', 2000, (size) =>
    timeRecordedStream(streamTap.url, size),
  )
}

export async function* benchmarkMock(): AsyncGenerator<BenchmarkResult | ScalingResult> {
  const bareUrl = await startPeer('bare')
  const texts = Array.from({ length: MOCKED_MESSAGE_COUNT }, (_, index) => getMessageText(index))
  const aimockUrl = await startPeer('aimock', ...texts)
  const mock = await startNode([CLI_PATH, 'mock', await recordSends(bareUrl, texts.length), '--json'])
  const getText = (index: number): string => texts[index % texts.length]!
  const [baton, aimockRate, bareRate] = await measureMedians(
    ROUND_COUNT,
    () => measureSendRate(mock.url, SENDS_PER_ROUND, getText),
    () => measureSendRate(aimockUrl, SENDS_PER_ROUND, getText),
    () => measureSendRate(bareUrl, SENDS_PER_ROUND, getText),
  )
  const row = { label: 'Blocking sends to a mock', unit: 'a second', baton } as const
  yield { ...row, baseline: ['aimock', aimockRate], target: requireRate(1), goal: requireRate(2) }
  yield { ...row, baseline: ['bare node:http', bareRate] }

  const pathBySize = new Map<number, string>()
  for (const size of [1000, 10_000]) pathBySize.set(size, await recordSends(bareUrl, size))
  yield measureScaling('`baton mock` until ready, by exchanges', 1000, (size) =>
    measureDuration(
      () => startNode([CLI_PATH, 'mock', pathBySize.get(size)!, '--json']),
      (startedMock) => assert.partialDeepStrictEqual(startedMock, { messageCount: size }),
    ),
  )
}

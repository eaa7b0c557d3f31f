// Benchmarks of the hosted agents, over HTTP.
import assert from 'node:assert/strict'
import { statSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { writeTrace } from './inputs'
import { measureSendRate } from './load'
import { CLI_PATH, createTempDirectory, serveBaton, startNode, startPeer, type StartedProcess } from './processes'
import { callRpc, parseArtifactChunks, parseSseEvents, createSendParams, postJson, timeStream } from './protocol'
import { requireSpeedup, requireRate, requireBelow, requireWithinFactor, type BenchmarkResult } from './table'
import { getMedian, measureMedians, measureDuration, type Measure } from './timing'
import { createPrompt, generateTokens } from './tokens'

const getHelloUrl = ({ agents }: StartedProcess): string => `${agents.hello}/a2a/jsonrpc`

export async function* benchmarkStream(): AsyncGenerator<BenchmarkResult> {
  const [hostedUrl, bareUrl, stockUrl] = await Promise.all([startPeer('hosted'), startPeer('bare'), startPeer('stock')])
  const [baton, bareMs, tenfoldMs] = await measureMedians(
    11,
    () => timeStream(hostedUrl, 4000),
    () => timeStream(`${bareUrl}/at-once`, 4000),
    () => timeStream(hostedUrl, 40_000),
  )
  await timeStream(stockUrl, 200)
  const row = { label: 'A hosted agent streams 4,000 chunks', unit: 'ms', baton } as const
  yield { ...row, baseline: ['stock SDK server', await timeStream(stockUrl, 4000)], target: requireSpeedup(100) }
  yield {
    ...row,
    baseline: ['bare node:http, one write', bareMs],
    target: requireWithinFactor(2),
    goal: requireWithinFactor(1.5),
  }
  const label = 'A hosted agent streams 40,000 chunks'
  yield { label, unit: 'ms', baton: tenfoldMs, baseline: ['4,000 chunks', baton], target: requireWithinFactor(12) }
}

export async function* benchmarkAgentFile(): AsyncGenerator<BenchmarkResult> {
  const [fileAgent, hostedUrl] = await Promise.all([
    startNode([CLI_PATH, 'agent', 'bench/peers/agent-file.ts', '--json']),
    startPeer('hosted'),
  ])
  const [baton, builtInMs] = await measureMedians(
    7,
    () => timeStream(fileAgent.url, 20_000),
    () => timeStream(hostedUrl, 20_000),
  )
  const label = 'An agent file streams 20,000 chunks'
  yield { label, unit: 'ms', baton, baseline: ['a built-in agent', builtInMs], target: requireWithinFactor(2) }
}

export async function* benchmarkRelay(): AsyncGenerator<BenchmarkResult> {
  const modelUrl = `${await startPeer('bare')}/at-once/v1`
  const dataDir = createTempDirectory()
  const { agents } = await serveBaton(dataDir, { LLM_BASE_URL: modelUrl, LLM_MODEL: 'bare' })
  const createReadMeasure =
    (read: (prompt: string) => Promise<string[]>): Measure =>
    () => {
      const prompt = createPrompt(20_000)
      return measureDuration(
        () => read(prompt),
        (chunks) => assert.equal(chunks.join('').trim(), generateTokens(prompt).join('')),
      )
    }
  const [baton, directMs] = await measureMedians(
    11,
    createReadMeasure(async (prompt) =>
      parseArtifactChunks(await callRpc(agents.writer!, 'SendStreamingMessage', createSendParams(prompt))),
    ),
    createReadMeasure(async (content) =>
      parseSseEvents(await postJson(modelUrl, { messages: [{ content }] })).map(
        (event) => JSON.parse(event).choices[0].delta.content,
      ),
    ),
  )
  const traceFileNames = readdirSync(join(dataDir, 'traces'))
  assert(
    traceFileNames.some((name) => statSync(join(dataDir, 'traces', name)).size > 11 * 20_000 * 100),
    'No trace file is large enough to hold the relayed tokens.',
  )
  const label = 'The Writer relays 20,000 model tokens, recording'
  yield {
    label,
    unit: 'ms',
    baton,
    baseline: ['reading the model', directMs],
    target: requireWithinFactor(5),
    goal: requireWithinFactor(2),
  }
}

export async function* benchmarkSends(): AsyncGenerator<BenchmarkResult> {
  const helloUrl = getHelloUrl(await serveBaton())
  const stockUrl = await startPeer('stock')
  const [baton, stockRate] = await measureMedians(
    7,
    () => measureSendRate(helloUrl, 4000),
    () => measureSendRate(stockUrl, 4000),
  )
  const label = 'Blocking sends, 16 at once, recorded and stored'
  yield {
    label,
    unit: 'a second',
    baton,
    baseline: ['stock SDK server', stockRate],
    target: requireRate(2),
    goal: requireRate(3),
  }
}

export async function* benchmarkStartup(): AsyncGenerator<BenchmarkResult> {
  const emptyDataDir = createTempDirectory()
  const populatedDataDir = createTempDirectory()
  for (let run = 0; run < 1000; run++) writeTrace(join(populatedDataDir, 'traces'), 100)
  const seedingHost = await serveBaton(populatedDataDir)
  await measureSendRate(getHelloUrl(seedingHost), 1000)
  await seedingHost.stop()

  const memorySamples: number[][] = [[], [], []]
  const expressArgs = ['-e', "require('express'); console.log('{}'); setTimeout(() => {}, 60_000)"]
  const createStartupMeasure =
    (index: number, args: string[], dataDir: string): Measure =>
    async () => {
      const startMs = performance.now()
      const { agents, getMemoryMb, stop } = await startNode(args, dataDir)
      const durationMs = performance.now() - startMs
      if (args !== expressArgs) assert.equal(Object.keys(agents).length, 5)
      memorySamples[index]!.push(getMemoryMb())
      await stop()
      return durationMs
    }
  const serveArgs = [CLI_PATH, 'serve', '--json']
  const durationsMs = await measureMedians(
    9,
    createStartupMeasure(0, serveArgs, emptyDataDir),
    createStartupMeasure(1, expressArgs, emptyDataDir),
    createStartupMeasure(2, serveArgs, populatedDataDir),
  )
  const metrics = [
    { label: 'Start to all agents ready', unit: 'ms', values: durationsMs, target: requireWithinFactor(4) },
    { label: 'Memory when ready', unit: 'MB', values: memorySamples.map(getMedian), target: requireBelow(200, 'MB') },
  ] as const
  for (const { label, unit, values, target } of metrics) {
    const [baton, expressOnly, withStoredRuns] = values
    const goal = requireWithinFactor(2)
    yield { label, unit, baton: baton!, baseline: ['node loading express', expressOnly!], target, goal }
    yield {
      label: `${label}, 1,000 stored runs`,
      unit,
      baton: withStoredRuns!,
      baseline: ['none stored', baton!],
      target: requireWithinFactor(1.1),
    }
  }
}

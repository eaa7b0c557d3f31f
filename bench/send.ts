// Benchmarks of `baton send`. A duration is that of the whole process, from start to exit.
import assert from 'node:assert/strict'
import { CLI_PATH, createTempDirectory, runBaton, runProcess, startNode, startPeer } from './processes'
import { callRpc, createSendParams, parseArtifactChunks, parseSseEvents } from './protocol'
import { requireSpeedup, requireWithinFactor, type BenchmarkResult } from './table'
import { measureDuration, measureMedians, type Measure } from './timing'
import { createMessagesPrompt, createPrompt, generateTokens, getLastWord } from './tokens'

const LONG_CHUNK_COUNT = 50_000
const MESSAGE_COUNT = 1600
const HEAP_LIMIT_OPTION = '--max-old-space-size=1024'
const PRINT_PEAK_MEMORY = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))"

function timeSend(url: string, chunkCount: number, dataDir: string): Promise<number> {
  const prompt = createPrompt(chunkCount)
  return measureDuration(
    () => runBaton(['send', url, prompt], dataDir),
    (stdout) => assert.equal(stdout, `${generateTokens(prompt).join('')}\n`),
  )
}

function timeOfficialCli(executablePath: string, url: string, dataDir: string): Promise<number> {
  const prompt = createPrompt(LONG_CHUNK_COUNT)
  return measureDuration(
    () => runProcess(executablePath, ['send', url, prompt, '--stream'], dataDir),
    (stdout) => assert(stdout.includes(getLastWord(prompt)), stdout.slice(-200)),
  )
}

function timeReadAndParse(url: string): Promise<number> {
  const params = createSendParams(createPrompt(LONG_CHUNK_COUNT))
  return measureDuration(
    () => callRpc(url, 'SendStreamingMessage', params).then(parseArtifactChunks),
    (chunks) => assert.equal(chunks.length, LONG_CHUNK_COUNT),
  )
}

/** Returns the peak resident set size in megabytes. */
async function measureSendMemory(url: string, messageCount: number): Promise<number> {
  const prompt = createMessagesPrompt(messageCount)
  const args = [HEAP_LIMIT_OPTION, '--import', PRINT_PEAK_MEMORY, CLI_PATH, 'send', url, prompt]
  const stdout = await runProcess(process.execPath, args)
  const answer = generateTokens(prompt).join('')
  assert(stdout.startsWith(answer), stdout.slice(-200))
  return Number(stdout.slice(answer.length)) / 1024
}

/** Returns the resident set size in megabytes, when the tap has reduced the stream and forwarded a later request. */
async function measureTapMemory(url: string, messageCount: number): Promise<number> {
  const tap = await startNode([HEAP_LIMIT_OPTION, CLI_PATH, 'tap', url, '--json'])
  for (const count of [messageCount, 1]) {
    const body = await callRpc(tap.url, 'SendStreamingMessage', createSendParams(createMessagesPrompt(count)))
    assert.equal(parseSseEvents(body).length, count)
  }
  const memoryMb = tap.getMemoryMb()
  await tap.stop()
  return memoryMb
}

async function measureShortAnswer(url: string, dataDir: string): Promise<BenchmarkResult> {
  const timeEmptyNode: Measure = () =>
    measureDuration(
      () => runProcess(process.execPath, ['-e', '0'], dataDir),
      (stdout) => assert.equal(stdout, ''),
    )
  const [baton, emptyNode] = await measureMedians(11, () => timeSend(url, 5, dataDir), timeEmptyNode)
  return {
    label: '`baton send`, a short answer',
    unit: 'ms',
    baton,
    baseline: ['`node -e 0`', emptyNode],
    target: requireWithinFactor(2.5),
    goal: requireWithinFactor(1.5),
  }
}

/** The baseline is the official CLI if A2A_CLI is the path of its executable. Only that baseline has a target. */
async function measureLongAnswer(url: string, dataDir: string): Promise<BenchmarkResult> {
  const cliPath = process.env.A2A_CLI
  const [baton, baseline] = await measureMedians(
    5,
    () => timeSend(url, LONG_CHUNK_COUNT, dataDir),
    () => (cliPath ? timeOfficialCli(cliPath, url, dataDir) : timeReadAndParse(url)),
  )
  const result = { label: '`baton send`, 50,000 chunks', unit: 'ms', baton } as const
  if (!cliPath) return { ...result, baseline: ['reading and parsing', baseline] }
  return { ...result, baseline: ['the `a2a` CLI', baseline], target: requireSpeedup(1.5), goal: requireSpeedup(2) }
}

export async function* benchmarkSendCommand(): AsyncGenerator<BenchmarkResult> {
  const url = await startPeer('bare')
  const dataDir = createTempDirectory()
  yield measureShortAnswer(url, dataDir)
  yield measureLongAnswer(url, dataDir)
  for (const [command, measureMemory] of Object.entries({ send: measureSendMemory, tap: measureTapMemory })) {
    const [baton, baseline] = await measureMedians(
      3,
      () => measureMemory(url, 10 * MESSAGE_COUNT),
      () => measureMemory(url, MESSAGE_COUNT),
    )
    yield {
      label: `Memory of \`baton ${command}\`, 16,000 tokens with one Message each`,
      unit: 'MB',
      baton,
      baseline: ['1,600 tokens', baseline],
      target: requireWithinFactor(2),
      goal: requireWithinFactor(1.1),
    }
  }
}

// Watch, test, diff and history on the command line.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory, runBaton, runProcess, startPeer } from '../processes'
import { formatNumber, type BenchmarkResult, type ScalingResult } from '../table'
import { measureDuration, measureMedians, measureScaling } from '../timing'
import { createHistory, writeTestFile, writeTracePair } from './inputs'

/** The durations are the program's own, so they exclude start-up. */
async function measureWatch(agentUrl: string, callCount: number): Promise<BenchmarkResult> {
  const programArgs = ['--no-warnings', 'bench/peers/caller.ts', agentUrl, String(callCount)]
  async function timeWatchedProgram(): Promise<number> {
    const dataDir = createTempDirectory()
    const stdout = await runBaton(['watch', '--', process.execPath, ...programArgs], dataDir)
    const fileName = readdirSync(join(dataDir, 'traces')).find((name) => name.endsWith('.baton'))!
    assert.equal(
      readFileSync(join(dataDir, 'traces', fileName), 'utf8').match(/TASK_STATE_COMPLETED/g)?.length,
      callCount,
    )
    return Number(stdout)
  }
  const [baton, directMs] = await measureMedians(3, timeWatchedProgram, async () =>
    Number(await runProcess(process.execPath, programArgs)),
  )
  const label = `A program makes ${formatNumber(callCount)} streaming calls under \`baton watch\``
  return { label, unit: 'ms', baton, baseline: ['not watched', directMs] }
}

function timeTest(testCount: number): Promise<number> {
  const dataDir = createTempDirectory()
  const path = writeTestFile(dataDir, testCount)
  return measureDuration(
    () => runBaton(['test', path, '--json'], dataDir),
    (stdout) => assert.equal(JSON.parse(stdout).tests.length, testCount),
  )
}

function timeDiff(callCount: number): Promise<number> {
  const paths = writeTracePair(createTempDirectory(), callCount)
  return measureDuration(
    // The exit status is 1, because the traces differ.
    () => runBaton(['diff', ...paths, '--json']).catch(({ stdout }: { stdout: string }) => stdout),
    (stdout) => assert(JSON.parse(stdout).changes.length >= callCount / 10, stdout.slice(0, 200)),
  )
}

const timeSearch = (dataDir: string, traceCount: number): Promise<number> =>
  measureDuration(
    () => runBaton(['history', '--search', `end${traceCount}`, '--json'], dataDir),
    (stdout) => assert.deepEqual(stdout.match(/Order \d+/g), [`Order ${traceCount}`]),
  )

export async function* benchmarkFeatureCommands(): AsyncGenerator<BenchmarkResult | ScalingResult> {
  const agentUrl = await startPeer('bare')
  for (const callCount of [50, 500]) yield measureWatch(agentUrl, callCount)
  yield measureScaling('`baton test`, by tests', 20, timeTest)
  yield measureScaling('`baton diff`, by calls in each trace', 150, timeDiff)
  const indexedDirectories = new Map<number, string>()
  yield measureScaling('First `baton history --search`, by traces', 100, (traceCount) => {
    const dataDir = createHistory(traceCount)
    indexedDirectories.set(traceCount, dataDir)
    return timeSearch(dataDir, traceCount)
  })
  yield measureScaling('Later `baton history --search`, by traces', 100, (traceCount) =>
    timeSearch(indexedDirectories.get(traceCount)!, traceCount),
  )
}

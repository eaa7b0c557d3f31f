// Usage: npm run bench [-- NAME... | --save]. See docs/performance.md.
import { readFileSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os'
import { parseArgs } from 'node:util'
import { benchmarkAgentFile, benchmarkRelay, benchmarkSends, benchmarkStartup, benchmarkStream } from './agents'
import { benchmarkBurst, benchmarkCanvas } from './canvas'
import { benchmarkCommands, benchmarkFormats } from './commands'
import { benchmarkFlows } from './flows'
import { benchmarkFeatures } from './features'
import { benchmarkHistoryIndex } from './history'
import { benchmarkLibrary } from './library'
import { cleanUp } from './processes'
import { benchmarkMock, benchmarkTap } from './proxies'
import { benchmarkSendCommand } from './send'
import { benchmarkSharing } from './sharing'
import { formatNumber, formatTables, type BenchmarkResult, type ScalingResult } from './table'
import { benchmarkTaskDisk, benchmarkTasks } from './tasks'
import { benchmarkHistory, benchmarkTrace } from './traces'

type Benchmark = () => AsyncGenerator<BenchmarkResult | ScalingResult>

/**
 * `--save` runs these, and writes their rows that have a target. Those that time a process start are first, because
 * spawning takes longer once the later ones have grown this process's memory.
 */
const savedBenchmarks: Record<string, Benchmark> = {
  'send-command': benchmarkSendCommand,
  start: benchmarkStartup,
  flows: benchmarkFlows,
  library: benchmarkLibrary,
  sends: benchmarkSends,
  stream: benchmarkStream,
  tap: benchmarkTap,
  mock: benchmarkMock,
  burst: benchmarkBurst,
  trace: () => benchmarkTrace(100_000, 3, 'target'),
}

const benchmarks: Record<string, Benchmark> = {
  ...savedBenchmarks,
  'agent-file': benchmarkAgentFile,
  relay: benchmarkRelay,
  commands: benchmarkCommands,
  formats: benchmarkFormats,
  tasks: () => benchmarkTasks(10_000),
  turns: benchmarkTaskDisk,
  history: benchmarkHistory,
  search: benchmarkHistoryIndex,
  canvas: benchmarkCanvas,
  sharing: benchmarkSharing,
  features: benchmarkFeatures,
  million: () => benchmarkTrace(1_000_000, 1, 'goal'),
  'million-tasks': () => benchmarkTasks(100_000),
}
const REPORT_PATH = 'docs/performance.md'

const { values, positionals } = parseArgs({ allowPositionals: true, options: { save: { type: 'boolean' } } })
const knownNames = Object.keys(benchmarks)
const defaultNames = values.save
  ? Object.keys(savedBenchmarks)
  : knownNames.filter((name) => !name.startsWith('million'))
const names = positionals.length > 0 ? positionals : defaultNames
if (names.some((name) => !knownNames.includes(name)) || (values.save && positionals.length > 0)) {
  console.error(`Give --save, or any of: ${knownNames.join(', ')}.`)
  process.exit(2)
}

const machineDescription =
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${formatNumber(totalmem() / 2 ** 30)} GB, ${type()}, ` +
  `Node ${process.versions.node}. The load average was ${formatNumber(loadavg()[0]!)} at the start.\n`
process.once('SIGINT', () => void cleanUp().then(() => process.exit(130)))
const results: (BenchmarkResult | ScalingResult)[] = []
for (const name of names)
  try {
    console.error(`Measuring ${name}…`)
    for await (const result of benchmarks[name]!()) results.push(result)
  } catch (error) {
    console.error(error)
    process.exitCode = 1
  } finally {
    await cleanUp()
  }

const formatReport = (rows: typeof results): string => [machineDescription, ...formatTables(rows)].join('\n')
console.log(formatReport(results))
if (values.save && !process.exitCode) {
  const report = formatReport(results.filter((result) => 'target' in result && result.target))
  writeFileSync(REPORT_PATH, readFileSync(REPORT_PATH, 'utf8').replace(/(?<=## Figures\n\n).*?(?=\n## )/s, report))
}

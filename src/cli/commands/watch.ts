import type { Command } from 'commander'
import type { CallCounts } from '../actions/start-watch'
import { collectValues } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { runWrapperCommand } from '../terminal/run-command'
import { createTapPortOption, formatTapAddress } from '../terminal/tap-options'
import { addTraceFileOptions, toTraceCopyOptions, type TraceFileOptions } from '../terminal/trace-file'

const TAP_OFFER = 'add --tap URL --port PORT for each server, and give the program the tap’s URL'
const CALL_LABELS = { a2a: 'A2A', model: 'model', mcp: 'MCP', search: 'search', http: 'other', tunnel: 'tunnelled' }

interface WatchCommandOptions extends TraceFileOptions {
  tap?: string[]
  port?: number[]
}

export function registerCommand(program: Command): void {
  const command = program
    .command('watch')
    .description('run a program behind a proxy, and record its A2A, model and MCP calls in one trace')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .option('--tap <url>', 'also tap this server, for HTTPS or a Go program; may be repeated', collectValues)
    .addOption(createTapPortOption())
  addTraceFileOptions(command).action(runWatchCommand)
}

function formatSummary(traceId: string, callCounts: CallCounts): string {
  if (callCounts.size === 0)
    return `No call went through the proxy. Go programs and some HTTP libraries bypass it. To record those, ${TAP_OFFER}.`
  const counts = [...callCounts].map(([kind, count]) => `${count} ${CALL_LABELS[kind]}`)
  return `Recorded calls: ${counts.join(', ')}. The trace is ${traceId}.`
}

async function runWatchCommand(commandLine: string[], options: WatchCommandOptions): Promise<void> {
  const [{ startWatch }, { runChildProcess }] = await Promise.all([
    import('../actions/start-watch'),
    import('../terminal/child-process'),
  ])
  await runWrapperCommand(async (getHost) => {
    const watch = await startWatch(getHost, {
      commandLine,
      environment: process.env,
      tapUrls: options.tap,
      ports: options.port,
      traceCopy: toTraceCopyOptions(options),
    })
    for (const tap of watch.taps) printProgress(`baton: ${formatTapAddress(tap)}`)
    const shouldOfferTaps = watch.isGoProgram && watch.taps.length === 0
    if (shouldOfferTaps)
      printProgress(
        `baton: This is a Go program, and Go sends no call to localhost through a proxy. To record those, ${TAP_OFFER}.`,
      )
    const { exitStatus, hasStarted } = await runChildProcess(commandLine, watch.environment)
    const { traceId, callCounts } = await watch.stop()
    const isOfferRepeated = shouldOfferTaps && callCounts.size === 0
    if (hasStarted && !isOfferRepeated) printProgress(`baton: ${formatSummary(traceId, callCounts)}`)
    return exitStatus
  })
}

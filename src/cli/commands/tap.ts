import type { Command } from 'commander'
import type { Fault } from '../../core/protocol/faults'
import type { Exchange } from '../../core/trace/exchange'
import { createFaultOption } from '../terminal/fault-option'
import { formatFinding, printProgress } from '../terminal/output'
import { runServerCommand, type OutputOptions } from '../terminal/run-command'
import { createTapPortOption, formatTapAddress } from '../terminal/tap-options'
import { addTraceFileOptions, toTraceCopyOptions, type TraceFileOptions } from '../terminal/trace-file'

interface TapCommandOptions extends OutputOptions, TraceFileOptions {
  port?: number[]
  fault?: Fault[]
}

export function registerCommand(program: Command): void {
  const command = program
    .command('tap')
    .description('run a proxy for each agent, and record the traffic of other clients in one trace')
    .argument('<url...>', 'each agent’s URL, or a hosted agent’s id')
    .addOption(createTapPortOption())
    .addOption(createFaultOption())
  addTraceFileOptions(command).option('--json', 'print one line of JSON when ready').action(runTapCommand)
}

async function runTapCommand(agents: string[], options: TapCommandOptions): Promise<void> {
  const { startTaps } = await import('../actions/start-tap')
  const formatLabel = ({ request, label }: Exchange): string => (agents.length > 1 ? `${request.to}  ${label}` : label)
  await runServerCommand(options, async (getHost) => {
    const result = await startTaps(getHost, {
      agents,
      ports: options.port,
      faults: options.fault,
      traceCopy: toTraceCopyOptions(options),
      onFinding: (finding, exchange) => printCallLine(`${formatLabel(exchange)}  ${formatFinding(finding)}`),
      onExchangeEnd: (exchange, chunkCount) =>
        printCallLine(`${formatLabel(exchange)}  ${formatOutcome(exchange, chunkCount)}`),
    })
    return { json: result, text: result.taps.map(formatTapAddress).join('\n') }
  })
}

const pendingLines: string[] = []

/** The lines of one tick share one write. */
function printCallLine(line: string): void {
  if (pendingLines.push(line) === 1) process.nextTick(() => printProgress(pendingLines.splice(0).join('\n')))
}

function formatOutcome({ response, end, error }: Exchange, chunkCount: number): string {
  const eventCountText = chunkCount > 1 ? `${chunkCount} events` : undefined
  return [response?.status, eventCountText, end?.failure?.text.en ?? error?.message].filter(Boolean).join('  ')
}

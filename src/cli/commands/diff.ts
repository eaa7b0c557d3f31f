import type { Command } from 'commander'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { showPercentage } from '../terminal/status-line'

export function registerCommand(program: Command): void {
  program
    .command('diff')
    .description('compare two traces, ignoring ids and timing; exits with status 1 if they differ')
    .argument('<trace>', 'a trace or HAR file, or an id from baton history')
    .argument('<other-trace>', 'the trace to compare it with')
    .option('--json', 'print one JSON value')
    .action(runDiffCommand)
}

async function runDiffCommand(left: string, right: string, options: OutputOptions): Promise<void> {
  const [{ diffTraces, toComparisonJson }, { formatComparison }] = await Promise.all([
    import('../actions/diff-traces'),
    import('../terminal/comparison-report'),
  ])
  await runCommand(options, async (getHost) => {
    const comparison = await diffTraces(getHost, { left, right, onStep: showPercentage })
    return {
      json: toComparisonJson(comparison),
      text: options.json ? '' : formatComparison(comparison),
      outcome: comparison.same ? 'completed' : 'failed',
    }
  })
}

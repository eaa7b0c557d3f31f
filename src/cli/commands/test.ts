import type { Command } from 'commander'
import { addAgentOptions, collectValues, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { runCommand } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'
import { showStatusLine } from '../terminal/status-line'
import { addKeepContentOption, printMaskedCount } from '../terminal/trace-file'

interface TestCommandOptions extends ConnectionOptions {
  agent?: string[]
  repeat?: number
  junit?: string
  traces?: string
}

export function registerCommand(program: Command): void {
  const command = program
    .command('test')
    .description('run test files against their agents or flows')
    .argument('<file...>', 'test files, or directories with *.test.yaml files')
    .option('--agent <agent>', 'test this agent instead of the file’s; may be repeated', collectValues)
    .option('--repeat <count>', 'run each test this many times, for a pass rate and latency percentiles', Number)
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--traces <directory>', 'also write the trace of each failure to this directory')
  addKeepContentOption(addAgentOptions(command)).option('--json', 'print one JSON value').action(runTestCommand)
}

async function runTestCommand(paths: string[], options: TestCommandOptions): Promise<void> {
  const [{ runTests, toTestReportJson }, { formatTestReport }] = await Promise.all([
    import('../actions/run-tests'),
    import('../terminal/test-report'),
  ])
  const { agent: agents = [], repeat, junit, traces, keepContent } = options
  await runCommand(options, async (getHost) => {
    const result = await runTests(getHost, {
      paths,
      agents,
      repeat,
      connection: toAgentConnection('', options),
      junitPath: junit,
      traceDirectory: traces,
      keepContent,
      signal: createInterruptSignal(),
      onProgress({ finishedRunCount, totalRunCount }) {
        showStatusLine(`Run ${finishedRunCount + 1} of ${totalRunCount}`)
      },
    })
    for (const [path, maskedCount] of result.maskedCountByPath) printMaskedCount(maskedCount, path)
    return {
      json: toTestReportJson(result),
      text: formatTestReport(result, agents.length > 1),
      outcome: result.passed ? 'completed' : 'failed',
    }
  })
}

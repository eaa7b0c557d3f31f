import type { Command } from 'commander'
import { addConnectionOptions, parseSeconds, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { runCommand } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'

interface CheckCommandOptions extends ConnectionOptions {
  text?: string
  timeout?: number
}

export function registerCommand(program: Command): void {
  const command = program
    .command('check')
    .description('test a card’s claims against the agent’s behaviour; sends up to two real messages')
    .argument('<agent>', 'a hosted agent’s id, a URL, or a card file')
    .option('--text <text>', 'the message to send (default: the card’s first example)')
    .option('--timeout <seconds>', 'how long a task may run before it is canceled (default: 60)', parseSeconds)
  addConnectionOptions(command).action(runCheckCommand)
}

async function runCheckCommand(agent: string, options: CheckCommandOptions): Promise<void> {
  const [{ runChecks, toCheckReportJson }, { formatCheckReport }] = await Promise.all([
    import('../actions/run-checks'),
    import('../../core/client/checks/check'),
  ])
  await runCommand(options, async (getHost) => {
    const report = await runChecks(getHost, {
      ...toAgentConnection(agent, options),
      text: options.text,
      timeoutSeconds: options.timeout,
      signal: createInterruptSignal(),
    })
    return {
      json: toCheckReportJson(report),
      text: formatCheckReport(report, 'en'),
      outcome: report.passed ? 'completed' : 'failed',
    }
  })
}

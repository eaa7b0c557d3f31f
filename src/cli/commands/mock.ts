import { Option, type Command } from 'commander'
import type { Fault } from '../../core/protocol/faults'
import { mockSpeeds, type MockSpeed } from '../../core/trace/mock-speed'
import { createFaultOption } from '../terminal/fault-option'
import { parsePort } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { runServerCommand, type OutputOptions } from '../terminal/run-command'

interface MockCommandOptions extends OutputOptions {
  agent?: string
  port?: number
  fault?: Fault[]
  speed: MockSpeed
}

export function registerCommand(program: Command): void {
  program
    .command('mock')
    .description('serve an agent’s recorded exchanges, or the examples of a card')
    .argument('<trace|card>', 'a trace or HAR file, an id from baton history, or a card file')
    .option('--agent <name>', 'the id or name of the agent, if the trace has several')
    .option('--port <port>', 'the port to listen on; a free port if it is omitted or in use', parsePort)
    .addOption(new Option('--speed <speed>', 'the speed of the responses').choices(mockSpeeds).default('full'))
    .addOption(createFaultOption())
    .option('--json', 'print one line of JSON when ready')
    .action(runMockCommand)
}

async function runMockCommand(source: string, options: MockCommandOptions): Promise<void> {
  const { serveMock } = await import('../actions/serve-mock')
  const { agent, port, speed, fault: faults } = options
  await runServerCommand(options, async (getHost) => {
    const { close, ...mock } = await serveMock(getHost, {
      source,
      agent,
      port,
      speed,
      faults,
      onMismatch: printProgress,
    })
    if (port && new URL(mock.url).port !== String(port)) printProgress(`Port ${port} is taken.`)
    const content = mock.messageCount > 0 ? `recorded messages: ${mock.messageCount}` : 'from its card alone'
    return { json: mock, text: `The mock of ${mock.name} (${content}) is ready at ${mock.url}`, close }
  })
}

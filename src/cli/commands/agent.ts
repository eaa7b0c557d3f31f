import { Option, type Command } from 'commander'
import type { LoadEvent } from '../../agents/file-agent/module-loader'
import type { AgentOptions } from '../../agents/server/start'
import type { Fault } from '../../core/protocol/faults'
import { createFaultOption } from '../terminal/fault-option'
import { parsePort } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { runServerCommand, type OutputOptions } from '../terminal/run-command'

interface AgentCommandOptions extends OutputOptions, AgentOptions {
  watch?: boolean
  exec?: string
  name?: string
  description?: string
  fault?: Fault[]
}

export function registerCommand(program: Command): void {
  program
    .command('agent')
    .description('serve an agent file, a command, a hosted agent or a flow')
    .argument('[id|flow|file]', 'an agent file (.ts or .js), a hosted agent’s id, or a flow’s name or file')
    .option('--watch', 'reload the agent file when it, or a file that it imports, is saved')
    .option('--exec <command>', 'run this command for each message, with the text on stdin; stdout is the answer')
    .option('--name <name>', 'the name in the card of an --exec agent')
    .option('--description <text>', 'the description in the card of an --exec agent')
    .option('--port <port>', 'the port to listen on; a free port if it is in use', parsePort)
    .option('--host <address>', 'the address to listen on; a non-loopback address requires a token')
    .option('--public-url <url>', 'the URL to publish in the card, for an agent behind a reverse proxy')
    .option('--grpc', 'also serve gRPC, on the same port')
    .addOption(new Option('--token <token>', 'the bearer token that callers must send').env('BATON_AGENT_TOKEN'))
    .addOption(createFaultOption())
    .option('--json', 'print one line of JSON when ready')
    .action(runAgentCommand)
}

function printLoadEvent(event: LoadEvent): void {
  if (event.kind === 'loaded') return printProgress(`Reloaded ${event.fields.title.en}.`)
  printProgress(event.cause.en)
  if (event.hasPreviousVersion) printProgress('The previous version still answers.')
}

async function runAgentCommand(source: string | undefined, options: AgentCommandOptions): Promise<void> {
  const { json, exec, name, description, fault: faults, ...params } = options
  const { serveAgent } = await import('../actions/serve-agent')
  await runServerCommand({ json }, async (getHost) => {
    const { id, title, url, origin, port } = await serveAgent(getHost, {
      ...params,
      name: source,
      command: exec,
      card: { name, description },
      faults,
      onLoadEvent: printLoadEvent,
    })
    if (params.port && port !== params.port) printProgress(`Port ${params.port} is taken.`)
    return { json: { id, url, origin, port }, text: `${title.en} is ready at ${url}` }
  })
}

import type { Command } from 'commander'
import type { ServeAppResult } from '../actions/serve-app'
import { parsePort } from '../terminal/options'
import { runServerCommand, type OutputOptions } from '../terminal/run-command'

interface ServeCommandOptions extends OutputOptions {
  port?: number
}

export function registerCommand(program: Command): void {
  program
    .command('serve')
    .description('start the agents, and serve the app for a browser')
    .option('--port <port>', 'the port for the app; a free port if it is omitted or in use', parsePort)
    .option('--json', 'print one line of JSON when ready')
    .action(runServeCommand)
}

export async function runServeCommand({ json, port }: ServeCommandOptions): Promise<void> {
  const { serveApp, toServeAppJson } = await import('../actions/serve-app')
  await runServerCommand({ json, freePorts: false }, async (getHost) => {
    const result = await serveApp(getHost, { port })
    return { json: toServeAppJson(result), text: formatReadyMessage(result), close: result.close }
  })
}

function formatReadyMessage({ url, agentListUrl, hostedAgents }: ServeAppResult): string {
  const idWidth = Math.max(...hostedAgents.map(({ id }) => id.length))
  const agentLines = hostedAgents.map((agent) => `  ${agent.id.padEnd(idWidth)}  ${agent.problem?.en ?? agent.url}`)
  return [`Baton is ready. Open ${url}`, '', ...agentLines, '', `They are listed at ${agentListUrl}`, ''].join('\n')
}

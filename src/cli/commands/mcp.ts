import type { Command } from 'commander'

export function registerCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve Baton’s functions as MCP tools on stdio, for a coding assistant')
    .action(runMcpCommand)
}

async function runMcpCommand(): Promise<void> {
  const { runMcpServer } = await import('../mcp/server')
  await runMcpServer()
}

import type { Command } from 'commander'
import type { RegistryLogin } from '../../core/host-api/registries'
import { createInputError } from '../actions/shared/input-error'
import { collectValues, parseHeaderOption } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'
import { formatTable } from '../terminal/table'

interface DiscoverCommandOptions extends OutputOptions {
  search?: string
  namespace?: string
  user?: string
  header?: string[]
}

export function registerCommand(program: Command): void {
  program
    .command('discover')
    .description('list the agents of a Nacos registry, or of a JSON list')
    .argument('<registry>', 'the URL of a Nacos server, or the URL or file of a JSON list of cards or addresses')
    .option('--search <text>', 'list only the agents that have these words in their name, description or skills')
    .option('--namespace <id>', 'the Nacos namespace (default: public)')
    .option('--user <name[:password]>', 'log in; the default password is BATON_REGISTRY_PASSWORD')
    .option(
      '-H, --header <"Name: value">',
      'send a header, to the registry’s origin only; may be repeated',
      collectValues,
    )
    .option('--json', 'print one JSON value')
    .action(runDiscoverCommand)
}

function parseUserOption(text: string): RegistryLogin {
  const [user = '', ...passwordParts] = text.split(':')
  const password = passwordParts.length > 0 ? passwordParts.join(':') : process.env.BATON_REGISTRY_PASSWORD
  if (password === undefined)
    throw createInputError('--user needs a password. Set BATON_REGISTRY_PASSWORD, or give --user NAME:PASSWORD.')
  return { user, password }
}

async function runDiscoverCommand(registry: string, options: DiscoverCommandOptions): Promise<void> {
  const { discoverAgents, toRegistryAgentJson } = await import('../actions/discover-agents')
  await runCommand(options, async (getHost) => {
    const { agents, warnings } = await discoverAgents(getHost, {
      registry,
      search: options.search,
      namespace: options.namespace,
      login: options.user === undefined ? undefined : parseUserOption(options.user),
      headers: options.header?.map(parseHeaderOption),
      signal: createInterruptSignal(),
    })
    for (const { en } of warnings) printProgress(en)
    if (agents.length === 0)
      printProgress(
        options.search ? 'No agent matches that text.' : 'The registry lists no agent. For Nacos, check --namespace.',
      )
    return {
      json: { agents: agents.map(toRegistryAgentJson), warnings: warnings.map(({ en }) => en) },
      text: formatTable(agents.map(({ name, url, description }) => [name, url, description])),
      outcome: agents.length === 0 && warnings.length > 0 ? 'failed' : 'completed',
    }
  })
}

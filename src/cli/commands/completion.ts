import { Argument, type Command } from 'commander'
import type { HostProvider } from '../actions/shared/with-host'
import type { Candidate } from '../terminal/completion/candidates'
import { runCommand } from '../terminal/run-command'

/** Each script passes the words up to the cursor to `baton __complete`, so it stays correct when Baton is updated. */
const scriptLoaders = {
  bash: () => import('../terminal/completion/baton.bash?raw'),
  zsh: () => import('../terminal/completion/baton.zsh?raw'),
  fish: () => import('../terminal/completion/baton.fish?raw'),
}

/** The names of the values that are never a path. Any other value without choices is completed as one. */
const NON_PATH_VALUE_NAME = /^(?:id|config|text|json|url|uri|port|count|seconds|time|token|value|address)$/

export function registerCommand(program: Command): void {
  program
    .command('completion')
    .description('print a shell’s completion script')
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(scriptLoaders)))
    .action(runCompletionCommand)
  program
    .command('__complete', { hidden: true })
    .argument('<words...>')
    .action((words: string[]) => runCompleteCommand(program, words))
}

function runCompletionCommand(shell: keyof typeof scriptLoaders): Promise<void> {
  return runCommand({}, async () => {
    const { default: script } = await scriptLoaders[shell]()
    return { json: undefined, text: script, outcome: 'completed' }
  })
}

async function getIdCandidates(getHost: HostProvider, valueName: string | undefined): Promise<Candidate[]> {
  if (valueName !== 'agent' && valueName !== 'flow') return []
  const { listIds } = await import('../actions/list-ids')
  return (await listIds(getHost, valueName)).map((value) => ({ value }))
}

/** Prints `files` if the shell should also complete paths, or else `words`, and then `VALUE<tab>DESCRIPTION` lines. */
async function runCompleteCommand(program: Command, words: string[]): Promise<void> {
  const { findCompletion } = await import('../terminal/completion/candidates')
  const currentWord = words.at(-1) ?? ''
  await runCommand({}, async (getHost) => {
    const { candidates, valueName } = findCompletion(program, words.slice(0, -1), currentWord)
    const matches = [...candidates, ...(await getIdCandidates(getHost, valueName))].filter(({ value }) =>
      value.startsWith(currentWord),
    )
    const mayBePath = valueName !== undefined && !NON_PATH_VALUE_NAME.test(valueName)
    const mode = mayBePath && candidates.length === 0 && matches.length === 0 ? 'files' : 'words'
    const lines = matches.map(({ value, description = '' }) => `${value}\t${description}`)
    return { json: undefined, text: [mode, ...lines].join('\n'), outcome: 'completed' }
  })
}

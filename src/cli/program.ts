// Declares the commands of `baton`, and runs one. To add a command, write its function in actions/ and declare it in commands/.
//
//   actions/   One function per command, which returns a typed result. It never prints or accesses `process`.
//   terminal/  Option parsers, printing, signals and exit statuses.
//   commands/  One file per command, which declares its options, calls its action and formats the result.
//
// Every file in commands/ is loaded at each start, so it imports its action dynamically.
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { createInputError } from './actions/shared/input-error'
import { reportError } from './terminal/run-command'
import { flushStdout, handleStreamErrors, writeStdout } from './terminal/stdout'

type RegisterFunction = (program: Command) => void | Promise<void>

const registerFunctions = import.meta.glob<RegisterFunction>('./commands/*.ts', {
  eager: true,
  import: 'registerCommand',
})

/** A command that is named needs only its own options. The help, a suggestion and `completion` need every command. */
function selectRegisterFunctions(commandName = ''): RegisterFunction[] {
  const registerCommand = registerFunctions[`./commands/${commandName}.ts`]
  return registerCommand && commandName !== 'completion' ? [registerCommand] : Object.values(registerFunctions)
}

async function runProgram(): Promise<void> {
  const program = new Command('baton')
    .description('Show, teach and debug the A2A (Agent2Agent) protocol.')
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: writeStdout, outputError: () => {} })
  for (const registerCommand of selectRegisterFunctions(process.argv[2])) await registerCommand(program)
  await program.parseAsync()
}

function createUsageError({ code, message }: CommanderError): Error {
  const cause = code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, '')
  return createInputError(`${cause}\nSee baton --help.`)
}

/** Commander also throws after it has printed the help or the version, with an `exitCode` of 0. */
function handleProgramError(error: unknown): void {
  if (!(error instanceof CommanderError)) throw error
  if (error.exitCode) throw createUsageError(error)
}

export function startProgram(): Promise<void> {
  handleStreamErrors()
  return runProgram().catch(handleProgramError).then(flushStdout).catch(reportError)
}

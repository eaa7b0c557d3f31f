// Finds the completions of a partial command line in the commander program, so no command needs code for it.
import type { Argument, Command, Option } from 'commander'

export interface Candidate {
  value: string
  description?: string
}

export interface Completion {
  candidates: Candidate[]
  /** The name of the argument or option value being completed, such as `agent` or `file`. */
  valueName?: string
}

interface ParseState {
  command: Command
  argumentCount: number
  /** The option whose value is the next word. */
  pendingOption?: Option
  hasEndedOptions: boolean
}

const findOption = ({ options }: Command, flag: string): Option | undefined =>
  options.find(({ long, short }) => flag === long || flag === short)

function parseWords(program: Command, words: string[]): ParseState {
  const state: ParseState = { command: program, argumentCount: 0, hasEndedOptions: false }
  for (const word of words) {
    const subcommand = state.command.commands.find((command) => command.name() === word)
    if (state.pendingOption) state.pendingOption = undefined
    else if (state.hasEndedOptions) state.argumentCount++
    else if (word === '--') state.hasEndedOptions = true
    else if (/^-./.test(word)) {
      const option = findOption(state.command, word)
      if (option?.required) state.pendingOption = option
    } else if (subcommand) state.command = subcommand
    // `help` takes the same words as its parent.
    else if (word !== 'help' || state.command.commands.length === 0) state.argumentCount++
  }
  return state
}

const toChoices = ({ argChoices = [] }: Argument | Option): Candidate[] => argChoices.map((value) => ({ value }))

const completeOptionValue = (option: Option): Completion => ({
  candidates: toChoices(option),
  valueName: /[<[]([\w-]+)/.exec(option.flags)?.[1],
})

function completeFlags(command: Command): Completion {
  const options = command.createHelp().visibleOptions(command)
  return { candidates: options.flatMap(({ long, description }) => (long ? [{ value: long, description }] : [])) }
}

function completeArgument({ command, argumentCount }: ParseState): Completion {
  const { registeredArguments } = command
  const subcommands = argumentCount === 0 ? command.createHelp().visibleCommands(command) : []
  const candidates = subcommands.map((subcommand) => ({
    value: subcommand.name(),
    description: subcommand.description(),
  }))
  const argument = registeredArguments[argumentCount] ?? registeredArguments.find(({ variadic }) => variadic)
  return argument ? { candidates: [...candidates, ...toChoices(argument)], valueName: argument.name() } : { candidates }
}

/** `previousWords` are the words between the program's name and `currentWord`. The result is not filtered by prefix. */
export function findCompletion(program: Command, previousWords: string[], currentWord: string): Completion {
  const state = parseWords(program, previousWords)
  if (state.pendingOption) return completeOptionValue(state.pendingOption)
  if (state.hasEndedOptions || !currentWord.startsWith('-')) return completeArgument(state)
  const [flag = '', inlineValue] = currentWord.split('=')
  if (inlineValue === undefined) return completeFlags(state.command)
  const option = findOption(state.command, flag)
  return { candidates: (option ? toChoices(option) : []).map(({ value }) => ({ value: `${flag}=${value}` })) }
}

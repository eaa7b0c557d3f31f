// Splits a command line without a shell. A POSIX splitter would remove the backslashes of a Windows path.
import { createInvalidProblem, type Problem } from './problem'

const TOKEN_PATTERN =
  /(?<space>\s+)|'(?<singleQuoted>[^']*)'|"(?<doubleQuoted>(?:\\"|[^"])*)"|\\(?<escaped>[ '"])|(?<character>[^])/g

function createSyntaxProblem(character: string): Problem {
  if (`'"`.includes(character))
    return createInvalidProblem(
      `The command has a ${character} that is not closed.`,
      `命令中的 ${character} 没有闭合。`,
    )
  return createInvalidProblem(
    `The command is run without a shell, so “${character}” has no effect. Put it in quotes, or use sh -c "…".`,
    `命令不经过 shell 运行，因此“${character}”不起作用。请给它加上引号，或改用 sh -c "…"。`,
  )
}

/** Returns the program and its arguments. A backslash is literal, except before a space or a quote. */
export function splitCommandLine(commandLine: string): [program: string, ...args: string[]] {
  const words: string[] = []
  let word: string | undefined
  for (const { groups = {} } of `${commandLine.trim()}\n`.matchAll(TOKEN_PATTERN)) {
    const { space, singleQuoted, doubleQuoted, escaped, character = '' } = groups
    if (/['"|&;<>]/.test(character)) throw createSyntaxProblem(character)
    if (space) {
      if (word !== undefined) words.push(word)
      word = undefined
    } else word = (word ?? '') + (singleQuoted ?? doubleQuoted?.replaceAll('\\"', '"') ?? escaped ?? character)
  }
  const [program, ...args] = words
  if (!program) throw createInvalidProblem('The command is empty.', '命令为空。')
  const variableName = /^(\w+)=/.exec(program)?.[1]
  if (variableName)
    throw createInvalidProblem(
      `The command is run without a shell, so it cannot set ${variableName}. Start it with the program’s name.`,
      `命令不经过 shell 运行，因此无法设置 ${variableName}。请以程序名开头。`,
    )
  return [program, ...args]
}

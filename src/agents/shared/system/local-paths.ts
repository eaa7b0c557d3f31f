// An agent's caller receives its errors, and must not learn the user's name or directories from them.
import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, resolve, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { splitCommandLine } from '../../../core/common/command-line'

/** Returns the spellings of `directory` that a path in it can start with. The root directory has none. */
function listPrefixes(directory: string): string[] {
  const paths = [resolve(directory)]
  try {
    paths.push(realpathSync(directory))
  } catch {
    // A missing directory has no other path.
  }
  return paths.filter((path) => dirname(path) !== path).flatMap((path) => [path + sep, pathToFileURL(path + sep).href])
}

export type PathFilter = (text: string) => string

/** The filter makes the paths in `directories` relative, and starts any other path in the home directory with `~`. */
export function createPathFilter(directories: string[]): PathFilter {
  const homePrefixes = listPrefixes(homedir())
  const prefixes = [...directories.flatMap(listPrefixes), ...homePrefixes].toSorted((a, b) => b.length - a.length)
  if (prefixes.length === 0) return (text) => text
  const pattern = new RegExp(String.raw`(?<![\w./\\])(?:${prefixes.map(RegExp.escape).join('|')})`, 'g')
  return (text) => text.replace(pattern, (prefix) => (homePrefixes.includes(prefix) ? `~${sep}` : ''))
}

/** The filter hides the working directory of a command, and the directories of the files that it names. */
export function createCommandPathFilter(commandLine: string, workingDirectory: string): PathFilter {
  const fileDirectories = splitCommandLine(commandLine)
    .filter((word) => isAbsolute(word) || word.startsWith('..'))
    .map((path) => dirname(resolve(workingDirectory, path)))
  return createPathFilter([workingDirectory, ...fileDirectories])
}

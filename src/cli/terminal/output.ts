// Results go to stdout, and progress and errors go to stderr.
import { formatPrintableJson, replaceControlCharacters } from '../../core/common/control-characters'
import type { Finding } from '../../core/protocol/rules/finding'
import { clearStatusLine } from './status-line'
import { writeStdout } from './stdout'

/** Writes `value` to stdout as one line of JSON. Control characters are escaped, so the value is exact. */
export function printJson(value: unknown): void {
  writeStdout(`${formatPrintableJson(value)}\n`)
}

/** Writes `text` to stdout and adds no newline. Control characters are replaced, since a pipe may end at a terminal. */
export function printChunk(text: string): void {
  writeStdout(replaceControlCharacters(text))
}

/** Writes `text` to stdout with a final newline, or nothing if it is empty. */
export function printText(text: string): void {
  if (text) printChunk(text.endsWith('\n') ? text : `${text}\n`)
}

/** Writes `line` to stderr. */
export function printProgress(line: string): void {
  clearStatusLine()
  process.stderr.write(`${replaceControlCharacters(line)}\n`)
}

export function formatFinding({ rule, severity, text, path }: Finding): string {
  const location = path ? ` at ${path}` : ''
  return `${severity} ${rule}${location}: ${text.en}`
}

/** The command waits until a person acts on this finding, so it is printed even with `--json`. */
export function printAuthorizationRequest({ rule, text }: Finding): void {
  if (rule === 'authorization-pending') printProgress(text.en)
}

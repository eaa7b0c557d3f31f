import { printProgress } from './output'

/** Prints `question` on stderr and returns the next line of stdin, or undefined after Ctrl-C, Ctrl-D or an abort. */
export async function promptForLine(question: string, signal: AbortSignal): Promise<string | undefined> {
  const { createInterface } = await import('node:readline/promises')
  printProgress(`\n${question}`)
  const terminal = createInterface({ input: process.stdin, output: process.stderr, signal })
  const { promise, resolve } = Promise.withResolvers<string | undefined>()
  terminal.once('line', resolve)
  terminal.once('close', () => resolve(undefined))
  terminal.prompt()
  const line = await promise
  terminal.close()
  return line
}

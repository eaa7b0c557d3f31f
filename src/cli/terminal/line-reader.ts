import { createInterface } from 'node:readline'

export interface LineReader {
  /** Returns the next line, or undefined at the end of the input. A terminal shows `prompt` if no line is queued. */
  readLine(prompt: string): Promise<string | undefined>
  /** Discards the queued lines and the line being typed. Returns whether a line was being typed. */
  discardInput(): boolean
  /** Shows the prompt again, if `readLine` is waiting. */
  showPrompt(prompt: string): void
  close(): void
}

/**
 * Reads stdin by line, with editing and history on a terminal. There, Ctrl-C is a key and not a signal, and calls
 * `onInterruptKey`.
 */
export function createLineReader(onInterruptKey: () => void): LineReader {
  const isInteractive = process.stdin.isTTY
  const readline = createInterface({
    input: process.stdin,
    output: isInteractive ? process.stderr : undefined,
    crlfDelay: Infinity,
  })
  let queuedLines: string[] = []
  let isClosed = false
  let resolveInput: (() => void) | undefined

  readline.on('SIGINT', onInterruptKey)
  readline.on('line', (line) => {
    queuedLines.push(line)
    resolveInput?.()
  })
  readline.on('close', () => {
    isClosed = true
    if (isInteractive && resolveInput) process.stderr.write('\n')
    resolveInput?.()
  })

  function showPrompt(prompt: string): void {
    if (!isInteractive || isClosed || !resolveInput) return
    readline.setPrompt(prompt)
    readline.prompt(true)
  }

  return {
    async readLine(prompt) {
      if (queuedLines.length === 0 && !isClosed) {
        const { promise, resolve } = Promise.withResolvers<void>()
        resolveInput = resolve
        showPrompt(prompt)
        await promise
        resolveInput = undefined
      }
      return queuedLines.shift()
    },
    discardInput() {
      queuedLines = []
      if (isClosed || !readline.line) return false
      readline.write('', { ctrl: true, name: 'e' })
      readline.write('', { ctrl: true, name: 'u' })
      return true
    },
    showPrompt,
    close: () => readline.close(),
  }
}

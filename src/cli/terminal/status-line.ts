// One line of progress on stderr, which each update replaces. Nothing is written unless stderr is a terminal.
import { replaceControlCharacters } from '../../core/common/control-characters'

const ERASE_LINE = '\u001b[K'
const DISABLE_WRAPPING = '\u001b[?7l'
const ENABLE_WRAPPING = '\u001b[?7h'

let currentText = ''

/** Replaces the status line with `text`. It appears even while the event loop is blocked. */
export function showStatusLine(text: string): void {
  const { stderr } = process
  if (text === currentText || !stderr.isTTY || process.env.TERM === 'dumb') return
  currentText = text
  const line = replaceControlCharacters(text).replaceAll(/\s/g, ' ')
  // A line that wraps could not be replaced.
  stderr.write(`\r${ERASE_LINE}${DISABLE_WRAPPING}${line}${ENABLE_WRAPPING}`)
}

/** `fraction` is from 0 to 1. */
export function showPercentage(label: string, fraction: number): void {
  showStatusLine(`${label}: ${Math.floor(100 * fraction)}%`)
}

export function clearStatusLine(): void {
  showStatusLine('')
}

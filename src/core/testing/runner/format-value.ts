import { formatPrintableJson } from '../../common/control-characters'

const MAX_VALUE_LENGTH = 600
/** Half of a secret would not be recognised when a report is masked, so a word is removed whole. */
const LAST_WORD = /[\w+/=.~%-]{1,300}$/

export function truncateText(text: string): string {
  if (text.length <= MAX_VALUE_LENGTH) return text
  const start = text.slice(0, MAX_VALUE_LENGTH).replace(LAST_WORD, '').toWellFormed()
  return `${start}… (${text.length - start.length} more characters)`
}

/** Returns one line of JSON, so that whitespace is visible and a string differs from a number. */
export const formatValue = (value: unknown): string =>
  typeof value === 'string'
    ? formatPrintableJson(truncateText(value))
    : truncateText(formatPrintableJson(value, 1).replaceAll(/\n */g, ' '))

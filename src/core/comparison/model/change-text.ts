import type { Language } from '../../common/localized-text'
import type { Change, ChangeValue } from './comparison'

export const isProseChange = ({ kind, path }: Change): boolean =>
  kind === 'text' || kind === 'state' || kind === 'turn' || (kind === 'request' && path === 'text')

/** Data is formatted as JSON, so that the string "1" and the number 1 look different. */
export function formatChangeValue(
  change: Change,
  { value, label }: ChangeValue,
  language: Language,
  indent = 0,
): string {
  if (label) return label[language]
  return typeof value === 'string' && isProseChange(change) ? value : JSON.stringify(value, undefined, indent)
}

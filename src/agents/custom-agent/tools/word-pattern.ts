/** A letter or digit of a script that separates its words with spaces. */
export const WORD_CHARACTER = String.raw`[[\p{L}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]`
const WORD_START_PATTERN = new RegExp(`^${WORD_CHARACTER}`, 'v')
const WORD_END_PATTERN = new RegExp(`${WORD_CHARACTER}$`, 'v')

export const normalizeText = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ')

/** Matches the normalized `word` or its plural, but not a part of a longer word. Chinese has no word boundaries. */
export function createWordPattern(word: string): RegExp {
  const start = WORD_START_PATTERN.test(word) ? `(?<!${WORD_CHARACTER})` : ''
  const pluralSuffix = /[a-z]{3}$/.test(word) ? '(?:e?s)?' : ''
  const end = WORD_END_PATTERN.test(word) ? `(?!${WORD_CHARACTER})` : ''
  return new RegExp(start + RegExp.escape(word) + pluralSuffix + end, 'v')
}

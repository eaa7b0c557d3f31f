// The notation of the vocabulary. A list has phrases separated by commas or line breaks, and `#` starts a comment line.
// A phrase is a regular expression over `normalizeWords` output, with two additions:
//   *   the rest of an English word, as in `crackl*`
//   …   up to three English words or five Chinese characters, none of them a negation
// An English phrase matches whole words only. A phrase cannot contain a comma, so it cannot have a `{1,3}` quantifier.

const ENGLISH_GAP = '(?:(?!(?:not|no|never) )\\S+ ){0,3}'
const CHINESE_GAP = '[^不没无未]{0,5}'

/** Returns a pattern that matches any phrase of `lists`. It has no `g` flag, so `test` keeps no state. */
export function compilePhrases(...lists: string[]): RegExp {
  const phrases = lists
    .join('\n')
    .replace(/^\s*#.*/gm, '')
    .split(/[,\n]/)
    .map((phrase) => phrase.trim())
    .filter(Boolean)
  const isChinese = (phrase: string): boolean => /\p{Script=Han}/u.test(phrase)
  const english = phrases
    .filter((phrase) => !isChinese(phrase))
    .map((phrase) => phrase.replaceAll('*', '[a-z]*').replaceAll('… ', ENGLISH_GAP))
  const chinese = phrases.filter(isChinese).map((phrase) => phrase.replaceAll('…', CHINESE_GAP))
  const alternatives = english.length > 0 ? [`(?<![a-z])(?:${english.join('|')})(?![a-z])`, ...chinese] : chinese
  // An empty pattern would match every text.
  return new RegExp(alternatives.join('|') || '(?!)')
}

export interface PhraseMatch {
  phrase: string
  index: number
  /** The text before the phrase. */
  prefix: string
  /** The text after the phrase. */
  suffix: string
}

/** Callers scan the prefix of each match, so an unbounded count would take quadratic time. */
const MAX_MATCH_COUNT = 12

export function findPhrases(text: string, pattern: RegExp): PhraseMatch[] {
  // Most clauses have no match, and `test` does not have to copy the pattern.
  if (!pattern.test(text)) return []
  const matches = text.matchAll(new RegExp(pattern, 'g')).take(MAX_MATCH_COUNT).toArray()
  return matches.map(({ 0: phrase, index }) => ({
    phrase,
    index,
    prefix: text.slice(0, index),
    suffix: text.slice(index + phrase.length),
  }))
}

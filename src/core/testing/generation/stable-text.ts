// Finds the parts of an answer that the next run should repeat: those without an id, a time or a masked value.

/** Only this much of each end of an answer is searched. */
const SEARCH_LENGTH = 2000
const MIN_PREFERRED_LENGTH = 8
const MAX_FRAGMENT_LENGTH = 60
/** A longer value with a digit can be an id, even if the user sent it. */
const MAX_ECHOED_LENGTH = 24
const WORD = /[\w[][\w.:/+=%?&#@~\]-]*|(?:星期|周|礼拜)[一二三四五六日天]|[上中下]午|[早晚]上/g
const CALENDAR_WORD =
  /^(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|[AP]M|morning|afternoon|evening|\P{ASCII}+)$/u
/** A URL, a mask, a hexadecimal number, or letters whose case changes too often for a name. */
const OPAQUE_WORD = /:\/\/|MASKED|^[a-f-]{8,}$|(?:[a-z][A-Z].*){3}/

export interface StabilityContext {
  /** What the test sends. An answer may repeat a number from it. */
  sentText: string
  /** The ids of the recorded tasks and contexts. */
  ids: string[]
}

function isVariableWord(wordWithPunctuation: string, { sentText, ids }: StabilityContext): boolean {
  const word = wordWithPunctuation.replace(/[.:?]+$/, '')
  if (OPAQUE_WORD.test(word) || CALENDAR_WORD.test(word)) return true
  if (word.split(/[^\w-]/).some((segment) => ids.includes(segment))) return true
  if (!/\d/.test(word) || /^a2a$/i.test(word)) return false
  const isEchoed = new RegExp(`(?<![\\w.:-])${RegExp.escape(word)}(?![\\w-]|[.:]\\d)`).test(sentText)
  return !isEchoed || word.length > MAX_ECHOED_LENGTH
}

const replaceVariableWords = (text: string, context: StabilityContext): string =>
  text.replace(WORD, (word) => (isVariableWord(word, context) ? '\n' : word))

export const isStableText = (text: string, context: StabilityContext): boolean =>
  text.length <= MAX_FRAGMENT_LENGTH && replaceVariableWords(text, context) === text

export function shortenFragment(fragment: string): string {
  const characters = Array.from(fragment.slice(0, 4 * MAX_FRAGMENT_LENGTH))
  if (characters.length <= MAX_FRAGMENT_LENGTH) return fragment
  return characters
    .slice(0, MAX_FRAGMENT_LENGTH)
    .join('')
    .replace(/ \S{0,20}$/, '')
}

function listFragments(text: string, context: StabilityContext): string[] {
  return replaceVariableWords(text, context)
    .split(/[\p{Cc}`*]/u)
    .map((fragment) => fragment.replace(/^[^\p{L}\p{N}]+/u, '').trimEnd())
    .filter((fragment) => /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(fragment))
    .map(shortenFragment)
}

/** Returns up to two fragments of `text`: one from its start and one from its end, which detects a cut answer. */
export function selectStableFragments(text: string, context: StabilityContext): string[] {
  const isLong = text.length > 2 * SEARCH_LENGTH
  // The word at each cut is removed, because it may be half of an id.
  const fragments = isLong
    ? [
        ...listFragments(text.slice(0, SEARCH_LENGTH).replace(/[!-~]{0,200}$/, ''), context),
        ...listFragments(text.slice(-SEARCH_LENGTH).replace(/^[!-~]+/, ''), context),
      ]
    : listFragments(text, context)
  const longFragments = fragments.filter((fragment) => fragment.length >= MIN_PREFERRED_LENGTH)
  const candidates = (longFragments.length > 0 ? longFragments : fragments).filter((fragment) =>
    fragment.isWellFormed(),
  )
  return [...new Set([...candidates.slice(0, 1), ...candidates.slice(-1)])]
}

// Separates the words that the vocabulary explains from those that it lacks.
import { compilePhrases } from '../text/phrases'
import { deliveryPattern, noFaultPattern, PERSON, preferencePattern } from '../vocabulary/circumstances'
import { functionWords } from '../vocabulary/function-words'
import { neutralContextLists, ordinaryContextLists } from '../vocabulary/ordinary-context'
import { neutralWordLists, ordinaryWordLists } from '../vocabulary/ordinary-words'
import { companionItems } from '../vocabulary/other-items'
import { topicPatterns } from '../vocabulary/topics'
import type { ItemPatterns } from './item-patterns'
import { OTHER_ORDER, THIS_ORDER } from './subject'

/** A companion item counts as known, because `findMentions` reports it if it is a subject. */
const REFERENCE_PATTERN = compilePhrases(companionItems, THIS_ORDER, OTHER_ORDER)

const ORDINARY_PATTERNS = [
  noFaultPattern,
  preferencePattern,
  deliveryPattern,
  ...Object.values(topicPatterns),
  REFERENCE_PATTERN,
  ...[...ordinaryWordLists, ...ordinaryContextLists].map((list) => compilePhrases(list)),
]

const NEUTRAL_PATTERNS = [
  REFERENCE_PATTERN,
  ...[PERSON, functionWords, ...neutralWordLists, ...neutralContextLists].map((list) => compilePhrases(list)),
]

const globalPatterns = new WeakMap<RegExp, RegExp>()

function getGlobalPattern(pattern: RegExp): RegExp {
  if (!globalPatterns.has(pattern)) globalPatterns.set(pattern, new RegExp(pattern, 'g'))
  return globalPatterns.get(pattern)!
}

/** Returns `text` with `#` for each English word and each Chinese character that none of `knownPatterns` covers. */
function maskWords(text: string, knownPatterns: RegExp[]): string {
  const isKnown = new Uint8Array(text.length)
  for (const pattern of knownPatterns)
    for (const { 0: phrase, index } of text.matchAll(getGlobalPattern(pattern)))
      isKnown.fill(1, index, index + phrase.length)
  return text
    .replaceAll('#', ' ')
    .replace(/[a-z]{3,}|\p{Script=Han}/gu, (word, index: number) => (isKnown[index] ? word : '#'))
}

/** Masks the words that are not part of an ordinary complaint. */
export const maskUnknownWords = (text: string, { names, parts }: ItemPatterns): string =>
  maskWords(text, [names, parts, ...ORDINARY_PATTERNS])

/** Also masks ordinary words that can name something with a fault of its own, such as "train" and "payment". */
export const maskPossibleSubjects = (text: string, { names, parts, symptoms }: ItemPatterns): string =>
  maskWords(text, [names, parts, symptoms, ...NEUTRAL_PATTERNS])

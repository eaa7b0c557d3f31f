// Determines which item a clause is about.
import { compilePhrases, findPhrases, type PhraseMatch } from '../text/phrases'
import { companionItems, otherUnitQualifiers, otherUnitSuffixes } from '../vocabulary/other-items'
import type { ItemPatterns } from './item-patterns'

/** `part` is a part that the ordered item has, such as a battery. */
export type Subject = 'ordered' | 'other' | 'part'

export interface Mention {
  subject: Subject
  index: number
}

/** The tokens that replace order numbers before classification. */
export const THIS_ORDER = 'thisorder'
export const OTHER_ORDER = 'otherorder'

const COMPANION_PATTERN = compilePhrases(companionItems)
const OTHER_UNIT_PATTERN = compilePhrases(otherUnitQualifiers)
const OTHER_UNIT_SUFFIX_PATTERN = compilePhrases(otherUnitSuffixes)

/** A companion item is not the subject in "pairs with my phone", "换了台电脑" or "my phone cannot find them". */
const OBJECT_PREFIX_PATTERN =
  /(?<!(?:problem|issue|wrong|trouble) )\b(?:with|even|w\/|to|on|onto|off|from|in|into|at|over|near|by|or|tried|using|different|another|two|both|restarted|rebooted)(?: \S+){0,2} $|[连接跟和与用换在离插试到靠].{0,4}$/
const HOST_SUFFIX_PATTERN =
  /^ (?:\w+ ){0,2}(?:not|never|no longer) (?:\w+ )?(?:detect|recogni|find|see|discover)|^.{0,3}(?:搜索?不到|识别不|认不[出到]|不识别|无法识别|连不上(?!网|wi))|^就?[在放]/

/** An unrelated item is a location in "I was reading in bed" and "they were in my bag", but not in "a crack in my window". */
const LOCATION_PREFIX_PATTERN =
  /(?:ing|\b(?:it|them|was|were|am|sat|went|go)) (?:in|on|at|to|by|near|next to|out of) (?:my |the |a |our )?$|[在从]$/

/** The ordered item only locates another thing in "the monitor next to the lamp" and "台灯旁边的闹钟". */
const LOCATOR_PREFIX_PATTERN =
  /\b(?:next to|beside|near|behind|above|below|opposite|in front of|close to|(?:that|which) (?:i|we) \w+ (?:with|for)) (?:the|my|our|this) (?:\w+ )?$/
const LOCATOR_SUFFIX_PATTERN = /^(?:旁边|边上|附近|对面|前面)(?:的|那)/

const isLocator = ({ prefix, suffix }: PhraseMatch): boolean =>
  LOCATOR_PREFIX_PATTERN.test(prefix) || LOCATOR_SUFFIX_PATTERN.test(suffix)

const containsMatch = (outer: PhraseMatch, inner: PhraseMatch): boolean =>
  outer.index <= inner.index && outer.index + outer.phrase.length >= inner.index + inner.phrase.length

function isCompanionSubject({ prefix, suffix }: PhraseMatch): boolean {
  return (
    (suffix !== '' || /with|about|mean|是/.test(prefix)) &&
    !OBJECT_PREFIX_PATTERN.test(prefix) &&
    !HOST_SUFFIX_PATTERN.test(suffix)
  )
}

/** Returns the items that `clause` names, in text order. */
export function findMentions(clause: string, patterns: ItemPatterns): Mention[] {
  const otherItems = findPhrases(clause, patterns.otherItems)
  // The name "包" is not mentioned in "面包机".
  const names = findPhrases(clause, patterns.names).filter(
    (name) => !otherItems.some((other) => containsMatch(other, name) && other.phrase.length > name.phrase.length),
  )
  const ownMatches = [...names, ...findPhrases(clause, patterns.parts)]
  const isOwnWord = (match: PhraseMatch): boolean => ownMatches.some((own) => containsMatch(own, match))
  const otherMatches = [
    ...otherItems.filter((match) => !isOwnWord(match) && !LOCATION_PREFIX_PATTERN.test(match.prefix)),
    ...findPhrases(clause, COMPANION_PATTERN).filter(isCompanionSubject),
  ]
  const isComparison = ({ prefix }: PhraseMatch): boolean => /\b(?:than|unlike) (?:\w+ )?$|比$/.test(prefix)
  const otherUnits = findPhrases(clause, OTHER_UNIT_PATTERN).filter(
    (match) => !isComparison(match) && (/\p{Script=Han}/u.test(match.phrase) || startsWithUnit(match.suffix, patterns)),
  )
  // In "my old keyboard" and "手机耳机孔", the product name is part of another item's name.
  const isQualified = ({ index }: PhraseMatch): boolean =>
    [...otherUnits, ...otherMatches].some((other) => {
      const distance = index - other.index - other.phrase.length
      return distance >= 0 && /^(?:'s |的|那.| )?$/.test(clause.slice(other.index + other.phrase.length, index))
    })
  const toMentions = (subject: Subject, matches: PhraseMatch[]): Mention[] =>
    matches.map(({ index }) => ({ subject, index }))
  const toNameMention = (name: PhraseMatch): Mention => ({
    subject: isLocator(name) || name.suffix.search(OTHER_UNIT_SUFFIX_PATTERN) === 1 ? 'other' : 'ordered',
    index: name.index,
  })
  return [
    ...names.filter((name) => !isQualified(name)).map(toNameMention),
    ...toMentions('other', [...otherMatches, ...otherUnits]),
    ...findOrderMentions(clause),
  ].toSorted((a, b) => a.index - b.index)
}

function startsWithUnit(text: string, patterns: ItemPatterns): boolean {
  return /^ (?:ones?|pair|set|unit)\b/.test(text) || text.search(patterns.names) === 1
}

/** A clause that names several orders is about all of them. */
function findOrderMentions(clause: string): Mention[] {
  if (clause.includes(THIS_ORDER)) return [{ subject: 'ordered', index: clause.indexOf(THIS_ORDER) }]
  return clause.includes(OTHER_ORDER) ? [{ subject: 'other', index: clause.indexOf(OTHER_ORDER) }] : []
}

/** Returns the subject of `symptom`, or undefined if its clause names none that the vocabulary has. */
export function findSubject(symptom: PhraseMatch, mentions: Mention[], patterns: ItemPatterns): Subject | undefined {
  const { prefix, phrase, index } = symptom
  // A mention directly after the symptom is its subject too, as in "a broken fridge".
  const mention = mentions.findLast((candidate) => candidate.index <= index + phrase.length + 1)
  const isOrderNumber = mention && prefix.startsWith(THIS_ORDER, mention.index)
  if (mention && !isOrderNumber) return mention.subject
  const opening = prefix.slice(mention?.index)
  const isAboutPart = patterns.parts.test(opening) && !COMPANION_PATTERN.test(opening)
  return mention?.subject ?? (isAboutPart ? 'part' : undefined)
}

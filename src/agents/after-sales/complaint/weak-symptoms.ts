// Finds the symptoms that only their grammar identifies.
import { findAffirmedPhrases } from '../text/negation'
import { normalizeWords } from '../text/normalize'
import { compilePhrases, type PhraseMatch } from '../text/phrases'
import { comfortWords, complaintCues, predicateSymptoms, weakSymptoms } from '../vocabulary/fault-grammar'
import type { ItemPatterns } from './item-patterns'

const WEAK_SYMPTOM_PATTERN = compilePhrases(weakSymptoms)
const PREDICATE_PATTERN = compilePhrases(predicateSymptoms)
const CUE_PATTERN = compilePhrases(complaintCues)
const COMFORT_PATTERN = compilePhrases(comfortWords)

/** Whether the last three words before a predicate name the item, and not the customer. */
function hasItemSubject({ prefix, phrase }: PhraseMatch, patterns: ItemPatterns): boolean {
  // With no subject, only the third person rules the customer out.
  if (prefix === '') return /^(?:does|is) not/.test(phrase)
  const subject = prefix.trimEnd().split(' ').slice(-3).join(' ')
  if (/\b(?:i|we|you)\b|我(?!的)/.test(subject)) return false
  return /\b(?:it|they)\b|它/.test(subject) || patterns.names.test(subject) || patterns.parts.test(subject)
}

export const hasComplaintCue = (text: string): boolean => CUE_PATTERN.test(normalizeWords(text))

/** `isComplaint` is true if the text that `clause` belongs to has a complaint cue. */
export function findWeakSymptoms(clause: string, patterns: ItemPatterns, isComplaint: boolean): PhraseMatch[] {
  if (COMFORT_PATTERN.test(clause)) return []
  const predicates = isComplaint ? findAffirmedPhrases(clause, PREDICATE_PATTERN) : []
  return [
    ...findAffirmedPhrases(clause, WEAK_SYMPTOM_PATTERN),
    ...predicates.filter((match) => hasItemSubject(match, patterns)),
  ]
}

// Finds the evidence that competes with a fault in one message. Any of it makes the agent ask for a confirmation.
import type { Clause } from '../text/clauses'
import { hasAffirmedPhrase } from '../text/negation'
import type { PhraseMatch } from '../text/phrases'
import { deliveryPattern, noFaultPattern, praisePattern, preferencePattern } from '../vocabulary/circumstances'
import {
  comparisonPattern,
  curiosityPattern,
  hearsayPattern,
  pastPattern,
  pastSymptomPattern,
  persistencePattern,
  updatePattern,
} from '../vocabulary/conflicts'
import { hasUnknownAntecedent } from './attribution'
import type { Doubt } from './complaint'
import { anySymptomPattern, type ItemPatterns } from './item-patterns'
import { findMentions } from './subject'

/** A symptom that can belong to the ordered item. */
export interface FaultReport {
  clause: Clause
  symptom: PhraseMatch
  hasOwnSubject: boolean
  /** Whether only its grammar identifies the symptom. */
  isWeak: boolean
}

function isPast({ prefix, phrase, suffix }: PhraseMatch): boolean {
  const isPastProgressive = /\b(?:was|were) $/.test(prefix) && /^\w+ing\b(?! hot)/.test(phrase)
  return isPastProgressive || pastSymptomPattern.test(phrase) || pastPattern.test(prefix) || pastPattern.test(suffix)
}

/** The source of hearsay is in the clause of the symptom or in the one before. */
function isHearsay({ clause }: FaultReport, clauses: Clause[]): boolean {
  const previousText = clauses[clauses.indexOf(clause) - 1]?.text ?? ''
  return hearsayPattern.test(`${previousText}, ${clause.text}`)
}

/** Matches what follows a symptom that is itself the subject: "the flashing mode is fun", "黑屏是省电模式". */
const COMMENT_PATTERN =
  /^(?: modes?)? (?:is|are|was) (?!not|still|\w+ing|so|very|really)|^(?:是(?!怎么|什么|咋)|才能|才$|属于|那事)/

/** Whether the clause comments on the symptom, or names a category such as "defective products". */
function isTopic({ prefix, phrase, suffix }: PhraseMatch, { names, parts }: ItemPatterns): boolean {
  const modifiesNoun = /^\w+$/.test(phrase) && (suffix.search(names) === 1 || suffix.search(parts) === 1)
  return COMMENT_PATTERN.test(suffix) || (modifiesNoun && /(?:^|\b(?:for|about|on|of) )$/.test(prefix))
}

/** Whether `clause`, which follows the last symptom, can say that the symptom is gone or is no fault. */
function isPossibleRetraction({ text, mood, followsContrast, isReason }: Clause, report: FaultReport): boolean {
  if (mood === 'question' || persistencePattern.test(text) || comparisonPattern.test(text)) return false
  const isPraise = hasAffirmedPhrase(text, noFaultPattern) || hasAffirmedPhrase(text, praisePattern)
  return isPraise || isReason || (followsContrast && !report.clause.followsContrast) || updatePattern.test(text)
}

function isAssertedNow(reports: FaultReport[], clauses: Clause[], patterns: ItemPatterns): boolean {
  const lastReport = reports.at(-1)!
  const laterClauses = clauses.slice(clauses.indexOf(lastReport.clause) + 1)
  if (isPast(lastReport.symptom) || laterClauses.some((clause) => isPossibleRetraction(clause, lastReport)))
    return false
  if (clauses.some(({ text }) => hasAffirmedPhrase(text, preferencePattern) || curiosityPattern.test(text)))
    return false
  if (reports.every(({ clause }) => clause.isPossibleCondition)) return false
  return reports.some((report) => !isHearsay(report, clauses) && !isTopic(report.symptom, patterns))
}

const namesItemOrPart = ({ clause }: FaultReport, { names, parts }: ItemPatterns): boolean =>
  names.test(clause.text) || parts.test(clause.text)

const namesOtherItem = (text: string, patterns: ItemPatterns): boolean =>
  findMentions(text, patterns).some(({ subject }) => subject === 'other')

/** Whether another clause of the message offers another owner for the symptom of `report`. */
function isCompetingClause({ text, mood }: Clause, report: FaultReport, patterns: ItemPatterns): boolean {
  // "My phone is fine" rules the other item out.
  if (noFaultPattern.test(text)) return false
  if (!namesItemOrPart(report, patterns)) return namesOtherItem(text, patterns) || deliveryPattern.test(text)
  // A subject that is named outweighs a passing mention, as in "the courier was quick".
  if (mood === 'question' && deliveryPattern.test(text)) return true
  return namesOtherItem(text, patterns) && hasAffirmedPhrase(text, anySymptomPattern)
}

function isAboutOrderedItem(report: FaultReport, clauses: Clause[], patterns: ItemPatterns): boolean {
  const { clause, hasOwnSubject } = report
  if (!hasOwnSubject || deliveryPattern.test(clause.text)) return false
  if (clauses.some((other) => other !== clause && isCompetingClause(other, report, patterns))) return false
  // A pronoun, a part or an omitted subject refers to the last thing that was named.
  const antecedent = clauses
    .slice(0, clauses.indexOf(clause))
    .findLast(({ text }) => patterns.names.test(text) || hasUnknownAntecedent(text, patterns))
  return !antecedent || patterns.names.test(antecedent.text) || patterns.names.test(clause.text)
}

/** `clauses` are those of one message. `reports` are its symptoms, and is not empty. */
export function findDoubt(reports: FaultReport[], clauses: Clause[], patterns: ItemPatterns): Doubt | undefined {
  if (!isAssertedNow(reports, clauses, patterns)) return 'unconfirmed-fault'
  const ownReports = reports.filter((report) => isAboutOrderedItem(report, clauses, patterns))
  if (ownReports.length === 0) return 'unconfirmed-item'
  const isCertain = ownReports.some(
    (report) => !report.isWeak || namesItemOrPart(report, patterns) || /^(?:it|they) /.test(report.clause.text),
  )
  return isCertain ? undefined : 'unconfirmed-fault'
}

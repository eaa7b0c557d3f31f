// Classifies a complaint without a model. Each clause yields evidence, and later evidence can override earlier.
import { splitClauses, type Clause } from '../text/clauses'
import { findAffirmedPhrases, hasAffirmedPhrase } from '../text/negation'
import { replaceOrderNumbers } from '../text/order-numbers'
import { compilePhrases, type PhraseMatch } from '../text/phrases'
import {
  carrierPattern,
  customerDamagePattern,
  deliveryPattern,
  noFaultPattern,
  praisePattern,
  preferencePattern,
  renewalPattern,
  resolutionPattern,
  retractionPattern,
  withdrawalPattern,
} from '../vocabulary/circumstances'
import { comparisonPattern, doubtPattern, missingFeaturePattern, possibleCausePattern } from '../vocabulary/conflicts'
import { idioms } from '../vocabulary/symptoms'
import { EVENT_EVIDENCE, FAULT_EVIDENCE, hasFault, PRECEDENCE, type Analysis } from './analysis'
import { hasOwnSubject } from './attribution'
import type { Complaint, OrderedItem } from './complaint'
import { replyStatements } from './confirmation-reply'
import { findDoubt } from './doubt'
import { anySymptomPattern, getItemPatterns, type ItemPatterns } from './item-patterns'
import { findMentions, findSubject, OTHER_ORDER, THIS_ORDER } from './subject'
import { findWeakSymptoms, hasComplaintCue } from './weak-symptoms'
import { findUnexplainedEvent, linksEventToFault } from './unexplained-event'

const IDIOM_PATTERN = new RegExp(compilePhrases(idioms), 'g')
const CHANGE_PATTERN = compilePhrases('now, then, suddenly, today, lately, 现在, 今天, 最近, 突然, ^就是')
const CAUSE_GUESS_PATTERN = compilePhrases(
  `^(might|may|could|is|was) (it |that |this )?(be|have|from), 是不是, 会不会是, 有关系?吗`,
)

/** Attributes each symptom to an item. `isWeak` is true for matches of `findWeakSymptoms`. */
function addSymptoms(
  analysis: Analysis,
  symptoms: PhraseMatch[],
  clause: Clause,
  patterns: ItemPatterns,
  isWeak: boolean,
): void {
  const { evidence } = analysis
  const { text } = clause
  const mentions = findMentions(text, patterns)
  for (const symptom of symptoms) {
    const named = findSubject(symptom, mentions, patterns)
    const isPartOfOtherItem = named === 'part' && analysis.subject === 'other'
    if (named && !isPartOfOtherItem) analysis.subject = named
    if (analysis.subject === 'other') {
      evidence.add(carrierPattern.test(text) ? 'delivery' : 'other-item')
      continue
    }
    const report = { clause, symptom, isWeak, hasOwnSubject: hasOwnSubject(symptom, patterns) }
    analysis.reports.push(report)
    if (isWeak || (!named && !report.hasOwnSubject)) evidence.add('weak-fault')
    else evidence.add(named || evidence.has('other-item') ? 'quality-fault' : 'implied-fault')
  }
}

/** Records the item that a clause with no symptom is about. */
function addSubject(analysis: Analysis, text: string, patterns: ItemPatterns): void {
  const subject = findMentions(text, patterns)[0]?.subject
  // After "my phone is fine" or "the parcel came", a pronoun still means the ordered item.
  const isAside = noFaultPattern.test(text) || carrierPattern.test(text)
  if (!subject || (subject === 'other' && isAside)) return
  analysis.subject = subject
  const isAboutOtherItem = patterns.otherItems.test(text) || hasAffirmedPhrase(text, anySymptomPattern)
  if (subject === 'other' && isAboutOtherItem) analysis.evidence.add('other-item')
}

function addSymptomEvidence(analysis: Analysis, clause: Clause, patterns: ItemPatterns): void {
  const { text } = clause
  const isListItem = analysis.isDenying && /^(?:or |nor )?\w+(?: n?or \w+.*)?$/.test(text)
  const symptoms = isListItem ? [] : findAffirmedPhrases(text, patterns.symptoms)
  analysis.isDenying = symptoms.length === 0 && patterns.symptoms.test(text)
  if (analysis.isDenying) analysis.evidence.add('no-fault')
  if (symptoms.length > 0) return addSymptoms(analysis, symptoms, clause, patterns, false)
  addSubject(analysis, text, patterns)
  addSymptoms(analysis, findWeakSymptoms(text, patterns, analysis.isComplaint), clause, patterns, true)
}

function applyWithdrawal(analysis: Analysis, text: string): void {
  const { evidence } = analysis
  const isWithdrawn = hasAffirmedPhrase(text, withdrawalPattern)
  const isRetracted = retractionPattern.test(text)
  if (isWithdrawn || isRetracted) {
    for (const kind of FAULT_EVIDENCE) if (evidence.delete(kind)) analysis.canceledEvidence.push(kind)
    evidence.add(isWithdrawn ? 'withdrawn' : 'no-fault')
  } else if (analysis.canceledEvidence.length > 0 && hasAffirmedPhrase(text, renewalPattern)) {
    for (const kind of analysis.canceledEvidence.splice(0)) evidence.add(kind)
    evidence.delete('withdrawn')
  }
  const isResolved =
    isRetracted || hasAffirmedPhrase(text, resolutionPattern) || hasAffirmedPhrase(text, noFaultPattern)
  if (isResolved) analysis.canceledEvidence = []
}

function addEvidence(analysis: Analysis, clause: Clause, patterns: ItemPatterns): void {
  const { text, mood, followsContrast } = clause
  const { evidence } = analysis
  if (mood !== 'hypothetical' && deliveryPattern.test(text)) evidence.add('delivery')
  // A guess or a question can name a cause too: "could it be the glue that I spread on it?"
  const isGuess = mood !== 'statement' && CAUSE_GUESS_PATTERN.test(text)
  if (isGuess && findUnexplainedEvent(text, true, patterns)) evidence.add('possible-cause')
  if (missingFeaturePattern.test(text)) {
    for (const kind of FAULT_EVIDENCE) evidence.delete(kind)
    evidence.add('preference')
  }
  if (mood !== 'statement') return void evidence.add('question')

  if (hasAffirmedPhrase(text, customerDamagePattern))
    evidence.add(carrierPattern.test(text) ? 'delivery' : 'customer-damage')
  const isBeforeFault = !hasFault(analysis)
  const event = findUnexplainedEvent(text, isBeforeFault, patterns)
  if (hasAffirmedPhrase(text, possibleCausePattern)) evidence.add('possible-cause')
  else if (event) evidence.add(event)
  // Praise does not outweigh what follows it in "they sound great, but they keep pausing".
  if ((followsContrast || CHANGE_PATTERN.test(text)) && evidence.delete('praise')) evidence.add('partial-praise')
  if (preferencePattern.test(text)) evidence.add('preference')
  const isPraise = hasAffirmedPhrase(text, noFaultPattern) || hasAffirmedPhrase(text, praisePattern)
  if (isPraise) evidence.add(comparisonPattern.test(text) ? 'partial-praise' : 'praise')
  addSymptomEvidence(analysis, clause, patterns)
  if (doubtPattern.test(text)) for (const kind of FAULT_EVIDENCE) evidence.delete(kind)
  applyWithdrawal(analysis, text)
}

/** Applies the customer's yes or no. Returns false if `message` is not one of those statements. */
function applyReply(analysis: Analysis, message: string): boolean {
  const { evidence } = analysis
  const { incident, item, presence } = replyStatements
  if (message === incident.denied) {
    for (const kind of EVENT_EVIDENCE) evidence.delete(kind)
    return true
  }
  const isConfirmed = message === item.confirmed || message === presence.confirmed
  if (!isConfirmed && message !== item.denied && message !== presence.denied) return false
  // The question was about another order of the same conversation.
  if (!analysis.doubt || !hasFault(analysis)) return true
  analysis.doubt = undefined
  if (isConfirmed) {
    evidence.add('quality-fault')
    analysis.subject = 'ordered'
  } else {
    for (const kind of FAULT_EVIDENCE) evidence.delete(kind)
    evidence.add(message === item.denied ? 'other-item' : 'no-fault')
  }
  return true
}

function addMessage(analysis: Analysis, message: string, patterns: ItemPatterns): void {
  if (applyReply(analysis, message)) return
  const isFaultAccepted = hasFault(analysis) && !analysis.doubt
  const clauses = splitClauses(message).map((clause) => ({
    ...clause,
    text: clause.text.replace(IDIOM_PATTERN, '').trim(),
  }))
  analysis.reports = []
  for (const clause of clauses) addEvidence(analysis, clause, patterns)
  if (analysis.reports.length > 0 && !isFaultAccepted) analysis.doubt = findDoubt(analysis.reports, clauses, patterns)
}

/** Classifies `words`, which are all of the customer's messages about `item`, one on each line and oldest first. */
export function classifyWithRules(words: string, item: OrderedItem): Complaint {
  const patterns = getItemPatterns(item.product)
  const analysis: Analysis = {
    evidence: new Set(),
    isDenying: false,
    isComplaint: hasComplaintCue(words),
    canceledEvidence: [],
    reports: [],
  }
  const text = replaceOrderNumbers(words, (orderId) => ` ${orderId === item.id ? THIS_ORDER : OTHER_ORDER} `)
  for (const message of text.split('\n')) addMessage(analysis, message, patterns)
  const complaint = PRECEDENCE.find(([kind]) => analysis.evidence.has(kind))?.[1] ?? 'unclear'
  if (complaint !== 'quality-fault') return complaint
  const hasPossibleCause =
    analysis.evidence.has('possible-cause') || (analysis.evidence.has('background-event') && linksEventToFault(text))
  return hasPossibleCause ? 'unexplained-fault' : (analysis.doubt ?? complaint)
}

/** Whether `message` takes a complaint back. This needs no order. */
export const isWithdrawal = (message: string): boolean =>
  splitClauses(message).some(({ text, mood }) => mood === 'statement' && hasAffirmedPhrase(text, withdrawalPattern))

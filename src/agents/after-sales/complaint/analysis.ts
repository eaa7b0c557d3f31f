// The state that the rule classifier accumulates while it reads a customer's messages.
import type { Complaint, Doubt } from './complaint'
import type { FaultReport } from './doubt'
import type { Subject } from './subject'

/**
 * `implied-fault` is a symptom whose clause does not name the item, `weak-fault` is a match of `findWeakSymptoms` or a
 * symptom with an unknown subject, and `possible-cause` is a match of `possibleCausePattern` or an unexplained event that
 * involves the item. Any other unexplained event is a `background-event`. `praise` outweighs a weak fault, and
 * `partial-praise` does not.
 */
export type Evidence =
  | Complaint
  | 'implied-fault'
  | 'weak-fault'
  | 'possible-cause'
  | 'background-event'
  | 'praise'
  | 'partial-praise'
export const EVENT_EVIDENCE: Evidence[] = ['possible-cause', 'background-event']
export const FAULT_EVIDENCE: Evidence[] = ['quality-fault', 'implied-fault', 'weak-fault']

/** When a text has several kinds of evidence, the first one in this list decides its class. */
export const PRECEDENCE: [Evidence, Complaint][] = [
  ['customer-damage', 'customer-damage'],
  ['quality-fault', 'quality-fault'],
  ['other-item', 'other-item'],
  ['implied-fault', 'quality-fault'],
  ['withdrawn', 'withdrawn'],
  ['preference', 'preference'],
  ['delivery', 'delivery'],
  ['no-fault', 'no-fault'],
  ['praise', 'no-fault'],
  ['weak-fault', 'quality-fault'],
  ['partial-praise', 'no-fault'],
  ['question', 'question'],
]

export interface Analysis {
  evidence: Set<Evidence>
  /** The item that a pronoun or a part belongs to. It is undefined until a clause names one. */
  subject?: Subject
  /** Whether the previous clause denied a symptom. The denial continues through a list: "no hiss, hum or crackle". */
  isDenying: boolean
  /** Whether the whole text has a complaint cue. */
  isComplaint: boolean
  /** The fault evidence of a request that the customer canceled and can renew. */
  canceledEvidence: Evidence[]
  /** The symptoms of the current message. */
  reports: FaultReport[]
  /** Why the fault evidence needs a confirmation. */
  doubt?: Doubt
}

export const hasFault = ({ evidence }: Analysis): boolean => FAULT_EVIDENCE.some((kind) => evidence.has(kind))

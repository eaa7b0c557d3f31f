import * as z from 'zod'
import type { LocalizedText } from '../../../core/common/localized-text'

/** What a customer says about one order. Only `quality-fault` can lead to the verdict `may-apply`. */
export const complaintSchema = z.enum([
  'quality-fault',
  // A symptom, together with something that may have caused it.
  'unexplained-fault',
  // A symptom that may belong to something other than the ordered item. Only the rules give this class.
  'unconfirmed-item',
  // A symptom that may be past, hearsay or a matter of taste. Only the rules give this class.
  'unconfirmed-fault',
  'customer-damage',
  'other-item',
  'no-fault',
  'preference',
  'delivery',
  'withdrawn',
  'question',
  'unclear',
])
export type Complaint = z.output<typeof complaintSchema>

export interface OrderedItem {
  id: string
  product: LocalizedText
}

export const doubts = ['unconfirmed-item', 'unconfirmed-fault'] as const
export type Doubt = (typeof doubts)[number]

export const isDoubt = (complaint: Complaint): boolean => doubts.some((doubt) => doubt === complaint)

/** Whether `complaint` describes a fault that needs the customer's yes or no. */
export const needsConfirmation = (complaint: Complaint): boolean =>
  complaint === 'unexplained-fault' || isDoubt(complaint)

/** Whether `complaint` is enough for a verdict, with no further question. */
export const isDefinite = (complaint: Complaint): boolean =>
  complaint !== 'question' && complaint !== 'unclear' && !needsConfirmation(complaint)

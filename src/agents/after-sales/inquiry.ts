// The state of a conversation. Patterns extract its order numbers, so that a model cannot invent any.
import * as z from 'zod'
import type { Language } from '../../core/common/localized-text'
import { languageSchema } from '../../core/common/localized-text-schema'
import { detectLanguage } from '../shared/text/language'
import { complaintSchema } from './complaint/complaint'
import { expandReply, isConfirmation, replyStatements } from './complaint/confirmation-reply'
import { anyProductPattern, anySymptomPattern } from './complaint/item-patterns'
import type { OrderNumberFormat } from './data/order-number-format'
import { discussedOrderSchema, findOrderByProduct } from './discussed-orders'
import { normalizeText, normalizeWords } from './text/normalize'
import { extractOrderNumbers, replaceOrderNumbers } from './text/order-numbers'
import { detectTopics, topicSchema } from './topics'
import type { Assessment } from './verdict'
import { afterSalesKeywordPattern } from './vocabulary/topics'

/** The task's memory, which the next task of the context inherits. It is stored, so its keys cannot be renamed. */
export const inquirySchema = z.object({
  language: languageSchema.optional(),
  orderIds: z.array(z.string()).default([]),
  /** The text of the customer's messages about `orderIds`, one on each line. */
  words: z.string().default(''),
  /** What the customer has asked about since the last answer, or in the last answered message. */
  topics: z.array(topicSchema).default([]),
  /** The agent's question, while it has given no answer since. */
  asked: z.enum(['order', 'fault', 'both', 'incident', 'item', 'presence']).optional(),
  /** The phrase for the item that the last question was about. */
  askedItem: z.object({ en: z.string(), zh: z.string() }).optional(),
  /** How many times in succession the agent has asked that question. */
  askCount: z.number().default(0),
  /** The complaint that the last answer was based on, for each order that was found. */
  complaints: z.record(z.string(), complaintSchema).optional(),
  /** The most recent is last. */
  discussedOrders: z.array(discussedOrderSchema).default([]),
})
export type Inquiry = z.output<typeof inquirySchema>

const MAX_ORDER_COUNT = 5
const MAX_TEXT_LENGTH = 8000

/** An order number, or one English word such as "ok", does not change the language of a conversation. */
export function selectLanguage(message: string, previous: Language | undefined): Language {
  const text = replaceOrderNumbers(message.slice(0, MAX_TEXT_LENGTH), () => '')
  const language = detectLanguage(text)
  return language === 'zh' || /[a-z] +[a-z]/i.test(text) ? language : (previous ?? language)
}

/**
 * A complaint about one order says nothing about the next. It is kept only if it had no order of its own: none was
 * given, the number was not found, or the complaint was about another item.
 */
function isComplaintTransferable({ orderIds, complaints = {}, asked }: Inquiry): boolean {
  const isAskedAboutOrder = asked === 'fault' || isConfirmation(asked)
  return !isAskedAboutOrder && orderIds.every((orderId) => (complaints[orderId] ?? 'other-item') === 'other-item')
}

const removeOrderReferences = (words: string): string =>
  replaceOrderNumbers(words, () => '').replaceAll(replyStatements.item.denied, '')

/** Returns the orders that `text` names, and the part of `text` that is about them. */
function resolveOrders(
  previous: Inquiry,
  text: string,
  format: OrderNumberFormat,
): { mentionedIds: string[]; text: string } {
  const mentionedIds = format.extractOrderIds(text).slice(0, MAX_ORDER_COUNT)
  // A reply to the agent's question is about the current order, whichever products it names.
  if (mentionedIds.length > 0 || previous.asked) return { mentionedIds, text }
  const named = findOrderByProduct(text, previous.discussedOrders)
  const isOtherOrder = named && !previous.orderIds.includes(named.orderId)
  return isOtherOrder ? { mentionedIds: [named.orderId], text: named.text } : { mentionedIds, text }
}

/** `format` has marked the order numbers in `message`. */
export function updateInquiry(previous: Inquiry, message: string, format: OrderNumberFormat): Inquiry {
  const { mentionedIds, text } = resolveOrders(previous, normalizeText(message.slice(0, MAX_TEXT_LENGTH)), format)
  const hasNewOrder = mentionedIds.some((orderId) => !previous.orderIds.includes(orderId))
  let earlierWords = previous.words
  if (hasNewOrder) earlierWords = isComplaintTransferable(previous) ? removeOrderReferences(earlierWords) : ''
  const resumedOrders = previous.discussedOrders.filter(({ orderId }) => hasNewOrder && mentionedIds.includes(orderId))
  earlierWords = [...new Set(resumedOrders.map(({ words }) => words)), earlierWords].join('\n').trim()
  const resumedComplaints = Object.fromEntries(resumedOrders.map(({ orderId, complaint }) => [orderId, complaint]))
  const topics = detectTopics(text)
  // A return to an order with no question, now or before, asks for its verdict again.
  if (resumedOrders.length > 0 && topics.length === 0 && previous.topics.length === 0) topics.push('eligibility')
  // "And for A1003?" repeats the last question, and the reply to the agent's question continues it.
  const keepsTopics = topics.length === 0 && (hasNewOrder || previous.asked !== undefined)
  const line = text.replaceAll(/\n+/g, '; ')
  const newWords = isConfirmation(previous.asked) && !hasNewOrder ? expandReply(previous.asked, line) : line
  return {
    ...previous,
    language: selectLanguage(text, previous.language),
    orderIds: mentionedIds.length > 0 ? mentionedIds : previous.orderIds,
    words: `${earlierWords}\n${newWords}`.trim().slice(-MAX_TEXT_LENGTH),
    topics: keepsTopics ? previous.topics : topics,
    complaints: previous.complaints && { ...previous.complaints, ...resumedComplaints },
  }
}

/** Stores the complaints that an answer was based on. */
export function recordAssessments(inquiry: Inquiry, assessments: Assessment[]): Inquiry {
  const foundOrders = assessments.flatMap(({ orderId, order, complaint }) =>
    order ? [{ orderId, product: order.product, words: inquiry.words, complaint }] : [],
  )
  const otherOrders = inquiry.discussedOrders.filter(({ orderId }) => !inquiry.orderIds.includes(orderId))
  return {
    ...inquiry,
    complaints: Object.fromEntries(foundOrders.map(({ orderId, complaint }) => [orderId, complaint])),
    discussedOrders: [...otherOrders, ...foundOrders].slice(-MAX_ORDER_COUNT),
  }
}

export const hasSymptom = (text: string): boolean => anySymptomPattern.test(normalizeWords(text))

export const hasAfterSalesTopic = (text: string): boolean =>
  afterSalesKeywordPattern.test(normalizeWords(text)) || detectTopics(text).length > 0

export function isAfterSalesMessage(message: string): boolean {
  const text = message.slice(0, MAX_TEXT_LENGTH)
  const namesOrderOrProduct = extractOrderNumbers(text).length > 0 || anyProductPattern.test(normalizeWords(text))
  return namesOrderOrProduct || hasSymptom(text) || hasAfterSalesTopic(text)
}

// Detects what a message asks about.
import * as z from 'zod'
import { splitClauses } from './text/clauses'
import { hasAffirmedPhrase } from './text/negation'
import { normalizeWords } from './text/normalize'
import { replaceOrderNumbers } from './text/order-numbers'
import { courtesyPatterns, topicPatterns } from './vocabulary/topics'

export type Topic = keyof typeof topicPatterns
export const topicSchema = z.enum(Object.keys(topicPatterns) as Topic[])

/** Whether a question on `topic` is always about one order, even if it names none. */
export const needsOrder = (topic: Topic): boolean => ['delivery', 'contents', 'amendment'].includes(topic)

/** "Why can I not exchange it?" asks about the exchange, although it negates it. */
const REASON_QUESTION_PATTERN = /\bwhy\b|为什么|为啥|凭什么/

/** A negated topic does not count, as in "I do not want a refund". In a question, "能不能" is not a negation. */
export function detectTopics(message: string): Topic[] {
  const clauses = splitClauses(replaceOrderNumbers(message, () => ' it '))
  return topicSchema.options.filter((topic) =>
    clauses.some(({ text, mood }) =>
      mood === 'question' || REASON_QUESTION_PATTERN.test(text)
        ? topicPatterns[topic].test(text)
        : hasAffirmedPhrase(text, topicPatterns[topic]),
    ),
  )
}

const courtesyReplies = {
  thanks: {
    en: 'You are welcome. Ask me again if you have another question about an order.',
    zh: '不客气。订单方面还有问题的话，欢迎随时再问。',
  },
  greeting: {
    en: 'I can help with after-sales questions. Tell me your order number and what is wrong with the item.',
    zh: '我可以为您解答售后问题。请告诉我订单号，以及商品出现了什么问题。',
  },
}
export const greetingReply = courtesyReplies.greeting

const MAX_COURTESY_LENGTH = 80

/** Returns the reply to a message that is only thanks or a greeting. */
export function getCourtesyReply(message: string): typeof greetingReply | undefined {
  if (message.length > MAX_COURTESY_LENGTH) return undefined
  const words = (normalizeWords(message).match(/[\p{L}\d]+/gu) ?? []).join(' ')
  if (courtesyPatterns.thanks.test(words)) return courtesyReplies.thanks
  return courtesyPatterns.greeting.test(words) ? courtesyReplies.greeting : undefined
}

// Answers the messages that are about no particular order, so that they are not asked for an order number.
import type { LocalizedText } from '../../core/common/localized-text'
import { hasAfterSalesTopic, hasSymptom } from './inquiry'
import { splitClauses } from './text/clauses'
import { normalizeWords } from './text/normalize'
import { extractOrderNumbers } from './text/order-numbers'
import { detectTopics, getCourtesyReply } from './topics'
import {
  interrogativePattern,
  possessivePattern,
  purchasePattern,
  referencePattern,
  shopQuestionPatterns,
} from './vocabulary/shop-questions'

const shopAnswers: Record<keyof typeof shopQuestionPatterns, LocalizedText> = {
  catalog: {
    en: 'I have no product catalogue, so I cannot tell you what the shop sells, what is in stock or what it costs. Staff can.',
    zh: '我查不到商品目录，无法告诉您在售商品、库存和价格，请咨询工作人员。',
  },
  shop: {
    en: 'I have no information on the shop’s hours, locations, shipping, payments or accounts, so please ask staff.',
    zh: '我没有营业时间、门店、配送、支付和账号方面的信息，请咨询工作人员。',
  },
  identity: {
    en: 'I am an automated agent of a demo shop, not a person.',
    zh: '我是演示商店的智能体，不是真人。',
  },
}

const scope: LocalizedText = {
  en: 'I can help with something that you have ordered: an exchange, a fault, the warranty or the delivery.',
  zh: '我可以解答已有订单的换货、故障、保修和签收问题。',
}

/** Appends what the agent can help with to `answer`. */
export const appendScope = (answer: LocalizedText): LocalizedText => ({
  en: `${answer.en} ${scope.en}`,
  zh: answer.zh + scope.zh,
})

export const outOfScopeAnswer = appendScope({
  en: 'I have no information on that, so please ask staff.',
  zh: '这方面我没有相关信息，请咨询工作人员。',
})

/** A longer message is not a general question, and is not scanned. */
const MAX_QUESTION_LENGTH = 300

const describesNoCase = (message: string): boolean =>
  message.length <= MAX_QUESTION_LENGTH && extractOrderNumbers(message).length === 0 && !hasSymptom(message)

/** Returns the answer to a question about the products, the shop or the agent, if `message` asks nothing else. */
export function findShopAnswer(message: string): LocalizedText | undefined {
  if (!describesNoCase(message)) return undefined
  const words = normalizeWords(message)
  const kinds = Object.keys(shopQuestionPatterns) as (keyof typeof shopQuestionPatterns)[]
  const kind = kinds.find((candidate) => shopQuestionPatterns[candidate].test(words))
  if (!kind || kind === 'identity') return kind && shopAnswers[kind]
  // "The price dropped after I bought it" and "How much is a repair?" are after-sales matters.
  const isAboutPurchase = purchasePattern.test(words) || detectTopics(message).some((topic) => topic !== 'logistics')
  return isAboutPurchase ? undefined : shopAnswers[kind]
}

/** Whether `message` is only a question, about nothing that the customer has: "Do you give refunds?". */
export function isGeneralQuestion(message: string): boolean {
  if (!describesNoCase(message)) return false
  const words = normalizeWords(message)
  const clauses = splitClauses(message).filter(({ text }) => !getCourtesyReply(text))
  const isQuestion =
    clauses.length === 1
      ? clauses[0]!.mood === 'question' || interrogativePattern.test(words)
      : clauses.length > 1 && clauses.every(({ mood }) => mood === 'question')
  const isAboutOwnItem =
    possessivePattern.test(words) ||
    purchasePattern.test(words) ||
    (referencePattern.test(words) && hasAfterSalesTopic(message))
  return isQuestion && !isAboutOwnItem
}

/** In a general question, a product's name is no sign of an order: "Are the earphones waterproof?". */
export const isOutOfScopeQuestion = (message: string): boolean =>
  isGeneralQuestion(message) && !hasAfterSalesTopic(message)

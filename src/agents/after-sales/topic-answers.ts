// The answers to a customer's questions. Each states only what the order and the policy say.
import type { LocalizedText } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import { formatDayCount, formatDaysAgo, formatPolicyText } from './fact-text'
import type { ExchangePolicy, Order, Warranty } from './data/tool-schemas'
import type { Topic } from './topics'
import { verdictMessages, type Assessment, type Verdict } from './verdict'

interface TopicContext {
  order: Order
  policy: ExchangePolicy
  verdict: Verdict
}

export const unknownTopicAnswer: LocalizedText = {
  en: 'I have no answer to that in the order or the policy, so please ask staff. I can answer questions about an exchange, its deadline, a refund, the warranty and the delivery.',
  zh: '订单和政策里没有这个问题的答案，请咨询工作人员。我可以回答换货及其期限、退款、保修和签收方面的问题。',
}

export const staffAnswer: LocalizedText = {
  en: 'I am an automated agent. I cannot transfer you to a person, and I have no contact details for staff. When you contact the shop, give them the order number.',
  zh: '我是自动应答的智能体，无法为您转接人工，也没有工作人员的联系方式。联系商家时请提供订单号。',
}

const warrantyAnswers: Record<Warranty | 'unknown', LocalizedText> = {
  unknown: {
    en: 'The record of this order says nothing about a warranty, so ask staff about it.',
    zh: '这个订单的记录中没有保修信息，请向工作人员咨询。',
  },
  active: {
    en: 'The warranty on this order is still active. The record does not give its terms or its end date, so ask staff about those.',
    zh: '这个订单仍在保修期内。记录中没有保修条款和截止日期，请向工作人员咨询。',
  },
  expired: { en: 'The warranty on this order has expired.', zh: '这个订单已过保修期。' },
  'not-started': {
    en: 'The warranty on this order has not started, because the record shows no delivery.',
    zh: '记录显示这个订单尚未签收，保修还没有开始。',
  },
}

function describeDeadline({ order: { deliveredDaysAgo }, policy: { exchangeDays } }: TopicContext): LocalizedText {
  if (deliveredDaysAgo === null)
    return {
      en: `The exchange period of ${formatDayCount(exchangeDays)} starts on delivery, so it has not begun.`,
      zh: `${exchangeDays} 天的换货期限从签收起算，目前还没有开始。`,
    }
  const remainingDays = exchangeDays - deliveredDaysAgo
  const dayCount = Math.abs(remainingDays)
  const days = formatDayCount(dayCount)
  if (remainingDays === 0)
    return { en: 'Today is the last day of the exchange period.', zh: '今天是换货期限的最后一天。' }
  return remainingDays > 0
    ? { en: `The exchange period ends in ${days}.`, zh: `换货期限还剩 ${dayCount} 天。` }
    : { en: `The exchange period ended ${days} ago.`, zh: `换货期限已于 ${dayCount} 天前结束。` }
}

const describeDelivery = ({ order: { deliveredDaysAgo } }: TopicContext): LocalizedText =>
  deliveredDaysAgo === null
    ? {
        en: 'I cannot track a parcel before its delivery, so ask staff where it is.',
        zh: '我无法查询物流，未签收包裹的位置请咨询工作人员。',
      }
    : {
        en: `The record shows a delivery ${formatDaysAgo(deliveredDaysAgo).en}. If you did not receive the parcel, ask staff to check.`,
        zh: `记录显示已于${formatDaysAgo(deliveredDaysAgo).zh}签收。如果您没有收到包裹，请联系工作人员核查。`,
      }

const getVerdictAdvice = ({ verdict }: TopicContext): LocalizedText => verdictMessages[verdict].advice

/** The answers that depend on no order. */
const policyAnswers = {
  refund: {
    en: 'The policy covers exchanges only and says nothing about refunds, so I cannot offer or promise one. Only staff can decide on a refund.',
    zh: '这条政策只涉及换货，没有关于退货退款的条款，因此我无法提供或承诺退款。能否退款只能由工作人员决定。',
  },
  repair: {
    en: 'The policy does not give the terms for repairs, so ask staff whether one is possible and what it costs.',
    zh: '这条政策没有说明维修条款，能否维修以及费用请咨询工作人员。',
  },
  logistics: {
    en: 'The policy does not say what an exchange costs, where to send the item or how long it takes. Staff can tell you.',
    zh: '这条政策没有说明换货的费用、寄送地址和处理时长，请咨询工作人员。',
  },
  warranty: {
    en: 'I can look up whether an order is under warranty, but I do not have the warranty’s terms or its length. Staff can tell you those.',
    zh: '我可以查询订单是否在保修期内，但没有保修条款和期限的信息，请咨询工作人员。',
  },
}

export function answerTopicsWithoutOrder(topics: Topic[]): LocalizedText[] {
  const answers: Partial<Record<Topic, LocalizedText>> = policyAnswers
  return topics.flatMap((topic) => answers[topic] ?? [])
}

const topicAnswers: Record<Topic, (context: TopicContext) => LocalizedText> = {
  refund: () => policyAnswers.refund,
  warranty: ({ order }) => warrantyAnswers[order.warranty ?? 'unknown'],
  repair: () => policyAnswers.repair,
  deadline: describeDeadline,
  logistics: () => policyAnswers.logistics,
  procedure: getVerdictAdvice,
  delivery: describeDelivery,
  contents: ({ order: { product } }) => ({
    en: `This order has one item: ${escapeMarkdown(product.en)}.`,
    zh: `这个订单的商品是${escapeMarkdown(product.zh)}。`,
  }),
  amendment: () => ({
    en: 'I cannot cancel or change an order. Ask staff whether that is still possible.',
    zh: '我无法取消或修改订单。是否还能办理，请咨询工作人员。',
  }),
  staff: () => staffAnswer,
  policy: ({ policy }) => formatPolicyText(policy),
  eligibility: getVerdictAdvice,
}

/** Returns no answer for an order that was not found. */
export function answerTopics(topics: Topic[], { order, verdict }: Assessment, policy: ExchangePolicy): LocalizedText[] {
  if (!order) return []
  return [...new Set(topics.map((topic) => topicAnswers[topic]({ order, policy, verdict })))]
}

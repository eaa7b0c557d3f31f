// The text of an answer. It is built from the tool results, with or without a model.
import type { Language, LocalizedText } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import { formatDaysAgo, formatPolicyText } from './fact-text'
import type { OrderLookup, ExchangePolicy, Warranty } from './data/tool-schemas'
import { answerTopics, unknownTopicAnswer } from './topic-answers'
import type { Topic } from './topics'
import { verdictMessages, type Assessment } from './verdict'

export interface AdviceContext {
  assessments: Assessment[]
  policy: ExchangePolicy
  topics: Topic[]
  language: Language
  /** A paragraph from the model that has passed `filterModelText`. */
  modelAddition?: string
}

const warrantyLabels: Record<Warranty, LocalizedText> = {
  active: { en: 'warranty active', zh: '保修有效' },
  expired: { en: 'warranty expired', zh: '已过保修期' },
  'not-started': { en: 'warranty not started', zh: '保修尚未开始' },
}

export function describeOrder({ orderId, order }: OrderLookup): LocalizedText {
  if (!order) return { en: `Order ${orderId} was not found.`, zh: `未找到订单 ${orderId}。` }
  const { product, deliveredDaysAgo: days, warranty } = order
  const delivery =
    days === null
      ? { en: 'not yet delivered', zh: '尚未签收' }
      : { en: `delivered ${formatDaysAgo(days).en}`, zh: days === 0 ? '今天签收' : `签收 ${days} 天` }
  const facts = warranty ? [product, delivery, warrantyLabels[warranty]] : [product, delivery]
  return {
    en: `Order ${orderId}: ${facts.map(({ en }) => escapeMarkdown(en)).join(', ')}.`,
    zh: `订单 ${orderId}：${facts.map(({ zh }) => escapeMarkdown(zh)).join('，')}。`,
  }
}

const messages = {
  facts: { en: '## Order facts', zh: '## 订单事实' },
  policy: { en: '## Policy basis', zh: '## 政策依据' },
  fictional: { en: 'This policy is fictional, for demonstration.', zh: '以下为演示用的虚构政策。' },
  advice: { en: '## Advice', zh: '## 处理建议' },
  onlyAdvice: {
    en: '**This is advice only.** I can read orders and the policy, but cannot file an application or change an order.',
    zh: '**以上仅为建议。** 我只能查询订单和政策，不能代为提交申请，也不能更改订单。',
  },
  missing: { en: '## Information still missing', zh: '## 仍缺少的信息' },
}

/** Returns the paragraphs of each order, labelled with the order number if there are several orders. */
function formatForEachOrder(
  { assessments, language }: AdviceContext,
  getParagraphs: (assessment: Assessment) => LocalizedText[],
): string[] {
  return assessments.flatMap((assessment) => {
    const label = assessments.length > 1 ? `**${assessment.orderId}** ` : ''
    return getParagraphs(assessment).map((paragraph) => label + paragraph[language])
  })
}

const joinParagraphs = (paragraphs: (string | false | undefined)[]): string => paragraphs.filter(Boolean).join('\n\n')

export const formatPolicy = (policy: ExchangePolicy, language: Language): string =>
  joinParagraphs([
    policy.fictional && messages.fictional[language],
    formatPolicyText(policy)[language].replaceAll(/^/gm, '> '),
  ])

const TOPICS_IN_ADVICE: Topic[] = ['eligibility', 'policy', 'procedure']

/** Whether the four-part advice already answers `topic`. */
const isAnsweredByAdvice = (topic: Topic, { verdict }: Assessment): boolean =>
  TOPICS_IN_ADVICE.includes(topic) || (topic === 'delivery' && verdict === 'delivery-problem')

/** The four-part answer to a new complaint or a new order. */
export function formatAdvice(context: AdviceContext): string {
  const { assessments, policy, topics, language } = context
  return joinParagraphs([
    messages.facts[language],
    ...assessments.map((assessment) => describeOrder(assessment)[language]),
    messages.policy[language],
    formatPolicy(policy, language),
    messages.advice[language],
    ...formatForEachOrder(context, (assessment) => [
      verdictMessages[assessment.verdict].advice,
      ...answerTopics(
        topics.filter((topic) => !isAnsweredByAdvice(topic, assessment)),
        assessment,
        policy,
      ),
    ]),
    context.modelAddition,
    messages.onlyAdvice[language],
    messages.missing[language],
    ...formatForEachOrder(context, ({ verdict }) => [verdictMessages[verdict].missing]),
  ])
}

/** The short answer to a question about an order. */
export function formatTopicAnswer(context: AdviceContext): string {
  const { assessments, policy, topics, language } = context
  return joinParagraphs([
    ...formatForEachOrder(context, (assessment) =>
      topics.length > 0
        ? answerTopics(topics, assessment, policy)
        : [unknownTopicAnswer, verdictMessages[assessment.verdict].advice],
    ),
    context.modelAddition,
    ...assessments.map((assessment) => describeOrder(assessment)[language]),
    messages.onlyAdvice[language],
  ])
}

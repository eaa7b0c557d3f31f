// The questions that the agent asks when a message lacks an order number or a fault, or leaves the fault in doubt.
import type { LocalizedText } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import { textPart } from '../../core/protocol/model'
import type { AgentOutput } from '../api'
import type { OrderedItem } from './complaint/complaint'
import type { OrderNumberFormat } from './data/order-number-format'
import type { Inquiry } from './inquiry'

export type Question = NonNullable<Inquiry['asked']>

/** `item` names the item that a question is about. */
const getQuestions = (item: LocalizedText): Record<Question, LocalizedText> => ({
  order: {
    en: 'What is your order number? It is on your receipt.',
    zh: '请问您的订单号是多少？可以在购物凭证上找到。',
  },
  fault: {
    en: 'What is wrong with the item? Please describe the fault.',
    zh: '商品出现了什么问题？请描述一下故障现象。',
  },
  incident: {
    en: 'Did anything happen to the item before the fault appeared, such as a fall, pressure, heat or contact with a liquid?',
    zh: '出现故障之前，商品有没有摔落、受压、受热或进液之类的情况？',
  },
  item: { en: `Is it ${item.en} itself that has this fault?`, zh: `出现这个故障的是${item.zh}本身吗？` },
  presence: { en: `Does ${item.en} have a fault now?`, zh: `${item.zh}现在有故障吗？` },
  both: {
    en: 'What is your order number, and what is wrong with the item?',
    zh: '请告诉我您的订单号，并描述一下商品的故障现象。',
  },
})

const getRepeatHints = (exampleOrderId: string): Record<Question, LocalizedText> => ({
  order: { en: `It looks like ${exampleOrderId}.`, zh: `订单号的格式如 ${exampleOrderId}。` },
  fault: {
    en: 'For example, say what the item does or fails to do, and since when.',
    zh: '比如商品有什么异常、哪项功能不能用，以及从什么时候开始。',
  },
  incident: { en: 'Please answer yes or no.', zh: '请回答“有”或“没有”。' },
  item: { en: 'Please answer yes or no.', zh: '请回答“是”或“不是”。' },
  presence: { en: 'Please answer yes or no.', zh: '请回答“有”或“没有”。' },
  both: { en: 'The order number is on your receipt.', zh: '订单号可以在购物凭证上找到。' },
})

const unnamedItem = { en: 'the ordered item', zh: '订单中的商品' }

export const describeItem = ({ id, product }: OrderedItem): LocalizedText => ({
  en: `the item of order ${id} (${escapeMarkdown(product.en)})`,
  zh: `订单 ${id} 的${escapeMarkdown(product.zh)}`,
})

const MAX_ASK_COUNT = 2

const getAskCount = ({ asked, askCount }: Inquiry, question: Question): number => (asked === question ? askCount : 0)

export const canAsk = (inquiry: Inquiry, question: Question): boolean => getAskCount(inquiry, question) < MAX_ASK_COUNT

/** `preface` precedes the question. */
export function* askQuestion(
  inquiry: Inquiry,
  question: Question,
  { exampleOrderId }: OrderNumberFormat,
  preface?: LocalizedText,
): Generator<AgentOutput> {
  const { language = 'en', askedItem = unnamedItem } = inquiry
  const askCount = getAskCount(inquiry, question) + 1
  const sentences = [getQuestions(askedItem)[question]]
  if (askCount > 1) sentences.push(getRepeatHints(exampleOrderId)[question])
  if (preface) sentences.unshift(preface)
  const text = sentences.map((sentence) => sentence[language]).join(language === 'zh' ? '' : ' ')
  yield { kind: 'remember', memory: { ...inquiry, asked: question, askCount } }
  yield { kind: 'ask', parts: [textPart(text)] }
}

// Decides how the agent responds to one message: with a question, with advice, or with a short reply.
import type { LocalizedText } from '../../core/common/localized-text'
import type { AgentOutput, Turn } from '../api'
import { createTextAndDataArtifact } from '../shared/artifacts/artifact-stream'
import { getConversationMemory } from '../shared/conversation/conversation-memory'
import { getModelClient } from '../shared/model/model-client'
import { limitToShortOutput } from '../shared/model/output-limit'
import { formatPolicy } from './advice'
import { isWithdrawal } from './complaint/rule-classifier'
import { consultOrders } from './consultation'
import { getOrderNumberFormat, type OrderNumberFormat } from './data/order-number-format'
import {
  appendScope,
  findShopAnswer,
  isGeneralQuestion,
  isOutOfScopeQuestion,
  outOfScopeAnswer,
} from './general-questions'
import { hasSymptom, inquirySchema, recordAssessments, updateInquiry, type Inquiry } from './inquiry'
import { askQuestion, canAsk } from './questions'
import { answerTopicsWithoutOrder, staffAnswer } from './topic-answers'
import { getCourtesyReply, needsOrder } from './topics'
import { verdictMessages } from './verdict'

const noOrderAnswer: LocalizedText = {
  en: 'Without an order number, I cannot say whether this policy applies to you. Send me the number when you have it, or ask staff to find the order.',
  zh: '没有订单号，我无法判断这条政策是否适用于您。找到订单号后请再告诉我，也可以请工作人员帮您查找订单。',
}

const orderInvitation: LocalizedText = {
  en: 'Send me an order number, and I will check how this applies to that order.',
  zh: '告诉我订单号，我可以为您查询具体订单的情况。',
}

const rememberAnswered = (inquiry: Inquiry): AgentOutput => ({
  kind: 'remember',
  memory: { ...inquiry, asked: undefined, askCount: 0 },
})

const createReplyWithoutVerdict = (text: string): AgentOutput =>
  createTextAndDataArtifact('advice', text, { orders: [], mayApply: false })

async function* answerWithoutOrder(
  turn: Turn,
  inquiry: Inquiry,
  format: OrderNumberFormat,
): AsyncGenerator<AgentOutput> {
  const { language = 'en', topics, words } = inquiry
  if (inquiry.asked && isWithdrawal(turn.text)) {
    yield rememberAnswered(inquiry)
    return yield createReplyWithoutVerdict(verdictMessages.withdrawn.advice[language])
  }
  if (topics.length === 1 && topics[0] === 'staff') {
    yield rememberAnswered({ ...inquiry, topics: [] })
    return yield createReplyWithoutVerdict(staffAnswer[language])
  }
  const question = hasSymptom(words) || topics.some((topic) => topic !== 'eligibility') ? 'order' : 'both'
  const isGeneral = !inquiry.asked && isGeneralQuestion(turn.text) && !topics.some(needsOrder)
  if (isGeneral && isOutOfScopeQuestion(turn.text)) {
    yield rememberAnswered(inquiry)
    return yield createReplyWithoutVerdict(outOfScopeAnswer[language])
  }
  if (canAsk(inquiry, question) && !isGeneral && !topics.includes('policy'))
    return yield* askQuestion(inquiry, question, format)

  yield { kind: 'progress' }
  const { withOrderTools } = await import('./tool-client')
  const policy = await withOrderTools(turn, (tools) => tools.readPolicy())
  yield rememberAnswered({ ...inquiry, topics: [] })
  const paragraphs = [
    ...answerTopicsWithoutOrder(topics).map((answer) => answer[language]),
    formatPolicy(policy, language),
    (isGeneral ? orderInvitation : noOrderAnswer)[language],
  ]
  yield createReplyWithoutVerdict(paragraphs.join('\n\n'))
}

/** The question is not added to `inquiry`. If the agent was waiting for a reply, it asks again. */
function* answerShopQuestion(
  inquiry: Inquiry,
  answer: LocalizedText,
  format: OrderNumberFormat,
): Generator<AgentOutput> {
  const { asked, language = 'en' } = inquiry
  if (asked && canAsk(inquiry, asked)) return yield* askQuestion(inquiry, asked, format, answer)
  yield rememberAnswered(inquiry)
  yield createReplyWithoutVerdict(appendScope(answer)[language])
}

export async function* answerInquiry(receivedTurn: Turn): AsyncGenerator<AgentOutput> {
  const format = await getOrderNumberFormat(receivedTurn.services)
  const turn = { ...receivedTurn, text: format.markMessage(receivedTurn.text) }
  const previous = inquirySchema.parse(await getConversationMemory(turn))
  const inquiry = updateInquiry(previous, turn.text, format)
  const courtesyReply = previous.words && !previous.asked && getCourtesyReply(turn.text)
  if (courtesyReply) {
    yield rememberAnswered({ ...previous, language: inquiry.language })
    return yield createReplyWithoutVerdict(courtesyReply[inquiry.language ?? 'en'])
  }
  const shopAnswer = findShopAnswer(turn.text)
  if (shopAnswer) return yield* answerShopQuestion({ ...previous, language: inquiry.language }, shopAnswer, format)
  if (inquiry.orderIds.length === 0) return yield* answerWithoutOrder(turn, inquiry, format)

  yield { kind: 'progress' }
  const { withOrderTools } = await import('./tool-client')
  const modelClient = getModelClient(turn)
  const model = modelClient && limitToShortOutput(modelClient)
  const result = await withOrderTools(turn, (tools) => consultOrders({ message: turn.text, inquiry, tools, model }))
  if ('question' in result)
    return yield* askQuestion({ ...inquiry, askedItem: result.askedItem }, result.question, format)
  yield rememberAnswered(recordAssessments(inquiry, result.assessments))
  yield result.artifact
}

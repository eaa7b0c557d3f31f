// Answers one message about known order numbers, from the tool results.
import type { LocalizedText } from '../../core/common/localized-text'
import type { AgentOutput } from '../api'
import { createTextAndDataArtifact } from '../shared/artifacts/artifact-stream'
import type { ModelClient } from '../shared/model/model-client'
import { formatRemark } from '../shared/sources/remarks'
import { describeOrder, formatAdvice, formatTopicAnswer, type AdviceContext } from './advice'
import { isDefinite, isDoubt, needsConfirmation, type Complaint } from './complaint/complaint'
import { hasSymptom, type Inquiry } from './inquiry'
import { filterModelText } from './model-text-filter'
import { classifyOrderComplaint } from './order-complaint'
import { canAsk, describeItem, type Question } from './questions'
import { generateSuggestion } from './suggestion'
import type { OrderTools } from './tool-client'
import type { ExchangePolicy } from './data/tool-schemas'
import { getVerdict, verdictMessages, type Assessment } from './verdict'

const methodRemarks = {
  rules: {
    en: 'No model was used. Rules wrote this from the order and the policy.',
    zh: '未使用模型。以上内容由规则根据订单和政策生成。',
  },
  noAddition: {
    en: 'Rules wrote this from the order and the policy.',
    zh: '以上内容由规则根据订单和政策生成。',
  },
  unclassified: {
    en: 'The model gave no usable classification of the complaint, so no fault was confirmed. Try again, or choose another model in Settings.',
    zh: '模型没有给出可用的分类结果，因此未能确认故障。请重试，或在设置中换一个模型。',
  },
  added: {
    en: 'Rules wrote this from the order and the policy. The paragraph marked as the model’s was checked against them.',
    zh: '以上内容由规则根据订单和政策生成；“模型补充”一段已对照二者检查。',
  },
  withheld: {
    en: 'Rules wrote this from the order and the policy. The model’s words were left out, as they could not be verified.',
    zh: '以上内容由规则根据订单和政策生成。模型的回答无法核实，未予采用。',
  },
}

const modelAdditionLabel = { en: '**The model adds:**', zh: '**模型补充：**' }

export interface Consultation {
  /** The latest message. `inquiry` already includes it. */
  message: string
  inquiry: Inquiry
  tools: OrderTools
  model: ModelClient | undefined
}

interface OpenQuestion {
  question: Question
  askedItem?: LocalizedText
}

export type ConsultationResult = { artifact: AgentOutput; assessments: Assessment[] } | OpenQuestion

interface OrderAssessment extends Assessment {
  /** Whether the model's reply was unusable. */
  isUnclassified: boolean
}

async function assessOrder(
  { inquiry, tools, model }: Consultation,
  orderId: string,
  policy: ExchangePolicy,
): Promise<OrderAssessment> {
  const lookup = await tools.findOrder(orderId)
  const classified = lookup.order ? await classifyOrderComplaint(inquiry, lookup.order, model) : 'unclear'
  let complaint = classified ?? 'unclear'
  // A question does not retract what the customer said earlier.
  if (classified === 'question' || classified === 'unclear')
    complaint = getDefiniteComplaint(inquiry, orderId) ?? classified
  return { ...lookup, complaint, verdict: getVerdict(lookup, policy, complaint), isUnclassified: !classified }
}

function getDefiniteComplaint({ complaints }: Inquiry, orderId: string): Assessment['complaint'] | undefined {
  const complaint = complaints?.[orderId]
  return complaint && isDefinite(complaint) ? complaint : undefined
}

/** Whether the customer asks something that can be answered with no description of a fault. */
const hasFactualTopic = ({ topics }: Inquiry): boolean => topics.some((topic) => topic !== 'eligibility')

function needsFaultDescription(inquiry: Inquiry, assessment: OrderAssessment): boolean {
  const { found, orderId, complaint, verdict, isUnclassified } = assessment
  if (!found || isUnclassified || hasFactualTopic(inquiry)) return false
  if (isDefinite(complaint) || needsConfirmation(complaint)) return false
  // In a follow-up, the agent asks only about a new order, and only if the reply can change the verdict.
  if (inquiry.complaints && (orderId in inquiry.complaints || verdict !== 'undetermined')) return false
  return complaint === 'unclear' || inquiry.asked !== 'fault'
}

const confirmingQuestions: Partial<Record<Complaint, Question>> = {
  'unexplained-fault': 'incident',
  'unconfirmed-item': 'item',
  'unconfirmed-fault': 'presence',
}

/** Returns the question that the customer must answer before there can be advice. */
function findOpenQuestion(inquiry: Inquiry, assessments: OrderAssessment[]): OpenQuestion | undefined {
  const doubtCount = assessments.filter(
    ({ complaint, verdict }) => isDoubt(complaint) && verdict === 'undetermined',
  ).length
  for (const { orderId, order, complaint, verdict } of assessments) {
    const question = confirmingQuestions[complaint]
    // The agent asks only about a new doubt, and only if the reply can change the verdict.
    const isOpen = verdict === 'undetermined' || verdict === 'cause-undetermined'
    if (!order || !question || !isOpen || inquiry.complaints?.[orderId] === complaint) continue
    // One yes would confirm a fault in each of several orders, so the customer has to describe it instead.
    return doubtCount > 1 ? { question: 'fault' } : { question, askedItem: describeItem(order) }
  }
  const hasComplaint = assessments.some(({ complaint }) => isDefinite(complaint))
  return !hasComplaint && assessments.some((assessment) => needsFaultDescription(inquiry, assessment))
    ? { question: 'fault' }
    : undefined
}

/** The four-part advice is for a new complaint or a new verdict. Any other message gets a short answer. */
function needsFullAdvice({ inquiry, message }: Consultation, assessments: Assessment[]): boolean {
  if (assessments.some(({ found }) => !found)) return true
  const changed = assessments.filter(({ orderId, complaint }) => complaint !== inquiry.complaints?.[orderId])
  if (changed.some(({ complaint }) => isDefinite(complaint) || needsConfirmation(complaint))) return true
  if (hasFactualTopic(inquiry)) return false
  return assessments.some(({ orderId }) => !inquiry.complaints?.[orderId]) || hasSymptom(message)
}

/** Returns the model's paragraph if it can be shown, and the remark that says how the answer was written. */
async function getModelAddition(
  { inquiry, tools, model }: Consultation,
  { assessments, policy, language }: AdviceContext,
): Promise<{ modelAddition?: string; remark: LocalizedText }> {
  if (!model) return { remark: methodRemarks.rules }
  const verdictText = assessments.map(({ orderId, verdict }) => `${orderId}: ${verdictMessages[verdict].advice.en}`)
  const suggestion = await generateSuggestion(model, tools, inquiry, verdictText.join(' '))
  const evidence = [...assessments.map((assessment) => describeOrder(assessment).en), policy.text.en].join('\n')
  // The model has no data about an order that was not found, so its text about one is discarded.
  const text =
    assessments.every(({ found }) => found) &&
    filterModelText(suggestion, { evidence, mayApply: mayApplyForAll(assessments) })
  if (!text) return { remark: methodRemarks.withheld }
  return { modelAddition: `${modelAdditionLabel[language]} ${text}`, remark: methodRemarks.added }
}

const mayApplyForAll = (assessments: Assessment[]): boolean =>
  assessments.every(({ verdict }) => verdict === 'may-apply')

export async function consultOrders(consultation: Consultation): Promise<ConsultationResult> {
  const { inquiry, tools, model } = consultation
  const { orderIds, topics, language = 'en' } = inquiry
  await Promise.all(orderIds.map(tools.findOrder))
  const policy = await tools.readPolicy()
  const assessments = await Promise.all(orderIds.map((orderId) => assessOrder(consultation, orderId, policy)))
  const openQuestion = findOpenQuestion(inquiry, assessments)
  if (openQuestion && canAsk(inquiry, openQuestion.question)) return openQuestion

  const context = { assessments, policy, topics, language }
  const isFullAdvice = needsFullAdvice(consultation, assessments)
  let addition: Awaited<ReturnType<typeof getModelAddition>> = { remark: methodRemarks.noAddition }
  if (assessments.some(({ isUnclassified }) => isUnclassified)) addition = { remark: methodRemarks.unclassified }
  else if (!model || isFullAdvice || topics.length === 0) addition = await getModelAddition(consultation, context)

  const formatAnswer = isFullAdvice ? formatAdvice : formatTopicAnswer
  const text = formatAnswer({ ...context, modelAddition: addition.modelAddition })
  const orders = assessments.map(({ orderId, verdict }) => ({ orderId, verdict }))
  const data = { orders, mayApply: mayApplyForAll(assessments) }
  return {
    artifact: createTextAndDataArtifact('advice', `${text}\n\n${formatRemark(addition.remark, language)}`, data),
    assessments,
  }
}

import type { ModelClient } from '../../shared/model/model-client'
import { splitClauses } from '../text/clauses'
import { replaceOrderNumbers } from '../text/order-numbers'
import { isDefinite, isDoubt, type Complaint, type OrderedItem } from './complaint'
import { classifyWithModel } from './model-classifier'
import { classifyWithRules } from './rule-classifier'

const ORDER_REFERENCE_PATTERN = /\b(?:for|my|the|order|number|is)\b|订单号?|[我的是那呢]/g

/** Whether `words` state anything. "And for order A1005?" and "Can I exchange it?" do not, so they need no model. */
function hasStatement(words: string): boolean {
  return splitClauses(replaceOrderNumbers(words, () => ' ')).some(
    ({ text, mood }) => mood === 'statement' && /\p{L}/u.test(text.replace(ORDER_REFERENCE_PATTERN, '')),
  )
}

/**
 * Classifies with `model` if there is one. `quality-fault` then needs the model's label, and no contrary evidence from
 * the rules. Returns undefined if the rules find a fault that the model's reply neither confirms nor denies.
 */
export async function classifyComplaint(
  words: string,
  item: OrderedItem,
  model: ModelClient | undefined,
): Promise<Complaint | undefined> {
  const ruleComplaint = classifyWithRules(words, item)
  if (!model || !hasStatement(words)) return ruleComplaint
  const modelComplaint = await classifyWithModel(model, words, item)
  if (!modelComplaint) return ruleComplaint === 'quality-fault' || isDoubt(ruleComplaint) ? undefined : ruleComplaint
  return modelComplaint === 'quality-fault' && isDefinite(ruleComplaint) ? ruleComplaint : modelComplaint
}

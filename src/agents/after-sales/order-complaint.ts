// Classifies the complaint about an order, whose product may be one of the user's and so unknown to the rules.
import type { ModelClient } from '../shared/model/model-client'
import { detectLanguage } from '../shared/text/language'
import { classifyComplaint } from './complaint/classify'
import type { Complaint } from './complaint/complaint'
import { anyProductPattern } from './complaint/item-patterns'
import type { Inquiry } from './inquiry'
import { replaceProductNames } from './text/product-mentions'
import type { Order } from './data/tool-schemas'

/** Returns undefined if the model's reply is unusable. */
export async function classifyOrderComplaint(
  { words, language = 'en' }: Inquiry,
  order: Order,
  model: ModelClient | undefined,
): Promise<Complaint | undefined> {
  const hasVocabulary = anyProductPattern.test(order.product.en.toLowerCase())
  if (hasVocabulary) return classifyComplaint(words, order, model)
  const complaint = await classifyComplaint(replaceProductNames(words, order.product), order, model)
  // The other item may be this product, in a language in which the order does not name it.
  const hasNameInLanguage = detectLanguage(order.product[language]) === language
  return complaint === 'other-item' && !hasNameInLanguage && !model ? 'unclear' : complaint
}

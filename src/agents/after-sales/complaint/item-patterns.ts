// Compiles the vocabulary for one ordered product.
import type { LocalizedText } from '../../../core/common/localized-text'
import { compilePhrases } from '../text/phrases'
import { newUnitPhrases, unrelatedItems } from '../vocabulary/other-items'
import { fallbackVocabulary, generalParts, productVocabularies, type ProductVocabulary } from '../vocabulary/products'
import { generalSymptoms } from '../vocabulary/symptoms'

export interface ItemPatterns {
  /** `productNames`, and phrases such as "this one". */
  names: RegExp
  productNames: RegExp
  parts: RegExp
  /** The shop's other products, and unrelated things. */
  otherItems: RegExp
  /** The parts of the shop's other products. */
  otherParts: RegExp
  /** The general symptoms and those of this product. */
  symptoms: RegExp
}

/** The symptoms of every product, for text whose order is not known yet. */
export const anySymptomPattern = compilePhrases(generalSymptoms, ...productVocabularies.map(({ symptoms }) => symptoms))

export const anyProductPattern = compilePhrases(...productVocabularies.map(({ names }) => names))

/** Returns the phrases for the head noun of `name`: "fan" for "Electric fan", and "风扇" or "扇" for "电风扇". */
function getHeadNouns(name: string): string[] {
  const englishNoun = name
    .split(/[,(]| (?:with|for) /)[0]
    ?.match(/\b[a-z]{2,}\b/g)
    ?.at(-1)
  const chineseName = name.match(/\p{Script=Han}+/u)?.[0] ?? ''
  const suffixes = Array.from({ length: chineseName.length }, (_, index) => chineseName.slice(index))
  const chineseNouns = suffixes.filter((suffix) => !/^[机器子]$/.test(suffix)).map((suffix) => `电?${suffix}子?`)
  return englishNoun ? [`${englishNoun.replace(/s$/, '')}s?`, ...chineseNouns] : chineseNouns
}

function getVocabulary({ en, zh }: LocalizedText): ProductVocabulary {
  const productNames = [en, zh].map((name) => name.toLowerCase())
  const vocabulary = productVocabularies.find(({ names }) => compilePhrases(names).test(productNames.join(' ')))
  return vocabulary ?? { ...fallbackVocabulary, names: productNames.flatMap(getHeadNouns).join(',') }
}

function compileItemPatterns(product: LocalizedText): ItemPatterns {
  const vocabulary = getVocabulary(product)
  const otherVocabularies = productVocabularies.filter((other) => other !== vocabulary)
  return {
    names: compilePhrases(vocabulary.names, newUnitPhrases),
    productNames: compilePhrases(vocabulary.names),
    parts: compilePhrases(vocabulary.parts, generalParts),
    otherItems: compilePhrases(unrelatedItems, ...otherVocabularies.map(({ names }) => names)),
    otherParts: compilePhrases(...otherVocabularies.map(({ parts }) => parts)),
    symptoms: compilePhrases(vocabulary.symptoms, generalSymptoms),
  }
}

const patternsByProduct = new Map<string, ItemPatterns>()

export function getItemPatterns(product: LocalizedText): ItemPatterns {
  const key = JSON.stringify(product)
  if (!patternsByProduct.has(key)) patternsByProduct.set(key, compileItemPatterns(product))
  return patternsByProduct.get(key)!
}

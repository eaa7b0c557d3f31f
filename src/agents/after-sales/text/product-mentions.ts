// The rules have a vocabulary only for the sample products. They would take a user's "coffee machine" for some other
// item in the customer's home, so its name is replaced with a word for the ordered item before they read a message.
import type { LocalizedText } from '../../../core/common/localized-text'
import { normalizeText } from './normalize'

/** Separates the phrases of a name such as "Dell XPS 13 laptop (silver)". */
const PHRASE_PATTERN = /(?<![a-z\d])[a-z]+(?:[ -][a-z]+)*(?![a-z\d])|\p{Script=Han}+/gu
/** What follows is another item, as in "case for laptop". */
const QUALIFIER_PATTERN = / (?:for|with) .*|\(.*/s

/** Both languages put the noun last, so a customer may omit the start of a phrase: "machine", "净化器". */
function listShortForms(phrase: string): string[] {
  if (/[a-z]/.test(phrase)) {
    const words = phrase.replace(/s$/, '').split(/[ -]/)
    const forms = words.map((_, index) => words.slice(index).join('[ -]?')).filter((form) => form.length > 1)
    return forms.map((form) => `(?<![a-z\\d])${form}s?(?![a-z\\d])`)
  }
  const characters = Array.from(phrase)
  const startCount = Math.max(characters.length - 1, 1)
  return Array.from({ length: startCount }, (_, index) => characters.slice(index).join(''))
}

/** Replaces the names of `product` in `text`, but not inside a marked order number. */
export function replaceProductNames(text: string, product: LocalizedText): string {
  const forms = [...new Set([product.en, product.zh])].flatMap((name) => {
    const phrases = normalizeText(name).toLowerCase().replace(QUALIFIER_PATTERN, '').match(PHRASE_PATTERN) ?? []
    return phrases.flatMap(listShortForms)
  })
  const pattern = new RegExp(['⟦[^⟧]*⟧', ...forms].join('|'), 'gi')
  return text.replaceAll(pattern, (match) => {
    if (match.startsWith('⟦')) return match
    return /\p{Script=Han}/u.test(match) ? '商品' : 'item'
  })
}

// Recognizes a message that asks for a change to a draft, as opposed to notes for a new one.
import { splitSentences } from '../../shared/text/plain-text'

const POLITENESS_PATTERN =
  /^(?:(?:thanks|thank you|ok(?:ay)?|great|good|nice|now|and|also|then|please|(?:can|could|would) you)\b[,.!]? *|(?:谢谢|好的|不错|请|麻烦|帮我|能不能|能否|可以|然后|另外|再)[，。！]?)+/i

/** Requests that have no meaning without a draft. */
const DRAFT_REFERENCE_PATTERN =
  /^(?:make (?:it|this|that|the (?:draft|text))\b|(?:shorten|condense|expand|rewrite|rephrase|translate|turn) (?:it|this|that|the (?:draft|text))\b(?!.*:)|(?:it['’]?s |it is |that['’]s )?(?:a bit |a little |much |even |still |way )?(?:shorter|longer|shorten|too (?:long|short)|more (?:concise|details?))(?:,? please)?[.!?]?$|(?:把它|改得?|写得?)?(?:更?短|简短|简洁|精简|缩短|更?长|详细)(?:一点|一些|点|些|一下)?[吗吧]?[。！？]?$|太[长短]了)/i

const EDIT_PATTERN =
  /^(?:(?:shorten|condense|expand|rewrite|rephrase|translate|summari[sz]e|remove|delete|drop|omit|cut|leave out|add|include|mention|change|rename|retitle|call it|turn|convert|make|use|keep|only keep|focus on|as (?:a )?(?:list|bullet)|bullets?|bullet points|too (?:long|short)|shorter|longer|don['’]t|do not)\b|title ?:|把|改|换成|删|去掉|不要|别|只保留|只留|保留|加上|加一|添加|补充|标题|翻译|扩写|缩短|精简|压缩|重写|润色|用(?:列表|要点|英文|中文)|语气)/i

const ACCEPTANCE_PATTERN =
  /^(?:(?:ok(?:ay)?|yes|fine|sure|thanks|thank you|never ?mind|go (?:on|ahead)|continue|(?:keep|leave) it(?: as it is)?|好的?|好吧|行|可以|就这样吧?|继续|算了|谢谢)[,.!，。！ ]*)+$/i

/** Whether `text` accepts the draft with no further change. */
export const isAcceptance = (text: string): boolean => ACCEPTANCE_PATTERN.test(text.replace(/["“”]/g, ''))

export const stripPoliteness = (text: string): string => text.trim().replace(POLITENESS_PATTERN, '')

export const refersToDraft = (text: string): boolean => DRAFT_REFERENCE_PATTERN.test(stripPoliteness(text))

/** Notes can also start with an imperative, so every sentence must be a request unless one refers to the draft. */
export function isEditRequest(text: string): boolean {
  const sentences = text.split('\n').flatMap(splitSentences).map(stripPoliteness).filter(Boolean)
  return sentences.some(refersToDraft) || (sentences.length > 0 && sentences.every((item) => EDIT_PATTERN.test(item)))
}

import { getPartsText, textPart, type Message, type Part } from '../../../core/protocol/model'
import { detectLanguage } from '../text/language'

const THANKS_PATTERN =
  /^(?:(?:ok(?:ay)?|great|perfect|nice|好的?|很好|不错)[,.!，。！ ]*)?(?:thanks(?: a lot)?|thank you(?: (?:so|very) much)?|cheers|谢谢[你您啦]?|多谢|感谢)[.!。！]*$/i

const replies = { en: 'You are welcome.', zh: '不客气。' }

/** An agent's `reply` for a message that is only thanks, which needs no task. */
export function replyToThanks({ parts }: Message): Part[] | undefined {
  const text = getPartsText(parts).trim()
  const isThanks = parts.every(({ kind }) => kind === 'text') && THANKS_PATTERN.test(text)
  return isThanks ? [textPart(replies[detectLanguage(text)])] : undefined
}

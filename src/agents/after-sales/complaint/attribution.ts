// Decides whether the words around a symptom are positive evidence that it belongs to the ordered item.
// They are if none of them can be the name of something else. A word that the vocabulary lacks always can.
// In the patterns below, `#` is a masked English word or Chinese character.
import { findPhrases, type PhraseMatch } from '../text/phrases'
import type { ItemPatterns } from './item-patterns'
import { maskPossibleSubjects, maskUnknownWords } from './known-words'

/** These match the words before a symptom that are not its subject. They are removed in this order. */
const NON_SUBJECT_PATTERNS = [
  // A circumstance: "when I jog the sound cuts out", "开会的时候左耳没声"
  /^(?:when\w*|after|since|if|while|every|each|during|in|on|by|as|i|we|\w+ing)\b.*(?<!\b(?:of|on|in|to|by|from|with|near|under)) (?=(?:it|they|there|the|my)\b)/,
  /^.*(?:的时候|时(?![间候])|之?后(?![盖面])|路上|途中|发现|[闻听]到|到一半)/,
  // A trigger: "一接电话就断", "用着用着没声了"
  /^(?:手?一|稍微|[刚没离隔放用开]|.[了着完一]).*[就都]|^(.)着(?:\1着)?/,
  // A quantity or an adjective: "one strip of LEDs", "有很尖的啸叫"
  /^(?:an?|one) \w+ of |(?:很|特别|非常|一股).{1,3}的$/,
]

/** An unknown English word can be a noun at the start of a clause, or after a determiner. */
const UNKNOWN_NOUN_PATTERN =
  /^(?!(?:it|they|i|we) )(?:\w+ )?#[ ']|\b(?:the|my|our|his|her|this|that) (?:\w+[ -])?#|^(?:the|my|our) \w+ \w+ # (?:is|are|has|at|in)\b|\ban? (?:\w+ )?# \w/

/** Matches the owner of a symptom that follows it, as in "a crack in my #" and "no sound from the #". */
const TRAILING_OWNER_PATTERN = /^(?: \w+)? (?:(?:in|on|at|from|of) (?:my|our|the)|in) #|^[的在]##/

/** Matches a thing that a later pronoun can refer to, as in "I also have a #" and "我家的##". */
const ANTECEDENT_PATTERN =
  /^(?:the|this|that|my|our) (?:\w+[ -])?#|\b(?:have|got|bought|own|ordered|about|with) (?:an?|my|the) (?:\w+[ -])?#|(?:[我家里买]的|[这那有了]一?[个台把]).?#|^##/

function hasOtherEnglishSubject(opening: string, patterns: ItemPatterns): boolean {
  if (/^(?:i|we) (?:am|are) $/.test(opening)) return true
  const name = findPhrases(opening, patterns.names)[0]
  // The word before the item's name only modifies it, as in "my bedside lamp".
  const words = name ? name.prefix.replace(/\b(?!the |my )\w+ $/, '') + name.phrase + name.suffix : opening
  return UNKNOWN_NOUN_PATTERN.test(maskPossibleSubjects(words, patterns))
}

/** Chinese has no word boundaries, so any unknown character can be part of a noun: "电梯", "保温杯". */
function hasOtherChineseSubject(opening: string, patterns: ItemPatterns): boolean {
  // A name of one character can be the end of another item's name: "养生壶".
  const name = findPhrases(opening, patterns.names).find(({ phrase, index }) => phrase.length > 1 || index === 0)
  const head = name ?? findPhrases(opening, patterns.parts).find(({ index }) => index === 0)
  if (!head) return maskPossibleSubjects(opening, patterns).includes('#')
  // One unknown character before the name makes another word of it: "茶壶盖".
  if (maskPossibleSubjects(head.prefix, patterns) === '#') return true
  // After the item or its part, only a compound or a possessive is a noun: "键盘托架", "台灯下面的垫子".
  const rest = maskPossibleSubjects(head.suffix, patterns)
  return /^##[^就]*$|的##/.test(rest) || (!name && rest === '#')
}

/** Whether the subject of `symptom` is the ordered item, one of its parts or a pronoun, or is omitted. */
export function hasOwnSubject({ prefix, phrase, suffix }: PhraseMatch, patterns: ItemPatterns): boolean {
  let opening = phrase.startsWith('就') ? `${prefix}就` : prefix
  for (const pattern of NON_SUBJECT_PATTERNS) opening = opening.replace(pattern, '')
  const hasOtherSubject = /\p{Script=Han}/u.test(opening) ? hasOtherChineseSubject : hasOtherEnglishSubject
  if (hasOtherSubject(opening, patterns)) return false
  if (patterns.names.test(opening + phrase)) return true
  const namesPart = patterns.parts.test(opening)
  if (!namesPart && patterns.otherParts.test(opening)) return false
  const maskedSuffix = maskPossibleSubjects(suffix, patterns)
  // The noun follows the symptom in "my broken #".
  if (/\b(?:an?|the|my|our) $/.test(prefix) && maskedSuffix.startsWith(' #')) return false
  return namesPart || !TRAILING_OWNER_PATTERN.test(maskedSuffix)
}

/** Whether `clause` introduces something that the vocabulary lacks, and that a later clause can be about. */
export const hasUnknownAntecedent = (clause: string, patterns: ItemPatterns): boolean =>
  ANTECEDENT_PATTERN.test(maskUnknownWords(clause, patterns))

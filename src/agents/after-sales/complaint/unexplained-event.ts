// Finds the parts of a complaint that may describe how the item was damaged, in words that the vocabulary lacks.
// No list can hold every accident, so this module looks for the form of one: an event whose words are not all ordinary.
import { normalizeWords } from '../text/normalize'
import { compilePhrases } from '../text/phrases'
import { NORMAL_USE, PERSON } from '../vocabulary/circumstances'
import { hazardPattern } from '../vocabulary/conflicts'
import { hasEventForm } from './event-form'
import type { ItemPatterns } from './item-patterns'
import { maskUnknownWords } from './known-words'
import { findWeakSymptoms } from './weak-symptoms'

/** Separates a symptom from its circumstances, as in "dead since the barbecue" and "烧烤之后就不响了". */
const SEGMENT_BOUNDARY_PATTERN =
  /(?=\b(?:after|since|following|when|while|until|once|during|due to|thanks to|then|now)\b|就|现在|导致)|(?<=后|的时候|时(?=[^间好坏灵不候]))/

/** With no marker of a finished action, "X就Y" says that Y happens whenever X does, as in "扭个头就断连". */
const TRIGGER_PATTERN = /^[^了完后过来被把让]+就[^了烟裂碎]+$/

/** In "I jammed a coin in it", the symptom's verb is the customer's action. */
const PERSON_ACTION_PATTERN = compilePhrases(
  `^${PERSON} (stuck|split|(?!${NORMAL_USE}|discovered)\\w+ed) (an?|the|my|some|it|them), ^${PERSON} tried (to \\w+|\\w+ing) … … (in|with|on) (it|them)`,
)

/** Breakage that a force, heat or a liquid can cause, followed by where or how it happened. */
const BREAKAGE_CIRCUMSTANCE_PATTERN =
  /\b(?:broken?|cracked|snapped|shattered|split|bent|dented|scratched|chipped|torn|melted|warped|scorched|fried|came off)\b.*?\b((?:in|on|at|under|against|by|from|between|near|next to)\b.*)|((?:(?<!现)在|被|给|让|把).*?)(?:[裂碎断弯坏化]|变形)/

/** Returns the part of `segment`, which has a symptom, that says how it broke or names a hazard: "died in the sleet". */
function findRiskyCircumstance(segment: string): string | undefined {
  const breakage = BREAKAGE_CIRCUMSTANCE_PATTERN.exec(segment)?.slice(1).find(Boolean)
  const location = /\b(?:in|under|from|at) (?:the|a|some) .*/.exec(segment)?.[0]
  return breakage ?? (location && hazardPattern.test(location) ? location : undefined)
}

/**
 * One unknown word is often an adjective or a misspelling. It counts only as a thing ("the #", "with #", "了个#") or
 * as something done to the item ("# them", "got #").
 */
const UNKNOWN_CONTENT_PATTERN =
  /#.*#|\b(?:an?|the|my|our|his|her|some|in|into|on|under|after|since|during|got|been|was|were)(?: \w+)? #|#'s|'s #|#.* (?:in|on|into|onto|over) (?:it|them)$|^# (?:was|were)\b|\b(?:with|used|using|there is|tried|they) #|# (?:it|them|one|in|the)\b|#了一?[下把]|了一?[个点些壶锅杯].?#/

const hasUnknownContent = (text: string, patterns: ItemPatterns): boolean =>
  UNKNOWN_CONTENT_PATTERN.test(maskUnknownWords(text, patterns))

/** Matches an event that the item takes part in, or that is given as a cause. Chinese often omits the item. */
const INVOLVEMENT_PATTERN = compilePhrases(`
  it, them, they, one$, both, ^(after|since|following|due to|thanks to), blame*, result of, involv*, \\w+'s (doing|fault|work), (may|might|must|could) (be|have)
  [它被把让叫拿], 给(?!孩|宝|娃|老|我|家), 用了, [里上下进]面?[^班课学午周次]*了, 了一?[下个点些夜晚], 过$, 后$, 导致, 的$, 的(杰作|功劳), 可能, 估计, [里上]面?[全都]是
`)

/** Matches a word that presents the fault as a result, or a kind of fault that an accident often causes. */
const RESULT_PATTERN = compilePhrases(`
  now, since(?! (day|\\w+day|last|the (start|first|day)|i (got|bought))), then, after(wards?| that| which), next (day|morning), later, (came|got|come) (back|home), found
  broke*, crack(s|ed)?, snapped, shattered, split, bent, dent*, scratch*, chipped, torn, ripped, melt*, warped, scorched, fried, sticky, smok*
  后, 现在, 回来, 第二天, 从此, 打那, 结果, 再也, [裂碎弯化坏瘪破], 断了, 变形, 冒烟
`)

/** Whether an event in `text` that does not involve the item can still be the cause of the fault. */
export const linksEventToFault = (text: string): boolean => RESULT_PATTERN.test(normalizeWords(text))

/** Returns the kind of unexplained event in `clause`. `isBeforeFault` is true if no earlier clause has a symptom. */
export function findUnexplainedEvent(
  clause: string,
  isBeforeFault: boolean,
  patterns: ItemPatterns,
): 'possible-cause' | 'background-event' | undefined {
  const hasSymptom = (text: string): boolean =>
    (patterns.symptoms.test(text) || findWeakSymptoms(text, patterns, false).length > 0) &&
    !PERSON_ACTION_PATTERN.test(text)
  const segments = splitSegments(clause, hasSymptom)
  const faultIndex = segments.findIndex(hasSymptom)
  const events = segments.filter((segment, index) => {
    if (hasSymptom(segment)) {
      const circumstance = findRiskyCircumstance(segment)
      return circumstance !== undefined && hasUnknownContent(circumstance, patterns)
    }
    const precedesFault = isBeforeFault && (faultIndex < 0 || index < faultIndex)
    return hasEventForm(segment, precedesFault, patterns) && hasUnknownContent(segment, patterns)
  })
  if (events.length === 0) return undefined
  const involvesItem = (event: string): boolean =>
    [INVOLVEMENT_PATTERN, hazardPattern, patterns.names, patterns.parts].some((pattern) => pattern.test(event))
  return events.some(involvesItem) ? 'possible-cause' : 'background-event'
}

/** A clause is not split if it names a trigger, or if that would cut its only symptom phrase, as in "only works when". */
function splitSegments(clause: string, hasSymptom: (text: string) => boolean): string[] {
  if (TRIGGER_PATTERN.test(clause) && hasSymptom(clause)) return [clause]
  const segments = clause.split(SEGMENT_BOUNDARY_PATTERN).map((segment) => segment.trim())
  return hasSymptom(clause) && !segments.some(hasSymptom) ? [clause] : segments
}

// Decides from its grammar alone whether a segment of a complaint tells of an event that can have damaged the item.
import { isNegated } from '../text/negation'
import { compilePhrases, findPhrases } from '../text/phrases'
import { customerDamagePattern, noFaultPattern, PERSON } from '../vocabulary/circumstances'
import { hazardPattern } from '../vocabulary/conflicts'
import type { ItemPatterns } from './item-patterns'

const IRREGULAR_PAST_VERBS = `used|went|gone|got|took|taken|came|had|did|was|were|been|(?<!the )left(?! (one|side|ear|bud))|put|fell|hit|wore|worn|ran|sat|lay|slept|spent|gave|made|met|found|kept|held|hung|let|set|shut|cut|(?<!a )bit|ate|blew|drew|drove|flew|rode|sank|stood|stuck|swung|threw|thrown|lent|lost|caught|brought|sent|froze`

/** Matches a narrative of the past, a cause, or something that a person does with the item. */
const EVENT_PATTERN = compilePhrases(`
  \\w\\w+[^e ]ed, (mis|over)?(${IRREGULAR_PAST_VERBS}), ^(after|since|following|during|due to|thanks to), blame*, result of
  ${PERSON} … (it|them), (?!i |we )${PERSON}, ^while \\w+ing, (it|they) (lives?|sits?|stays?|hangs?) (in|on|out*|under|next|by)
  了(?![吧啊呀呢]|$), (?<![难不])[过把被让叫昨], [上里]面?了$, 前[天两几], 上[周次], 那[天次], 之前, 我…[它着], 放在, 拿[它去来]
  # A substance in or on the item, or someone who is blamed
  (there is|there are|full of|covered in) … (in|inside|on|under), (in|inside|on|over) (it|them)$, involv*, \\w+'s (doing|fault|work)
  [里上]面?[全都]是, 在[里上]面, [干弄搞害蹭碰压挤烤晒泡腌冻烫咬滴]的$, 的(杰作|功劳)
`)

/** Matches a segment that tells of no event, whatever its other words are. */
const NON_EVENT_PATTERN = compilePhrases(`
  # A denial
  (i|we) (never|(have|had|did) (not|never)) (?!notic|see|reali|know|mean|think|expect|help)\\w+, 没有?[^了][^了]?过[^了]?[^了]?$
  # An attempt to fix the fault
  until i (re|un)\\w+
  (还是|也)(不行|一样|没用|这样)$, 都试[过了遍]
  # An intention, and the purpose of the purchase
  ^(i |we )?(just )?(went|wanted|was (about|going)) to (make|use|put|charge|boil|turn|switch|listen|check|read|type|have|do), ^[^了被把]*(想|准备|打算|正要|指望)[^了]*$
  ^(i |we |my \\w+ )?(just |only )?(bought|got|ordered|purchased|received) (me )?(it|them|this|these|the|a|one)( \\w+)? (for|as|from|last|in \\w+$|to (use|replace|wear)), 买(来|给|的), [送给]…(买的|礼物)
  # A message to the shop
  (to|from|with) (you|your \\w+)
  # A comparison
  [听看摸闻](着|起来)就?(像|跟), ^就?像
  # An evaluation, as in "the setup was painless"
  (set ?up|pairing|delivery|shipping|unboxing|packaging|service|sound|audio|bass|battery life|quality|fit|design) (was|were), ^i am (\\w+ )?\\w+ed$
`)

/** Matches a habit, an amount of use or a conversation. These are harmless unless they name a hazard. */
const ROUTINE_PATTERN = compilePhrases(`
  ^(i|we|my \\w+|he|she) (only |just |mostly |mainly |usually )?(wears?|uses?) (it|them|these|this|the \\w+)(?! (as|to))
  ^after (just |only |about |barely |less than )?(a few|a couple|two|three|four|five|six|\\d+), ^(?!after|since)\\w+ … (said|says|told|suggested|asked|rang|called|noticed|complained|recommended)(?! (he|she|it|they))
  (put|left|popped|stuck) (it|them) (on|in) (the |its |their )?(charg*|case|dock|base)( (before|at|for|overnight)( \\w+)?( \\w+)?)?$
  ^(i |we )?(just )?(switched|turned|put|plugged|took) (it|them) (on|in|out) to \\w+, 轻轻, 到一半, 睡了?一觉
  ^(when|while|as) (i|we) (got|woke) up, ^(when|whenever|until) (i|you|we) (press|push|tap|touch|plug|turn|switch|move|take|open|close|lift|type|pour|wake|get|try|use), ^i (must|have to|need to) (?!have|admit|confess|say)\\w+
  ^(it|they|these|this) (was|were) (?!out|under)\\w+(?<!ed) (for (a|the first|about|like|\\d+|two|three)|at first)
`)

/** Matches a Chinese clause that evaluates, reports a claim, or describes a habit or the trigger of a symptom. */
const CHINESE_REMARK_PATTERN = compilePhrases(`
  [很挺太蛮真], 不错, 还(行|好|可以|凑合), 也没[^了]*$, ^跟, 的$, ^我?不是, 说好, 号称, 宣传, 标称, 本来, 虽然, ^我?知道, 想[要换退], [啊呀吧]$, 不.不.
  怎么, 每次, 明明, 只要, .不[了到上出起], 一[开插按戴连用打转调烧通关动拔充][^了]*$, (?<verb>[一-龥])着\\k<verb>着, [听看摸闻用](着|起来)
`)

/**
 * What follows a symptom is usually its consequence: "it died and I missed my alarm". It can be a cause only if it names
 * the item, or matches this pattern: an earlier time, a reason, another person's action, or a location.
 */
const EARLIER_EVENT_PATTERN = compilePhrases(`
  ^(after|since|following|when|while|until|once|during|due to|thanks to), yesterday, last \\w+, ago, earlier, before, recently, on \\w+day
  had (?!to )\\w+, ^(i|we) (went|was|were|have been|did|once|(may|might|must) have), (was|were) here, (?!i |we )${PERSON}, blame*, result of, involv*, \\w+'s, from the (?!start|beginning)\\w+
  (?<!(of|to \\w+) )(it|them|they|one), there (is|are|was|were), full of, covered in
  [昨前过被把让叫它在里], 上[周次面], 那[天次], 刚才, 可能, 估计, 应该, 大概, 是, 了一?[下夜晚], 了[个点些口杯勺碗滴], 的$
`)

/** Matches what nearly happened, or what the customer had to do about the fault. */
const CONSEQUENCE_PATTERN = compilePhrases(
  `^(it |which |that |i )?(nearly|almost|could have|ha(d|ve|s) to), 差一?点, 险些, ^(害|只[能好]|赶紧)`,
)

const PURCHASE_SUBJECT_PATTERN =
  /^(?:包装|配件|物流|快递|外观|做工|手感|颜值|价格|续航|音质|质量|标的|灯光|光线|亮度|.{0,2}(?:声音|噪音|味道))/

/** Matches a location, an object or a passive. A part that is a subject without one only behaves in some way. */
const EXTERNAL_FACTOR_PATTERN = compilePhrases(`
  (in|on)(to|side)?, off (the|a|my), under, through, over, at (?!first|all), with, by, near, against, between, behind, from, out(side|doors| of)
  got, been, was, were, (?<!^)(an?|the|my|some), \\w+ing$
  [过被把让叫在里上下进到去来拿给从放], 了(?![一两二三四五六七八九十半几\\d]+个?[天周月]|$), 后$, 时$
`)

/** Whether `segment` says only what a part did or is like, as in "the hinge creaked" and "续航拉胯". */
function isPartBehavior(segment: string, patterns: ItemPatterns): boolean {
  const subject = segment.replace(/^(?:the|my) /, '')
  const isAboutPart = [patterns.parts, PURCHASE_SUBJECT_PATTERN].some((pattern) => subject.search(pattern) === 0)
  // The part "水" is also the start of the name "水壶".
  if (subject.search(patterns.names) === 0) return false
  return isAboutPart && !EXTERNAL_FACTOR_PATTERN.test(segment) && !/\p{Script=Han}了$/u.test(segment)
}

/** `segment` has no symptom. `precedesFault` is true if no symptom comes before it. */
export function hasEventForm(segment: string, precedesFault: boolean, patterns: ItemPatterns): boolean {
  const isDenial = findPhrases(segment, customerDamagePattern).some(isNegated)
  if (isDenial || noFaultPattern.test(segment) || NON_EVENT_PATTERN.test(segment)) return false
  if (ROUTINE_PATTERN.test(segment) && !hazardPattern.test(segment)) return false
  if (isPartBehavior(segment, patterns)) return false
  if (precedesFault) {
    // Chinese has no tense, but tells a cause before its effect.
    const isChineseNarrative = /\p{Script=Han}/u.test(segment) && !CHINESE_REMARK_PATTERN.test(segment)
    return isChineseNarrative || EVENT_PATTERN.test(segment) || hazardPattern.test(segment)
  }
  const canBeCause = EARLIER_EVENT_PATTERN.test(segment) || patterns.names.test(segment)
  return canBeCause && !CONSEQUENCE_PATTERN.test(segment) && EVENT_PATTERN.test(segment)
}

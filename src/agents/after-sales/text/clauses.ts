// Splits a customer's text into clauses, and determines which of them state a fact.
import { normalizeWords } from './normalize'
import { compilePhrases } from './phrases'

export interface Clause {
  text: string
  /** Only a `statement` is evidence. `hypothetical` also covers fears, hearsay and instructions to the agent. */
  mood: 'statement' | 'question' | 'hypothetical'
  /** Whether a word such as "but" comes earlier in the sentence. */
  followsContrast: boolean
  /** Whether "because" introduces the clause. */
  isReason?: boolean
  /** Whether the clause is in a segment that can be read as a condition although it has no marker. */
  isPossibleCondition?: boolean
}

const SENTENCE_BOUNDARY_PATTERN = /(?<=[?!。;\n])|\.(?!\d)/

/** A contrast ends the scope of a hypothesis, as in "I feared that it would break, but it only hums". */
const CONTRAST_PATTERN =
  /\b(?:but|however|although|(?<!even )though|except)\b|但是?|可是|不过|然而|结果|没想到|果然|(?=(?:换了|试了)[^,]{0,6}(?:还是|也))/

const CLAUSE_BOUNDARY_PATTERN = new RegExp(
  [
    String.raw`[,:()~]| -+ |\p{Extended_Pictographic}|(?<=\p{Script=Han}) (?=\p{Script=Han})`,
    // "A1001 and A1005 are broken" is one clause.
    String.raw`(?<!(?:thisorder|otherorder|\bon|\boff|\bstops|\bstarts|\bcomes|\bover|\bhit|\bdim|\bbright|\bagain|\bboils|\bin|\bup) )\band\b|(?=\bbecause\b|因为)|\b(?:cause|cos|so(?= (?:i|can|it(?! does not)|what)\b))\b`,
    // A question often follows a statement with no punctuation.
    String.raw`(?<!\b(?:how|what|where|when|why) )(?=\b(?:can|could|may) (?:i|you)\b)|(?<=\bhelp )(?=my|the)`,
    String.raw`而且|并且|所以|然后|(?<![不能还可])(?=(?:还?(?:能不能|可不可以|可以|能)(?:给我|帮我)?(?:申请)?[换退修]|怎么办|咋办|是?正常的?吗|是?怎么回事))`,
  ].join('|'),
  'u',
)

const HYPOTHESIS_PATTERN = compilePhrases(`
  # Conditions. "If I move it, it flickers" and "I wonder if I can exchange it" are not hypotheses.
  (?<!(even|as|only|only \\w+) )if(?! (possible|so|(i|you|we) (can|could|may|move|touch|press|tap|turn|hold|plug|tilt|walk|type|put|use|set|mash|push|wiggle|jiggle|nudge|fill|pour|go|look|leave|take|open|close|switch|so much)))
  in case, suppos(e|ing), assuming, imagine, hypothetical*, what happens, should (it|they), in the event, (?<!(checked|tested) )whether, unless(?! (i|you|it is|they are|the \\w+ is))
  when (it|they) (eventually|finally|inevitably), not (say|saying|claim*|call), let'?s say, in (the )?future, some ?day
  (might|may|could|would|will|going to|gonna) (eventually )?(break|die|fail|stop|start|get|go|be)
  如果(?!可以), 要是, 万一, 假如, 假设, 倘若, 若是, 一旦, ^以后, 将来, 哪天, 日后, (?<!可以)的话($|(?=[是能可怎要会找有])), 会不会, 容易坏
  # Fears, wishes and hearsay
  (worr*|afraid|scared|fear*|concerned) … (would|will|might|may|could|about), hop(e|ing), expect(ed|ing) (it|them|some|\\w+ing)
  thought (it|they|the|my|an?|one)
  (i|have) (heard|read) (that|these|they|it|some|about|reports), reviews?, reviewers?
  (was|been) (told|warned), (friend|colleague|they) (say|says|said), (都|谁|朋友|同事|大家)说(?!听不|我), 想(了解|咨询)一?下?…(情况|政策)
  (people|others|someone) (say|said|report*|complain*)(?! (that )?(i|my|they can not))
  policy (on|for|about), to (avoid|prevent), (?<![可恐哪])怕, 担心, 以为, 听说, 据说, 评[论价]…说, 差评说, (别人|有人|网上|网友)…说, 防止, 避免, 预防
  # Instructions to the agent
  pretend, (just|please) (say|write), ^say, (mark|classify|treat|record|label) (it|this|them), 假装, 就当, 就说, 就写, 标记为
`)

const QUESTION_PATTERN = compilePhrases(`
  ^(?!was \\w+ing)(also |so |ok |hi |hello |then |or )?(do|does|did|is|are|was|will|would|can|could|may|should|has|have) (i|you|it|they|this|that|these|there|the|an?|my|we|\\w+ing)
  ^(does|do|is|are|would|will) … (count|covered|qualify|considered), (would|will) (count|qualify|be covered), ^would(?! not| like), ^is \\w+ an? (defect|fault)$
  ^(do|does|can|will) … (usually|normally|often|ever|tend to|typically)
  ^(also |so )?(what|how|when|where|which)(?! (i|it|they|come|you|we|\\w+ing|the … \\w+ed)), ^any
  (?<!whether .+)or not$, 是[换退修]…还是
  ^(i am |i was |just )?(wondering|curious|asking) about
  [吗么嘛]$, (问题|故障|[换退修算])不$, (?!动不动|时不时)(?<verb>.)(?<![按转])[不没]\\k<verb>, 是否, 一般…(原因|怎么), 多久(?!就), 多少, 如何
  怎么(清|申请|设置|用|连|换|退|判断), (?<!不)算…(质量问题|故障)
`)

/** These have the form of a question but presuppose the fault. */
const PRESUPPOSITION_PATTERN = compilePhrases(`
  is it (normal|supposed), (exchange|return|replace|swap|fix|repair) (my|this|these), why, 为什么, 为啥
`)

/** "坏了能换吗", with no subject and no description, asks about the policy. */
const POLICY_QUESTION_PATTERN = /^(?:请问)?(?:(?:东西|用)?坏了|有.{1,3}的)(?:还?能|可以|包|怎么办)/

/** With no pause and no possessive, "耳机坏了能退吗" can mean "if the earphones break, can I return them?" */
const UNMARKED_CONDITION_PATTERN = /^(?:请问)?(?!.*[我这刚才])[^, ]{1,5}(?:坏了|有问题)(?:还?能|可以|包)/

function getMood(text: string): Clause['mood'] {
  return QUESTION_PATTERN.test(text) && !PRESUPPOSITION_PATTERN.test(text) ? 'question' : 'statement'
}

function splitAtBoundaries(text: string): string[] {
  return text
    .split(CLAUSE_BOUNDARY_PATTERN)
    .map((clause) => clause.replace(/[?!。;"“”]/g, '').trim())
    .filter(Boolean)
}

/** A hypothesis extends from its marker to the end of `segment`. */
function splitSegment(segment: string, followsContrast: boolean): Clause[] {
  if (POLICY_QUESTION_PATTERN.test(segment.trim())) return [{ text: segment.trim(), mood: 'question', followsContrast }]
  const isPossibleCondition = UNMARKED_CONDITION_PATTERN.test(segment.trim())
  const clauses: Clause[] = []
  for (const words of splitAtBoundaries(segment)) {
    const text = words.replace(/^(?:because\b ?|因为)/, '')
    const isReason = text !== words
    const markerIndex = clauses.at(-1)?.mood === 'hypothetical' ? 0 : text.search(HYPOTHESIS_PATTERN)
    // A trailing "的话" applies to the text before it.
    const splitIndex = text.startsWith('的话', markerIndex) ? Math.min(markerIndex, 0) : markerIndex
    const factualText = splitIndex === -1 ? text : text.slice(0, splitIndex).trim()
    if (factualText)
      clauses.push({ text: factualText, mood: getMood(factualText), followsContrast, isReason, isPossibleCondition })
    if (splitIndex !== -1) clauses.push({ text: text.slice(splitIndex), mood: 'hypothetical', followsContrast })
  }
  return clauses
}

export function splitClauses(text: string): Clause[] {
  return normalizeWords(text)
    .split(SENTENCE_BOUNDARY_PATTERN)
    .flatMap((sentence) =>
      sentence.split(CONTRAST_PATTERN).flatMap((segment, index) => splitSegment(segment, index > 0)),
    )
}

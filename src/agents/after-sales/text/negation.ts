import { compilePhrases, findPhrases, type PhraseMatch } from './phrases'

/** Expressions that contain a negative word but do not negate what follows. */
const NON_NEGATING_PATTERN = new RegExp(
  compilePhrases(`
    not (only|just|stop|believe|understand why|know why|sure why|even a \\w+|fix*|get rid of), never stops?
    no (idea why|matter|reason|joke|warning), without warning, ^no(?= (it|they|the|my|i)), not \\w+ (but|before|until)
    不知道?(为什么|为啥|怎么)?, 不停, 不断, 时不时, 动不动, 不管, 无论, 不好意思, 不小心, 不一会, 不到, 不久, 不错, 不仅
    不但, 不光, 架不住, 不…的(事|问题)
    无线, 无缘无故, 无故, 无语, 没想到, 没多久, 没[几两多一][天分秒小会下次周个], 不插, 不[放播]\\S, 没[开用](?=.*就), 没[人碰按]
  `),
  'g',
)

const NEGATION_BEFORE_PATTERN =
  /\b(?:not|no|never|without|nothing|none|zero|nor|neither|free of|used to|stopped|no longer)\b(?: (?!when|while|after|since|until|just|only|now|then|it is|they are)\S+){0,5} $|[不没无未][^就都也还才却了已]{0,7}$|并非$/

const NEGATION_AFTER_PATTERN =
  /^ (?:free|(?:\w+ )?(?:is|are|has|have) (?:now )?(?:gone|stopped|disappeared|not (?:an? |the )?(?:issue|problem))|went away|stopped$)|^(?:的?(?:问题|情况|现象)|之类的?|什么的)?(?:倒是?|[也都]|已经|完全|一点[也都])*(?:没有?了?|消失了|不存在|解决了)$/

/** Whether the clause denies the phrase, as in "no crackling" or "杂音倒是没有". */
export function isNegated({ prefix, suffix }: PhraseMatch): boolean {
  return NEGATION_BEFORE_PATTERN.test(prefix.replace(NON_NEGATING_PATTERN, '')) || NEGATION_AFTER_PATTERN.test(suffix)
}

export const findAffirmedPhrases = (text: string, pattern: RegExp): PhraseMatch[] =>
  findPhrases(text, pattern).filter((match) => !isNegated(match))

export const hasAffirmedPhrase = (text: string, pattern: RegExp): boolean =>
  findAffirmedPhrases(text, pattern).length > 0

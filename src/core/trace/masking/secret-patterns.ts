// Finds the values in content that look like secrets. Only a file for others is masked this way.
import { isStructuralField, type FieldContext } from './body-fields'
import { isSecretName, isSecretParameter } from './credential-names'
import { findMatches } from './matches'
import { isMasked } from './placeholder'
import type { Span } from './spans'

/** The formats of common API keys, a JSON Web Token, and a private key. */
const KNOWN_FORMAT =
  /(?<![A-Za-z\d_-])(?:(?:sk-|[sr]k_(?:live|test)_|tvly-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|AIza)(?=[a-z_-]{0,100}[A-Z\d])[\w-]{12,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,400}\.[\w.-]{8,})|-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w+/=\s\\]*/g
const BEARER_TOKEN = /\b(?:Bearer|Basic) (?=[\w.~+/-]{0,24}[\d=]|[\w.~+/-]{24})([\w.~+/=-]{8,})/dg
const URL_PASSWORD = /:\/\/[^\s/:@"]{0,200}:([^\s/"]{1,200})@/dg
/** The end of a name that may be a secret's, the operator, and the opening quote of the value. */
const ASSIGNMENT =
  /(key|token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|jwt|sig(?:nature)?|code|auth|密码|密钥|令牌)(?:\\{0,3}["'])?( ?[:=：] ?)(\\{0,3}["'`])?/gi
const NAME_PREFIX = /([?&#]|&amp;)?([\w.-]*)$/
const MAX_NAME_LENGTH = 60
/** Neither starts like a variable or a template expression. */
const QUOTED_VALUE = /(?![$<{])[^"'`\\\r\n]+/y
const UNQUOTED_VALUE = /(?![$<{=])[^\s"'`\\&#;,()<>[\]{}\u0080-\uffff]+/y
/** Under a name such as `token` or `key`, a shorter value is more likely a word, a symbol or an index. */
const MIN_AMBIGUOUS_LENGTH = 8

const isTokenLike = (value: string): boolean => value.length >= MIN_AMBIGUOUS_LENGTH && !/\s/.test(value)

/** A field named `token` often holds a model's output token or a currency. */
const isSecretProperty = (name: string, value: string): boolean =>
  isSecretName(name) && (!/^token$/i.test(name) || isTokenLike(value))

function isSecretAssignment(match: RegExpExecArray, value: string): boolean {
  const { 1: nameSuffix = '', 2: operator, 3: quote, index, input } = match
  const [, urlSeparator, namePrefix = ''] =
    NAME_PREFIX.exec(input.slice(Math.max(0, index - MAX_NAME_LENGTH), index)) ?? []
  const name = /^\w/.test(nameSuffix) ? namePrefix + nameSuffix : 'password'
  if (urlSeparator && operator === '=')
    return isSecretParameter(name) && (!/^(?:key|code|auth)$/i.test(name) || isTokenLike(value))
  // Without quotes or a digit, the value is probably prose or an expression, except in `NAME=value`.
  return isSecretProperty(name, value) && (!!quote || operator === '=' || /\d/.test(value))
}

function findAssignedSecrets(text: string): Span[] {
  const spans: Span[] = []
  let scannedLength = 0
  for (const match of findMatches(text, ASSIGNMENT)) {
    const start = match.index + match[0].length
    if (start < scannedLength) continue
    const valuePattern = match[3] ? QUOTED_VALUE : UNQUOTED_VALUE
    valuePattern.lastIndex = 0
    // The decision needs only the start of the value, which keeps the search linear.
    const valueStart = valuePattern.exec(text.slice(start, start + MAX_NAME_LENGTH))?.[0]
    if (!valueStart || !isSecretAssignment(match, valueStart)) continue
    valuePattern.lastIndex = start
    valuePattern.test(text)
    scannedLength = valuePattern.lastIndex
    spans.push({ start, end: scannedLength })
  }
  return spans
}

/** Returns the span of the first group, or of the whole match if its pattern has no group. */
function getMatchSpan(match: RegExpExecArray): Span {
  const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length]
  return { start, end }
}

export function findSecretLikeSpans(text: string, context: FieldContext): Span[] {
  const { kind, name } = context
  const isSecretValue = kind === 'string' || (kind === 'literal' && /^\d{4}/.test(text))
  if (isSecretValue && text && isSecretProperty(name, text) && !isMasked(text)) return [{ start: 0, end: text.length }]
  if (kind === 'literal' || text.length < MIN_AMBIGUOUS_LENGTH || isStructuralField(context)) return []
  const spans = findAssignedSecrets(text)
  for (const pattern of [KNOWN_FORMAT, BEARER_TOKEN, URL_PASSWORD]) {
    for (const match of findMatches(text, pattern)) spans.push(getMatchSpan(match))
  }
  return spans.filter(
    ({ start, end }) => !/^(?:\w+ )?(?:MASKED_[\da-f]{8}|\[MASKED\])\W*$/.test(text.slice(start, end)),
  )
}

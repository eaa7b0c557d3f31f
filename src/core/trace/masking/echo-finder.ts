// Finds the known credentials that a peer has echoed. The more a value resembles ordinary text, the more context it
// needs, so that the key "test" does not alter the answer "This is a test".
import { isContentField, isStructuralField, type FieldContext } from './body-fields'
import { isSecretHeader } from './credential-names'
import { findMatches } from './matches'
import { isMasked, REDACTION, type PlaceholderSource } from './placeholder'
import type { SecretFinder } from './secret-finder'
import type { Span } from './spans'

export interface KnownCredential {
  value: string
  /** The header or URL parameter that carries it. */
  name?: string
  /** Set for a cookie or a custom header, which may instead hold a tenant, a region or a task id. */
  isUncertain?: boolean
}

interface EchoPattern extends KnownCredential {
  isDistinctive: boolean
}

/** From this length, a value does not occur inside another word by chance. */
const MIN_UNIQUE_LENGTH = 12
const MAX_ECHO_LENGTH = 8192
const ANCHOR_LENGTH = 32
/** Too many chunks end with a shorter prefix by chance, and each would be delayed. */
const MIN_DELAYED_PREFIX_LENGTH = 3
/** The dummy API keys that local model servers document. */
const DUMMY_KEY = /^(?:ollama|lm-?studio|llama\.?cpp|not[-_ ]needed|(?:sk-)?no-key(?:-required)?)$/i
const WORD_OR_SHORT_NUMBER = /^(?:.{0,3}|\p{Lu}?[\p{Ll}\p{Lo}]{1,15}|\p{Lu}{1,15}|[\d.]{1,7})$/su
const CHARACTER_CLASS_CHANGE = /\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])/g
/** Text that introduces a credential, such as `X-Api-Key: `, `Bearer ` or `your password is `. */
const CREDENTIAL_LABEL =
  /(?:(?:key|token|passw(?:or)?d|secret|credentials?|authorization|密钥|密码|令牌)[\\"']{0,3} ?(?:[:=：是为]|is\b:?|was\b:?)|\bbearer |(?:invalid|incorrect|unknown|wrong|bad) (?:api[ _-]?)?(?:key|token|password) (?!is\b|was\b)) ?[\\"'`“]{0,3}/gi

/** True unless `value` is a word or a short number. */
export const isDistinctive = (value: string): boolean => !WORD_OR_SHORT_NUMBER.test(value)

export const isUnique = (value: string): boolean => value.length >= MIN_UNIQUE_LENGTH && isDistinctive(value)

const isRandomLike = (value: string): boolean =>
  isUnique(value) && !/\s/.test(value) && (value.match(CHARACTER_CLASS_CHANGE)?.length ?? 0) >= 3

export const isSearchable = ({ value, isUncertain }: KnownCredential): boolean =>
  value !== '' && !isMasked(value) && !DUMMY_KEY.test(value) && (!isUncertain || isRandomLike(value))

function createEchoPatterns(credential: KnownCredential): EchoPattern[] {
  const value = credential.value.slice(0, MAX_ECHO_LENGTH)
  const jsonEscaped = JSON.stringify(value).slice(1, -1)
  const variants = [value, jsonEscaped, jsonEscaped.replaceAll('/', '\\/'), encodeURIComponent(value.toWellFormed())]
  return [...new Set(variants)].map((variant) => ({
    ...credential,
    value: variant,
    isDistinctive: isDistinctive(value),
  }))
}

function countMatchingCharacters(text: string, start: number, value: string): number {
  let count = 0
  while (count < value.length && text[start + count] === value[count]) count++
  return count
}

/** Unlike `indexOf` with a long repetitive `value`, this takes linear time for any input. */
function findOccurrences(text: string, value: string): Span[] {
  const spans: Span[] = []
  const anchor = value.slice(0, ANCHOR_LENGTH)
  let start = text.indexOf(anchor)
  while (start >= 0) {
    const matchedLength = countMatchingCharacters(text, start, value)
    if (matchedLength === value.length) spans.push({ start, end: start + matchedLength })
    start = text.indexOf(anchor, start + matchedLength)
  }
  return spans
}

/** An escape sequence before the span, such as `%20` or `\n`, counts as a delimiter. */
function isWholeWord(text: string, { start, end }: Span): boolean {
  const precedingText = text.slice(Math.max(0, start - 3), start)
  const hasDelimiter = !/[a-z\d]$/i.test(precedingText) || /%[\da-f]{2}$|\\[nrt]$/i.test(precedingText)
  return hasDelimiter && !/^[a-z\d]/i.test(text.slice(end, end + 1))
}

function findLabeledOccurrences(text: string, value: string): Span[] {
  return findMatches(text, CREDENTIAL_LABEL)
    .map((match) => match.index + match[0].length)
    .filter((start) => text.startsWith(value, start))
    .map((start) => ({ start, end: start + value.length }))
}

function findEchoes(text: string, pattern: EchoPattern, context: FieldContext, isError: boolean): Span[] {
  const { value } = pattern
  if (text.length < value.length || !text.includes(value.slice(0, ANCHOR_LENGTH))) return []
  const isUniqueValue = pattern.isDistinctive && value.length >= MIN_UNIQUE_LENGTH
  if (isStructuralField(context) && (pattern.isUncertain || !pattern.isDistinctive)) return []
  if (isUniqueValue) return findOccurrences(text, value)
  if (context.kind === 'key') return []
  const isCredentialField = isSecretHeader(context.name) || context.name.toLowerCase() === pattern.name?.toLowerCase()
  if (isCredentialField && text === value) return [{ start: 0, end: text.length }]
  const isErrorText = (isError || context.section === 'error') && context.kind !== 'literal'
  const spans =
    pattern.isDistinctive || isErrorText ? findOccurrences(text, value) : findLabeledOccurrences(text, value)
  return spans.filter((span) => isWholeWord(text, span))
}

/** Returns the length of the longest suffix of `text` that is a proper prefix of `value`, or 0 if it is short. */
function getPrefixLength(text: string, value: string): number {
  let start = text.indexOf(value.charAt(0), text.length - value.length + 1)
  while (start >= 0) {
    const matchedLength = countMatchingCharacters(text, start, value)
    if (start + matchedLength === text.length) return matchedLength >= MIN_DELAYED_PREFIX_LENGTH ? matchedLength : 0
    start = text.indexOf(value.charAt(0), start + Math.max(1, matchedLength - ANCHOR_LENGTH))
  }
  return 0
}

/** Returns undefined if a value needs a label, or if JSON may escape one of its first three characters. */
function createStartPattern(patterns: EchoPattern[]): RegExp | undefined {
  if (!patterns.every((pattern) => pattern.isDistinctive && /^[\w-]{3}/.test(pattern.value))) return undefined
  const stringEnd = String.raw`"(?!\s*:)`
  const prefixes = patterns.map(
    ({ value: [first, second, third] }) => `${first}(?:${stringEnd}|${second}(?:${stringEnd}|${third}))`,
  )
  return new RegExp([String.raw`\\u00`, ...new Set(prefixes)].join('|'))
}

/** `isError` means that the text is a failure message and not content, so a word that equals a credential is masked. */
export function createEchoFinder(
  credentials: KnownCredential[],
  getPlaceholder: PlaceholderSource,
  isError = false,
): SecretFinder {
  const patterns = credentials.filter(isSearchable).flatMap(createEchoPatterns)
  const splittableValues = patterns.filter((pattern) => pattern.isDistinctive).map(({ value }) => value)
  return {
    findSpans: (text, context) => patterns.flatMap((pattern) => findEchoes(text, pattern, context, isError)),
    getReplacement: (secret, context) => (isContentField(context) ? REDACTION : getPlaceholder(secret)),
    getIncompleteLength: (text) => Math.max(0, ...splittableValues.map((value) => getPrefixLength(text, value))),
    startPattern: createStartPattern(patterns),
    lookbehindLength: Math.max(ANCHOR_LENGTH, ...splittableValues.map((value) => value.length)),
  }
}

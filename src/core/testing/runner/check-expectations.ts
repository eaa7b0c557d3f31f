import { isContainer, isObject } from '../../common/json'
import { compareNumberTexts, isJsonNumber } from '../../common/json-number'
import type { LocalizedText } from '../../common/localized-text'
import { findDataValue } from '../../flow/condition'
import { getPartsText, isWaiting, type Artifact } from '../../protocol/model'
import { dedupeFindings, severities } from '../../protocol/rules/finding'
import { compilePattern } from '../format/pattern'
import type { TestTurn } from '../format/test-case'
import type { ArtifactExpectation, Expectations } from '../format/test-schema'
import type { FieldPath } from '../format/yaml-document'
import type { Mismatch } from '../test-result'
import type { TurnOutcome } from '../turn-outcome'
import { formatValue } from './format-value'

/** `path` is relative to the turn's `expect`. */
type FieldMismatch = Omit<Mismatch, 'line'> & { path: FieldPath }
type Check = (expectations: Expectations, outcome: TurnOutcome) => Iterable<FieldMismatch>

/** Editors and agents differ in their line breaks and in how they encode an accent. */
const normalizeText = (text: string): string => text.replaceAll('\r\n', '\n').normalize()
const containsText = (text: string, fragment: string): boolean => normalizeText(text).includes(normalizeText(fragment))

/** Numbers are compared by their exact value, so 1.10 equals 1.1. */
function isValueEqual(actual: unknown, expected: unknown): boolean {
  if (isJsonNumber(actual) && isJsonNumber(expected))
    return compareNumberTexts(JSON.stringify(actual), JSON.stringify(expected)) === 0
  if (!isContainer(actual) || !isContainer(expected) || isObject(actual) !== isObject(expected))
    return actual === expected
  const actualFields = new Map(Object.entries(actual))
  const expectedFields = Object.entries(expected)
  return (
    actualFields.size === expectedFields.length &&
    expectedFields.every(([key, value]) => isValueEqual(actualFields.get(key), value))
  )
}

/** Without `state`, an expectation such as `notContains` must not accept a task that failed. */
function* checkState({ state: expected }: Expectations, { state, problem }: TurnOutcome): Iterable<FieldMismatch> {
  if (expected ? state === expected : state === 'completed' || isWaiting(state)) return
  const { en, zh } = problem ?? { en: '', zh: '' }
  const message = { en: `The state is ${state}. ${en}`.trim(), zh: `状态是 ${state}。${zh}` }
  yield { path: ['state'], message, expected: expected ?? 'completed, input-required or auth-required', actual: state }
}

function* checkText(expectations: Expectations, { text }: TurnOutcome): Iterable<FieldMismatch> {
  const { contains = [], notContains = [], equals, matches = [] } = expectations
  const createMismatch = (path: FieldPath, expected: string, en: string, zh: string): FieldMismatch => ({
    path,
    message: { en, zh },
    expected: `${String(path[0])} ${expected}`,
    actual: formatValue(text),
  })
  for (const [index, fragment] of contains.entries())
    if (!containsText(text, fragment))
      yield createMismatch(
        ['contains', index],
        formatValue(fragment),
        'The answer lacks the text.',
        '回答中没有这段文本。',
      )
  for (const [index, fragment] of notContains.entries())
    if (containsText(text, fragment))
      yield createMismatch(
        ['notContains', index],
        formatValue(fragment),
        'The answer has the text.',
        '回答中含有这段文本。',
      )
  if (equals !== undefined && normalizeText(text).trim() !== normalizeText(equals).trim())
    yield createMismatch(['equals'], formatValue(equals), 'The answer differs.', '回答与预期不同。')
  for (const [index, pattern] of matches.entries())
    if (!compilePattern(pattern.normalize()).test(normalizeText(text)))
      yield createMismatch(['matches', index], `/${pattern}/`, 'The answer does not match.', '回答与正则表达式不匹配。')
}

function* checkData({ data = {} }: Expectations, { parts }: TurnOutcome): Iterable<FieldMismatch> {
  for (const [field, expected] of Object.entries(data)) {
    const actual = findDataValue(parts, field)
    if (isValueEqual(actual, expected)) continue
    const isMissing = actual === undefined
    const message: LocalizedText = isMissing
      ? { en: `The answer has no data field "${field}".`, zh: `回答中没有数据字段“${field}”。` }
      : { en: `The data field "${field}" differs.`, zh: `数据字段“${field}”与预期不同。` }
    const allData = parts.flatMap((part) => (part.kind === 'data' ? [part.data] : []))
    yield {
      path: ['data', field],
      dataPath: isMissing ? undefined : field,
      message,
      expected: formatValue(expected),
      actual: formatValue(isMissing ? allData : actual),
    }
  }
}

function matchesArtifact({ name, parts }: Artifact, expected: ArtifactExpectation): boolean {
  const { filename, mediaType, contains = '' } = expected
  const hasPart = parts.some(
    (part) =>
      (!filename || (part.kind === 'file' && part.filename === filename)) &&
      (!mediaType || part.mediaType === mediaType),
  )
  return (!expected.name || name === expected.name) && hasPart && containsText(getPartsText(parts), contains)
}

function summarizeArtifact({ name, parts }: Artifact): ArtifactExpectation & { text?: string } {
  const filename = parts.find((part) => part.kind === 'file')?.filename
  const mediaType = parts.find((part) => part.mediaType)?.mediaType
  return { name, filename, mediaType, text: getPartsText(parts) || undefined }
}

function* checkArtifacts({ artifact = [] }: Expectations, { artifacts }: TurnOutcome): Iterable<FieldMismatch> {
  for (const [index, expected] of artifact.entries()) {
    if (artifacts.some((candidate) => matchesArtifact(candidate, expected))) continue
    const message = { en: 'No artifact matches.', zh: '没有符合预期的产物。' }
    const actual = formatValue(artifacts.map(summarizeArtifact))
    yield { path: ['artifact', index], message, expected: formatValue(expected), actual }
  }
}

function* checkFindings({ maxSeverity }: Expectations, { findings }: TurnOutcome): Iterable<FieldMismatch> {
  if (!maxSeverity) return
  const forbiddenSeverities = maxSeverity === 'none' ? severities : severities.slice(0, severities.indexOf(maxSeverity))
  for (const { rule, severity, text } of dedupeFindings(findings))
    if (forbiddenSeverities.includes(severity))
      yield {
        path: ['maxSeverity'],
        message: text,
        expected: `maxSeverity ${maxSeverity}`,
        actual: `${severity} ${rule}`,
      }
}

function* checkFirstEvent(
  { firstEventMs: limitMs }: Expectations,
  { firstEventMs }: TurnOutcome,
): Iterable<FieldMismatch> {
  if (limitMs === undefined || (firstEventMs !== undefined && firstEventMs <= limitMs)) return
  const fields = { path: ['firstEventMs'], expected: `≤ ${limitMs} ms` }
  if (firstEventMs === undefined)
    yield { ...fields, message: { en: 'The turn had no event.', zh: '这一轮没有任何事件。' } }
  else {
    const message = { en: 'The first event came too late.', zh: '第一个事件来得太晚。' }
    yield { ...fields, message, actual: `${Math.ceil(firstEventMs)} ms` }
  }
}

const checks: Check[] = [checkState, checkText, checkData, checkArtifacts, checkFindings, checkFirstEvent]

/** Returns every expectation of `turn` that `outcome` does not meet. */
export function checkExpectations(turn: TestTurn, outcome: TurnOutcome): Mismatch[] {
  if (outcome.noAnswerCause) return [{ line: turn.line, message: outcome.noAnswerCause }]
  return checks
    .flatMap((check) => [...check(turn.expect, outcome)])
    .map(({ path, ...mismatch }) => ({ line: turn.getExpectationLine(path), ...mismatch }))
}

// A condition only compares values. It never evaluates code or regular expressions.
import { compareNumberTexts, isJsonNumber } from '../common/json-number'
import { getPartsText, type Part, type TaskState } from '../protocol/model'
import { tryParseJson, formatJsonValue, isContainer } from '../common/json'
import type { comparisonOperators, Condition } from '../trace/format/flow-schema'

const normalizeValue = (value: unknown): string => formatJsonValue(value).normalize('NFKC').trim().toLowerCase()

const compareNumbers = (actual: unknown, expected: unknown): number =>
  compareNumberTexts(normalizeValue(actual), normalizeValue(expected))

/** A number equals every spelling of its value, whereas the string `007` does not equal 7. */
const isEqual = (actual: unknown, expected: unknown): boolean =>
  isJsonNumber(actual) ? compareNumbers(actual, expected) === 0 : normalizeValue(actual) === normalizeValue(expected)

/** An object or an array with no entries is empty, also as JSON text. */
const isEmpty = (value: unknown): boolean => value === null || /^(\{\s*\}|\[\s*\])?$/.test(normalizeValue(value))

const comparators: Record<(typeof comparisonOperators)[number], (actual: unknown, expected: unknown) => boolean> = {
  contains: (actual, expected) =>
    Array.isArray(actual)
      ? actual.some((item) => isEqual(item, expected))
      : normalizeValue(actual).includes(normalizeValue(expected)),
  equals: isEqual,
  'starts-with': (actual, expected) => normalizeValue(actual).startsWith(normalizeValue(expected)),
  'greater-than': (actual, expected) => compareNumbers(actual, expected) > 0,
  'less-than': (actual, expected) => compareNumbers(actual, expected) < 0,
  exists: (actual) => !isEmpty(actual),
}

/** Reads a `path` such as `sources.length` or `items[0].price`. */
function getFieldValue(data: unknown, path: string): unknown {
  let value = data
  for (const key of path.split(/[.[\]]+/).filter(Boolean)) {
    if (!isContainer(value) || !Object.hasOwn(value, key)) return undefined
    value = (value as Record<string, unknown>)[key]
  }
  return value
}

/** Returns the value at `path` in the first data part that has one. Many agents return JSON in a text part instead. */
export function findDataValue(parts: Part[], path: string): unknown {
  const data = [
    ...parts.flatMap((part) => (part.kind === 'data' ? [part.data] : [])),
    tryParseJson(getPartsText(parts)),
  ]
  return data.map((item) => getFieldValue(item, path)).find((value) => value !== undefined)
}

/** `states` are the states of the preceding tasks. `completed` must match all of them, and any other state one. */
export function evaluateCondition(condition: Condition, parts: Part[], states: TaskState[]): boolean {
  if (condition.on === 'state')
    return condition.is === 'completed'
      ? states.every((state) => state === condition.is)
      : states.includes(condition.is)
  if (condition.on === 'text') return comparators[condition.op](getPartsText(parts), condition.value)
  const actual = findDataValue(parts, condition.path)
  return actual !== undefined && comparators[condition.op](actual, condition.value)
}

// Normalises the alternative spellings that every ProtoJSON parser accepts. A2A forbids sending most of them (1.0 §5.5).
import type { JsonObject } from '../common/json'
import { joinFieldPath } from '../common/json-fields'
import type { FindingReporter } from './rules/finding'
import { createFinding } from './rules/registry'

const SNAKE_CASE_NAME = /^[a-z][a-z\d]*(?:_[a-z\d]+)+$/

function hasSnakeCaseField(json: JsonObject): boolean {
  for (const name in json) if (name.includes('_')) return true
  return false
}

const toCamelCase = (name: string): string => name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase())

/** Renames only the fields of `json` itself, because the keys in `metadata` and `data` are content. */
export function normalizeFieldNames(json: JsonObject, path = '', report?: FindingReporter): JsonObject {
  if (!hasSnakeCaseField(json)) return json
  const normalizedJson = { ...json }
  for (const seen of Object.keys(json).filter((name) => SNAKE_CASE_NAME.test(name))) {
    const expected = toCamelCase(seen)
    delete normalizedJson[seen]
    // Some agents send both spellings.
    if (json[expected] !== undefined && json[expected] !== null) continue
    normalizedJson[expected] = json[seen]
    report?.(createFinding('proto-spelling', { seen, expected }, joinFieldPath(path, seen)))
  }
  return normalizedJson
}

/** The names in the order of their numbers, which are the same in 0.3 and 1.0. */
export const enumNames = {
  role: ['UNSPECIFIED', 'USER', 'AGENT'].map((name) => `ROLE_${name}`),
  state: [
    'UNSPECIFIED',
    'SUBMITTED',
    'WORKING',
    'COMPLETED',
    'FAILED',
    'CANCELED',
    'INPUT_REQUIRED',
    'REJECTED',
    'AUTH_REQUIRED',
  ].map((name) => `TASK_STATE_${name}`),
}

/** Returns the name of the enum value in `json[field]`, or undefined unless that is a known number. */
export function decodeEnumNumber(
  json: JsonObject,
  field: keyof typeof enumNames,
  path: string,
  report: FindingReporter,
): string | undefined {
  const seen = decodeProtoInteger(json[field])
  const expected = seen === undefined ? undefined : enumNames[field][seen]
  if (seen !== undefined && expected)
    report(createFinding('proto-spelling', { seen, expected }, joinFieldPath(path, field)))
  return expected
}

/** An integer can be a number or a decimal string. */
export function decodeProtoInteger(value: unknown): number | undefined {
  if (typeof value === 'number') return value
  return typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : undefined
}

/** Converts URL-safe or unpadded base64 to the standard form, which is the only one that every decoder accepts. */
export function normalizeBase64(text: string): string {
  const isStandard = text.length % 4 === 0 && !text.includes('-') && !text.includes('_')
  if (isStandard || /[^\w+/=-]/.test(text)) return text
  return text
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .padEnd(Math.ceil(text.length / 4) * 4, '=')
}

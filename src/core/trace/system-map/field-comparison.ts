// Compares the JSON fields of two messages by name, so that a value which was only wrapped or moved counts as kept.
import { addToGroup } from '../../common/grouping'
import { formatJsonValue, isContainer, tryParseJson } from '../../common/json'
import { joinFieldPath } from '../../common/json-fields'
import type { Part } from '../../protocol/model'

interface Field {
  path: string
  value: string
}

/** The scalar fields of a message, by the last name in their path. */
export type FieldIndex = Map<string, Field[]>

export interface FieldDifference {
  name: string
  /** The path and the value in the earlier message. */
  path: string
  value: string
  /** Undefined if the value was dropped, and not replaced. */
  newValue?: string
  /** Set if a field with a new name has the value. */
  newPath?: string
}

const MAX_FIELD_COUNT = 5000
/** A streamed text is read in every frame, so prose must not be scanned. */
const JSON_START = /^\s*[{[`]/
const CODE_FENCE = /^\s*```(?:json)?\s*\n|```\s*$/g

/** Returns the value of a data part, or of a text part that is a JSON object or array. */
export function readPartJson(part: Part): unknown {
  if (part.kind !== 'text') return part.kind === 'data' ? part.data : undefined
  const json = JSON_START.test(part.text) ? tryParseJson(part.text.replaceAll(CODE_FENCE, '')) : undefined
  return isContainer(json) ? json : undefined
}

function* generateFields(value: unknown, name: string, path: string): Generator<[string, Field]> {
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* generateFields(item, name, `${path}[${index}]`)
  else if (isContainer(value))
    for (const [key, item] of Object.entries(value)) yield* generateFields(item, key, joinFieldPath(path, key))
  else if (name) yield [name, { path, value: formatJsonValue(value) }]
}

/** A message with more than `MAX_FIELD_COUNT` fields gets an empty index, since a partial one would report false drops. */
export function indexFields(parts: readonly Part[]): FieldIndex {
  const fields = parts
    .values()
    .flatMap((part) => generateFields(readPartJson(part), '', ''))
    .take(MAX_FIELD_COUNT + 1)
    .toArray()
  const index: FieldIndex = new Map()
  if (fields.length <= MAX_FIELD_COUNT) for (const [name, field] of fields) addToGroup(index, name, field)
  return index
}

/** Returns one difference for each name whose values in `earlier` are not all in `later`. */
export function compareFields(earlier: FieldIndex, later: FieldIndex): FieldDifference[] {
  const addedFields = [...later].flatMap(([name, fields]) => (earlier.has(name) ? [] : fields))
  const addedPathsByValue = new Map(addedFields.map(({ path, value }) => [value, path]))
  return [...earlier].flatMap(([name, fields]) => {
    const laterValues = (later.get(name) ?? []).map(({ value }) => value)
    const laterValueSet = new Set(laterValues)
    const lostField = fields.find(({ value }) => !laterValueSet.has(value))
    if (!lostField) return []
    const newPath = later.has(name) ? undefined : addedPathsByValue.get(lostField.value)
    const earlierValueSet = new Set(fields.map(({ value }) => value))
    return { name, ...lostField, newPath, newValue: laterValues.find((value) => !earlierValueSet.has(value)) }
  })
}

/** The number of shared names, or 0 if `later` has fewer than half of the names of `earlier` and so is other data. */
export function getSimilarity(earlier: FieldIndex, later: FieldIndex): number {
  const sharedCount = [...earlier.keys()].filter((name) => later.has(name)).length
  return sharedCount * 2 >= earlier.size ? sharedCount : 0
}

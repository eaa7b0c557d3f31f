// Compares the fields of two turns, and reports each change at the deepest path that both values have.
import { isObject } from '../../common/json'
import { joinFieldPath } from '../../common/json-fields'
import type { Change, ChangeValue } from '../model/comparison'
import { pairDifferingIndexes } from '../matching/align-lists'
import type { Field, FieldKind, Turn } from '../model/turn'
import type { Normalizer } from './normalizer'
import { diffWords } from './word-diff'

export interface ChangeContext {
  normalizer: Normalizer
  /** The time after which texts are no longer compared by word. */
  deadline: number
}

interface Location {
  kind: FieldKind
  path: string
  /** The last key in `path`. */
  key: string
}

/** Causes come before their effects. */
const KIND_ORDER: Change['kind'][] = ['card', 'request', 'error', 'state', 'text', 'data', 'file', 'finding']

const isProse = (text: string): boolean => /[\s\P{ASCII}]/u.test(text)

const selectChild = ({ seq }: ChangeValue, value: unknown): ChangeValue | undefined =>
  value === undefined ? undefined : { value, seq }

function getChildLocation({ kind, path }: Location, key: string): Location {
  const isPlainKey = /^[\p{L}\p{N}_$-]+$/u.test(key)
  return { kind, key, path: isPlainKey ? joinFieldPath(path, key) : `${path}[${JSON.stringify(key)}]` }
}

function compareLists(location: Location, left: ChangeValue[], right: ChangeValue[], context: ChangeContext): Change[] {
  const getKey = ({ value }: ChangeValue): string => context.normalizer.serializeValue(value, location.key)
  return pairDifferingIndexes(left.map(getKey), right.map(getKey)).flatMap((indexes) => {
    const path = `${location.path}[${indexes.left ?? indexes.right}]`
    return compareValues({ ...location, path }, left[indexes.left ?? -1], right[indexes.right ?? -1], context)
  })
}

/** Keys are normalised too, because an object may be keyed by task id. */
function compareObjects(location: Location, left: ChangeValue, right: ChangeValue, context: ChangeContext): Change[] {
  const groupEntries = (parent: ChangeValue): Map<string, ChangeValue[]> => {
    const groups = Map.groupBy(Object.entries(parent.value as object), ([key]) => context.normalizer.normalizeText(key))
    return new Map(
      groups.entries().map(([key, entries]) => [key, entries.flatMap(([, value]) => selectChild(parent, value) ?? [])]),
    )
  }
  const [leftGroups, rightGroups] = [groupEntries(left), groupEntries(right)]
  return [...new Set([...leftGroups.keys(), ...rightGroups.keys()])].flatMap((key) =>
    compareOccurrences(getChildLocation(location, key), leftGroups.get(key), rightGroups.get(key), context),
  )
}

function compareValues(
  location: Location,
  left: ChangeValue | undefined,
  right: ChangeValue | undefined,
  context: ChangeContext,
): Change[] {
  const { kind, path, key } = location
  const { normalizer, deadline } = context
  if (normalizer.serializeValue(left?.value, key) === normalizer.serializeValue(right?.value, key)) return []
  const change: Change = { kind, path, left, right }
  if (!left || !right) return [change]
  if (isObject(left.value) && isObject(right.value)) return compareObjects(location, left, right, context)
  if (Array.isArray(left.value) && Array.isArray(right.value)) {
    const listItems = ({ value, seq }: ChangeValue): ChangeValue[] =>
      (value as unknown[]).map((item) => ({ value: item, seq }))
    return compareLists(location, listItems(left), listItems(right), context)
  }
  if (typeof left.value !== 'string' || typeof right.value !== 'string' || left.label) return [change]
  if (path !== 'text' && !isProse(left.value) && !isProse(right.value)) return [change]
  const segments = diffWords(normalizer.normalizeText(left.value), normalizer.normalizeText(right.value), deadline)
  return [{ ...change, segments }]
}

/** A path gets an index only if it occurs more than once. */
function compareOccurrences(
  location: Location,
  left: ChangeValue[] = [],
  right: ChangeValue[] = [],
  context: ChangeContext,
): Change[] {
  if (left.length > 1 || right.length > 1) return compareLists(location, left, right, context)
  return compareValues(location, left[0], right[0], context)
}

export function compareTurnFields(left: Turn, right: Turn, context: ChangeContext): Change[] {
  const areStreams = left.isStream && right.isStream
  const groupFields = ({ fields }: Turn): Map<string, Field[]> =>
    Map.groupBy(
      fields.filter(({ isStreamOnly }) => areStreams || !isStreamOnly),
      ({ kind, path }) => `${kind} ${path}`,
    )
  const [leftGroups, rightGroups] = [groupFields(left), groupFields(right)]
  const toValues = (fields: Field[] = []): ChangeValue[] =>
    fields.map(({ value, label, seq }) => ({ value, label, seq }))
  const changes = [...new Map([...leftGroups, ...rightGroups])].flatMap(([name, [field]]) => {
    const { kind, path } = field as Field
    return compareOccurrences(
      { kind, path, key: '' },
      toValues(leftGroups.get(name)),
      toValues(rightGroups.get(name)),
      context,
    )
  })
  return changes.toSorted((first, second) => KIND_ORDER.indexOf(first.kind) - KIND_ORDER.indexOf(second.kind))
}

// Merges two concurrent edits, `local` and `remote`, of the JSON value `base`.
import { isObject } from './json'

export interface MergeOptions {
  /** Called for each value that both edits changed differently. The result then has the local value. */
  onConflict?(): void
  /** The fields whose value is replaced as a whole, although it is an object. */
  atomicFields?: ReadonlySet<string>
}

const getFieldNames = (...objects: object[]): string[] => [...new Set(objects.flatMap(Object.keys))]

const getField = (value: unknown, name: string): unknown =>
  isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined

const isStringArray = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')

/** Ignores the order of fields, and fields whose value is undefined. */
export function isJsonEqual(first: unknown, second: unknown): boolean {
  if (first === second) return true
  if (JSON.isRawJSON(first) && JSON.isRawJSON(second)) return first.rawJSON === second.rawJSON
  if (Array.isArray(first) && Array.isArray(second))
    return first.length === second.length && first.every((item, index) => isJsonEqual(item, second[index]))
  if (!isObject(first) || !isObject(second)) return false
  return getFieldNames(first, second).every((name) => isJsonEqual(getField(first, name), getField(second, name)))
}

function mergeAtomicValues<T>(base: unknown, local: T, remote: T, options: MergeOptions): T {
  if (isJsonEqual(remote, base) || isJsonEqual(remote, local)) return local
  if (isJsonEqual(local, base)) return remote
  options.onConflict?.()
  return local
}

function mergeStringSets(base: string[], local: string[], remote: string[]): string[] {
  const isRemoved = (item: string): boolean => base.includes(item) && !(local.includes(item) && remote.includes(item))
  return [...new Set([...remote, ...local])].filter((item) => !isRemoved(item))
}

/** Objects are merged by field, and arrays of strings as sets. Undefined stands for an absent value. */
export function mergeJson<T>(base: unknown, local: T, remote: T, options: MergeOptions = {}): T {
  if (isJsonEqual(remote, base)) return local
  if (isStringArray(local) && isStringArray(remote))
    return mergeStringSets(isStringArray(base) ? base : [], local, remote) as T
  if (!isObject(local) || !isObject(remote)) return mergeAtomicValues(base, local, remote, options)
  const fields = getFieldNames(remote, local).map((name) => {
    const merge = options.atomicFields?.has(name) ? mergeAtomicValues : mergeJson
    return [name, merge(getField(base, name), getField(local, name), getField(remote, name), options)]
  })
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as T
}

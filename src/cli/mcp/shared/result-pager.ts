// Shortens a tool result that is too large for a model's context, and serves the fields that were cut in pages.
import { formatPrintableJson } from '../../../core/common/control-characters'
import { formatJsonValue, type JsonObject } from '../../../core/common/json'
import { setMostRecent } from '../../../core/common/recent-entries'
import { createInputError } from '../../actions/shared/input-error'

/** The limit for the JSON of a result's values. Its field names and notices add less than 2,000 bytes. */
export const MAX_VALUE_BYTES = 24_000
const MAX_STORED_RESULTS = 10

export interface ResultPage {
  text: string
  totalLength: number
  /** Undefined on the last page. */
  nextOffset?: number
}

interface ShortenedValue {
  value: unknown
  /** What `value` has of the whole. */
  included: string
  /** The offset of the rest in the field's text. */
  nextOffset: number
}

const getJsonBytes = (value: unknown): number => Buffer.byteLength(formatPrintableJson(value))

/** Returns a prefix of `text` whose JSON has at most `maxBytes`, and that does not end in half of a surrogate pair. */
function takeTextPrefix(text: string, maxBytes: number): string {
  let length = Math.min(text.length, maxBytes)
  while (length > 0 && getJsonBytes(text.slice(0, length)) > maxBytes) length = Math.floor(length * 0.9)
  const splitsSurrogatePair = (text.codePointAt(length - 1) ?? 0) > 0xffff
  return text.slice(0, splitsSurrogatePair ? length - 1 : length)
}

function takeLeadingItems(items: unknown[], maxBytes: number): unknown[] {
  let byteCount = '['.length
  const endIndex = items.findIndex((item) => {
    byteCount += getJsonBytes(item) + ','.length
    return byteCount > maxBytes
  })
  return items.slice(0, endIndex)
}

function shortenValue(value: unknown, maxBytes: number): ShortenedValue {
  if (typeof value === 'string') {
    const prefix = takeTextPrefix(value, maxBytes)
    return { value: prefix, included: `${prefix.length} of ${value.length} characters`, nextOffset: prefix.length }
  }
  if (!Array.isArray(value)) return { value: undefined, included: 'nothing', nextOffset: 0 }
  const items = takeLeadingItems(value, maxBytes)
  const nextOffset = items.length > 0 ? JSON.stringify(items).length : 0
  return { value: items, included: `${items.length} of ${value.length} items`, nextOffset }
}

export class ResultPager {
  /** The text of each field that was cut, by result id and field name. */
  readonly #results = new Map<string, Map<string, string>>()

  /** Keeps the small fields of `fields` whole, and divides the remaining bytes among the large ones. */
  limitSize(fields: JsonObject): JsonObject {
    const fieldSizes = Object.entries(fields).map(([name, value]) => ({ name, byteCount: getJsonBytes(value) }))
    fieldSizes.sort((left, right) => left.byteCount - right.byteCount)
    const shortenedFields = { ...fields }
    const cutTexts = new Map<string, string>()
    const cutFields: JsonObject[] = []
    let remainingBytes = MAX_VALUE_BYTES
    for (const [index, { name, byteCount }] of fieldSizes.entries()) {
      const maxBytes = Math.floor(remainingBytes / (fieldSizes.length - index))
      if (byteCount > maxBytes) {
        const { value, ...description } = shortenValue(fields[name], maxBytes)
        shortenedFields[name] = value
        cutTexts.set(name, formatJsonValue(fields[name]))
        cutFields.push({ field: name, ...description })
      }
      remainingBytes -= getJsonBytes(shortenedFields[name])
    }
    if (cutFields.length === 0) return fields

    const resultId = crypto.randomUUID().slice(0, 8)
    setMostRecent(this.#results, resultId, cutTexts, MAX_STORED_RESULTS)
    const message =
      'These fields were cut. To read on, call read_result with resultId, field, and nextOffset as offset.'
    return { truncated: { message, resultId, fields: cutFields }, ...shortenedFields }
  }

  readPage(resultId: string, field: string, offset: number): ResultPage {
    const cutTexts = this.#results.get(resultId)
    if (!cutTexts)
      throw createInputError(`resultId "${resultId}" is not one of the last ${MAX_STORED_RESULTS} truncated results.`)
    const fieldText = cutTexts.get(field)
    if (fieldText === undefined) throw createInputError(`field must be one of: ${[...cutTexts.keys()].join(', ')}.`)
    const totalLength = fieldText.length
    if (offset >= totalLength) throw createInputError(`offset must be less than the field's length, ${totalLength}.`)
    const text = takeTextPrefix(fieldText.slice(offset), MAX_VALUE_BYTES)
    const endOffset = offset + text.length
    return { totalLength, nextOffset: endOffset < totalLength ? endOffset : undefined, text }
  }
}

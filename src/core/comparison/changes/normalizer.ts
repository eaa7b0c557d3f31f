// Replaces the values that differ in every run with placeholders. Any other id or date is content, and is kept.
import { isContainer } from '../../common/json'
import { PLACEHOLDER } from '../../trace/masking/placeholder'
import { parseServerAddress } from '../../trace/server-address'
import { getMinute, OPAQUE_ID, type RunValues } from '../reading/run-values'

const ID = '‹id›'
const TIME = '‹time›'
const ADDRESS = '‹address›'

const MIN_LETTER_ID_LENGTH = 16
/** V8 hashes a longer string by its length only, so a map of them would be searched linearly. */
const MAX_CACHED_LENGTH = 16_383
const TOKEN = /[\w-]{6,}/g
const PROTOCOL_ID_KEY = /(?:task|context|message|artifact)_?id$/i
const ISO_TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?/g
const HTTP_TIME = /\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT/g
const EPOCH_TIME = /(?<![\w.])\d{10}(?:\d{3})?(?:\.\d+)?(?!\w)/g
const AUTHORITY = /(?<![\w.-])(?:https?:\/\/)?(?:[\w.-]+|\[[\da-f:]+\]):\d{2,5}\b/g

/** A short number or a word, such as the artifact id `1` or `answer`, can appear in content by coincidence. */
function isDistinctiveId(id: string): boolean {
  if (/^\d+$/.test(id)) return id.length >= 8
  return id.length >= (/\d/.test(id) ? 6 : MIN_LETTER_ID_LENGTH)
}

/** A time with no zone may be local or UTC. Python's logging writes a comma before the fraction. */
function parseIsoTime(text: string): number[] {
  const time = text.replace(',', '.')
  return [Date.parse(time), Date.parse(`${time}Z`)]
}

export class Normalizer {
  readonly #values: RunValues
  /** A text is normalized for matching and again for comparing, and most texts are in both traces. */
  readonly #normalizedTexts = new Map<string, string>()

  constructor(values: RunValues) {
    this.#values = values
  }

  normalizeText(text: string): string {
    // Most keys and many values are short words, which no pattern matches.
    if (text.length < MIN_LETTER_ID_LENGTH && !/\d/.test(text)) return text
    if (text.length > MAX_CACHED_LENGTH) return this.#replaceRunValues(text)
    const normalizedText = this.#normalizedTexts.get(text) ?? this.#replaceRunValues(text)
    this.#normalizedTexts.set(text, normalizedText)
    return normalizedText
  }

  #replaceRunValues(text: string): string {
    return text
      .replace(TOKEN, (token) => this.#replaceId(token))
      .replace(OPAQUE_ID, (token) => this.#replaceId(token))
      .replace(PLACEHOLDER, 'MASKED')
      .replace(ISO_TIME, (time) => (this.#isRunTime(...parseIsoTime(time)) ? TIME : time))
      .replace(HTTP_TIME, (time) => (this.#isRunTime(Date.parse(time)) ? TIME : time))
      .replace(EPOCH_TIME, (time) => (this.#isEpochTime(Number(time)) ? TIME : time))
      .replace(AUTHORITY, (address) => (this.#isPartyAddress(address) ? ADDRESS : address))
  }

  /** Returns a text that is equal for equal values, whatever the order of their keys. `key` is the value's own key. */
  serializeValue(value: unknown, key = ''): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.serializeValue(item, key)).join(',')}]`
    if (!isContainer(value)) return JSON.stringify(this.#normalizePrimitive(value, key)) ?? ''
    const entries = Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([name, item]) => `${JSON.stringify(this.normalizeText(name))}:${this.serializeValue(item, name)}`)
    return `{${entries.toSorted().join(',')}}`
  }

  #normalizePrimitive(value: unknown, key: string): unknown {
    if (typeof value === 'number') return this.#isEpochTime(value) ? TIME : value
    // A time with a fraction can have more digits than a double holds.
    if (JSON.isRawJSON(value)) return this.#isEpochTime(Number(value.rawJSON)) ? TIME : value
    if (typeof value !== 'string') return value
    const isId = this.#values.ids.has(value) && (PROTOCOL_ID_KEY.test(key) || isDistinctiveId(value))
    return isId ? ID : this.normalizeText(value)
  }

  #replaceId(token: string): string {
    return this.#values.ids.has(token) && isDistinctiveId(token) ? ID : token
  }

  /** The neighbouring minutes count too, for a time that was taken just before a request or on another clock. */
  #isRunTime(...times: number[]): boolean {
    return times.some((time) => [-1, 0, 1].some((offset) => this.#values.minutes.has(getMinute(time) + offset)))
  }

  /** `value` may be in seconds or in milliseconds. */
  #isEpochTime(value: number): boolean {
    return value > 1e9 && this.#isRunTime(value, value * 1000)
  }

  #isPartyAddress(address: string): boolean {
    const url = address.includes('://') ? address : `http://${address}`
    return this.#values.authorities.has(parseServerAddress(url)?.authority ?? '')
  }
}

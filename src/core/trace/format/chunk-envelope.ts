// The events of a stream usually differ only in one string, so the fields around it need to be read only once.
import { tryParseJson } from '../../common/json'

/** The text of a chunk before and after one JSON string. */
export class ChunkEnvelope {
  readonly #prefix: string
  readonly #suffix: string

  /** The JSON string is at `start` to `end` in `text`, including its quotes. */
  constructor(text: string, { start, end }: { start: number; end: number }) {
    this.#prefix = text.slice(0, start)
    this.#suffix = text.slice(end)
  }

  /** The offset in `text` after the JSON string, if `text` is in this envelope. */
  getStringEnd(text: string): number {
    return text.length - this.#suffix.length
  }

  /** Returns the string's value if `text` is one JSON string in this envelope, and undefined otherwise. */
  readString(text: string): string | undefined {
    const start = this.#prefix.length
    const end = this.getStringEnd(text)
    if (text[start] !== '"' || text[end - 1] !== '"') return undefined
    if (text.slice(end) !== this.#suffix || text.slice(0, start) !== this.#prefix) return undefined
    const value = tryParseJson(text.slice(start, end))
    return typeof value === 'string' ? value : undefined
  }
}

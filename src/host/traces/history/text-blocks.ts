// Packs the passages of a trace into blocks of normalized text, so that every phrase is within one block.
import { MAX_QUERY_LENGTH, normalizeSearchText } from '../../../core/trace/search/search-query'
import type { Passage } from '../../../core/trace/search/searchable-text'

/** In UTF-16 code units. A block is the unit of work, so it is small enough to index in a few milliseconds. */
export const BLOCK_LENGTH = 2 ** 16
const MAX_DEDUPLICATED_LENGTH = 128

/** A trace that grows keeps its earlier blocks, because the packing depends only on the passages so far. */
export class BlockPacker {
  /** The text of each stream that is not in a block yet, after an overlap with the text that is. */
  readonly #pendingByStream = new Map<string, string>()
  /** The passages without a stream in the current block. Headers and the names of kinds and states repeat often. */
  readonly #blockPassages = new Set<string>()
  #block = '';

  /** Yields each block that `passage` completes. */
  *add({ text, stream }: Passage): Generator<string> {
    if (stream === undefined && text.length <= MAX_DEDUPLICATED_LENGTH) {
      if (this.#blockPassages.has(text)) return
      this.#blockPassages.add(text)
    }
    let pendingText = stream === undefined ? '' : (this.#pendingByStream.get(stream) ?? '')
    for (let offset = 0; offset < text.length; offset += BLOCK_LENGTH) {
      pendingText += text.slice(offset, offset + BLOCK_LENGTH)
      if (pendingText.length < BLOCK_LENGTH) continue
      const line = normalizeSearchText(pendingText)
      yield* this.#addLine(line)
      pendingText = line.slice(-MAX_QUERY_LENGTH)
    }
    if (stream !== undefined) this.#pendingByStream.set(stream, pendingText)
    else yield* this.#addLine(normalizeSearchText(pendingText))
  }

  /** Yields the remaining blocks. */
  *finish(): Generator<string> {
    for (const text of this.#pendingByStream.values()) yield* this.#addLine(normalizeSearchText(text))
    if (this.#block) yield this.#takeBlock()
  }

  *#addLine(line: string): Generator<string> {
    this.#block += `${line}\n`
    if (this.#block.length >= BLOCK_LENGTH) yield this.#takeBlock()
  }

  /** With two final newlines, every character of the text starts a trigram. */
  #takeBlock(): string {
    const block = `${this.#block}\n`.toWellFormed()
    this.#block = ''
    this.#blockPassages.clear()
    return block
  }
}

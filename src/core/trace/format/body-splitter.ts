// Splits the bytes of a response body into chunks. Each chunk is decoded once it is complete, so a read that ends
// inside a character does not damage it.
import { concatBytes } from '../../common/bytes'
import { decodeBody, isUtf16, UTF8, type RecordedBody } from './body'
import { createFramer, NON_ASCII } from './framing'

export interface BodySplitter {
  /** `bytes` must not be modified afterwards. */
  feed(bytes: Uint8Array): void
  flush(): void
  /** The size of the buffered, incomplete chunk. */
  getPendingByteCount(): number
}

const asciiDecoder = new TextDecoder()
const WORD_BYTES = 4
const HIGH_BITS = 0x80808080
const NON_ASCII_CODE = NON_ASCII.charCodeAt(0)

/**
 * Returns one character for each byte, so that an offset in the text is one in `bytes`. V8 would store a decoded text
 * that is not ASCII, and each slice of it, with two bytes per character, which doubles the time to parse and to write it.
 */
function toAsciiText(bytes: Uint8Array): string {
  const words = new Int32Array(Math.ceil(bytes.length / WORD_BYTES))
  const asciiBytes = new Uint8Array(words.buffer, 0, bytes.length)
  asciiBytes.set(bytes)
  // Most bytes are ASCII, so they are tested a word at a time.
  for (let wordIndex = 0; wordIndex < words.length; wordIndex++) {
    if (((words[wordIndex] as number) & HIGH_BITS) === 0) continue
    const endIndex = Math.min((wordIndex + 1) * WORD_BYTES, bytes.length)
    for (let index = wordIndex * WORD_BYTES; index < endIndex; index++)
      asciiBytes[index] = Math.min(bytes[index] as number, NON_ASCII_CODE)
  }
  return asciiDecoder.decode(asciiBytes)
}

/** The bytes of the emitted chunks concatenate to the bytes that were fed. */
export function createBodySplitter(
  isEventStream: boolean,
  charset: string,
  emit: (chunk: RecordedBody, byteCount: number) => void,
): BodySplitter {
  // The framer needs only the ASCII characters, and every encoding but UTF-16 writes those as UTF-8 does.
  const wideDecoder = isUtf16(charset) ? new TextDecoder(charset, { ignoreBOM: true }) : undefined
  const bytesPerCharacter = wideDecoder ? 2 : 1
  let pendingReads: Uint8Array[] = []
  /** The number of bytes at the start of `pendingReads` that have been emitted. */
  let emittedOffset = 0
  let pendingByteCount = 0

  /** Emits the pending bytes that `frame` was decoded from, or all of them. */
  function emitChunk(frame?: string): void {
    if (pendingReads.length > 1) pendingReads = [concatBytes(pendingReads)]
    const bytes = pendingReads[0] as Uint8Array
    const startOffset = emittedOffset
    const endOffset = frame === undefined ? bytes.length : startOffset + bytesPerCharacter * frame.length
    pendingByteCount = bytes.length - endOffset
    emittedOffset = pendingByteCount > 0 ? endOffset : 0
    if (pendingByteCount === 0) pendingReads = []
    const isDecoded = frame !== undefined && charset === UTF8 && !frame.includes(NON_ASCII)
    emit(
      isDecoded ? { text: frame } : decodeBody(bytes.subarray(startOffset, endOffset), charset),
      endOffset - startOffset,
    )
  }

  const framer = createFramer(isEventStream, emitChunk)
  return {
    feed(bytes) {
      // Emitted bytes are dropped, so that they are not copied with the next chunk.
      if (emittedOffset > 0) pendingReads = pendingReads.map((read) => read.subarray(emittedOffset))
      emittedOffset = 0
      pendingReads.push(bytes)
      pendingByteCount += bytes.length
      framer.feed(wideDecoder?.decode(bytes, { stream: true }) ?? toAsciiText(bytes))
    },
    flush() {
      if (pendingByteCount > 0) emitChunk()
    },
    getPendingByteCount: () => pendingByteCount,
  }
}

// Splits a response body into chunks, and extracts a chunk's payload. The framing is detected from the body, because
// agents often send the wrong Content-Type.
import { createParser, type EventSourceMessage } from 'eventsource-parser'

const SSE_START = /^[\r\n]*(?:data|event|id|retry)?:/
const BLANK_LINE = /(?:\r\n|\r(?!\n)|\n){2}/g
const LINE_END = /\n/g
/** It starts each record of a JSON text sequence (RFC 7464). Some agents end each event with it instead. */
const RECORD_SEPARATOR = '\u001e'
const RECORD_END = new RegExp(RECORD_SEPARATOR, 'g')
const DELIMITER = new RegExp(`[\r\n${RECORD_SEPARATOR}]`)
const NON_FIELD_LINE = /^(?![\w-]*:|data$).+/gm

/** The framer needs only ASCII, so its text may have this character (DEL) for each other byte. */
export const NON_ASCII = '\u007f'
const UTF8_BYTE_ORDER_MARK = NON_ASCII.repeat(3)

/** A chunk without its framing: an SSE event's fields, or the whole text in `data`. */
export type Payload = EventSourceMessage

let parsedEvent: Payload | undefined
const parser = createParser({
  onEvent: (event) => {
    parsedEvent = event
  },
})

const toPayload = (data: string): Payload | undefined => (data.trim() ? { data } : undefined)

/** Undefined for a heartbeat or empty lines. */
export function parsePayload(chunk: string, isEventStream: boolean): Payload | undefined {
  const isSse = SSE_START.test(chunk) || (isEventStream && /^(?:data:|:)/m.test(chunk))
  if (!isSse) return toPayload(chunk.replaceAll(RECORD_SEPARATOR, ''))
  parsedEvent = undefined
  // The parser buffers a trailing CR and an unterminated event, so a blank line is appended to flush them.
  parser.feed(chunk.endsWith('\n\n') ? chunk : `${chunk}\n\n`)
  // The parser ignores a line that is not a field, but an agent may have omitted `data:` before its event.
  return parsedEvent ?? toPayload(chunk.match(NON_FIELD_LINE)?.join('\n') ?? '')
}

export interface Framer {
  feed(text: string): void
}

/** Emits each SSE event or JSON line as soon as it is complete. The text after the last one is left to the caller. */
export function createFramer(isEventStream: boolean, emit: (chunk: string) => void): Framer {
  let boundary: RegExp | 'none' | undefined
  let buffer = ''
  let tail = ''

  function splitChunks(text: string, pattern: RegExp): void {
    // A blank line can begin in the previous `feed` call.
    const searchText = tail + text
    let startOffset = tail.length
    pattern.lastIndex = 0
    while (pattern.test(searchText)) {
      const endOffset = pattern.lastIndex
      const chunk = buffer + searchText.slice(startOffset, endOffset)
      buffer = ''
      emit(chunk)
      startOffset = endOffset
      // `pattern` is shared, and `emit` may have run another framer.
      pattern.lastIndex = endOffset
    }
    const lastCharacters = (buffer ? searchText : searchText.slice(startOffset)).slice(-2)
    // Prepending `tail` copies the next text, so it is kept only if it may matter.
    tail = /[\r\n]$/.test(lastCharacters) ? lastCharacters : ''
    buffer += searchText.slice(startOffset)
  }

  return {
    feed(text) {
      if (boundary === undefined && DELIMITER.test(text)) {
        const body = buffer + text
        boundary = detectBoundary(body, isEventStream)
        if (boundary instanceof RegExp) {
          buffer = ''
          return splitChunks(body, boundary)
        }
      }
      if (boundary instanceof RegExp) splitChunks(text, boundary)
      else buffer += text
    },
  }
}

/** Detects the delimiter from the first non-empty line. Returns undefined until that line is complete. */
function detectBoundary(body: string, isEventStream: boolean): RegExp | 'none' | undefined {
  const isJsonSequence = body.startsWith(RECORD_SEPARATOR)
  const prefix = [RECORD_SEPARATOR, UTF8_BYTE_ORDER_MARK].find((candidate) => body.startsWith(candidate))
  const content = body.slice(prefix?.length).trimStart()
  const end = content.search(DELIMITER)
  if (end < 0) return undefined
  if (SSE_START.test(content)) return BLANK_LINE
  if (content.startsWith('{')) {
    if (content[end] === RECORD_SEPARATOR) return RECORD_END
    if (content.slice(0, end).trimEnd().endsWith('}')) return LINE_END
    return isJsonSequence ? RECORD_END : 'none'
  }
  return isEventStream ? BLANK_LINE : 'none'
}

// Masks the chunks of one response. A secret may be split over several events, so a chunk whose text ends with the
// possible start of a secret stays unresolved until the following text is known.
import { ChunkEnvelope } from '../format/chunk-envelope'
import { createFieldEdit, visitBodyFields, type BodyField } from './body-fields'
import { maskField, type SecretFinder } from './secret-finder'
import { applyEdits, mergeSpans, type Span, type TextEdit } from './spans'

/** The fields whose text continues in the next event, in A2A and in the model APIs. */
const STREAMED_NAME = /^(?:text|content|reasoning(?:_content)?|arguments)$/
/** These bound the memory and the time that one response can use. */
const MAX_FRAGMENTS_PER_CHUNK = 64
const MAX_CHANNELS = 64
const MAX_UNRESOLVED_LENGTH = 16_384

export class PendingChunk {
  readonly edits: TextEdit[] = []
  unresolvedFragmentCount = 0
  readonly #text: string

  constructor(text: string) {
    this.#text = text
  }

  /** Returns undefined while the chunk is unresolved. */
  getMaskedText(): string | undefined {
    if (this.unresolvedFragmentCount > 0) return undefined
    return this.edits.length > 0 ? applyEdits(this.#text, this.edits) : this.#text
  }
}

interface Fragment {
  chunk: PendingChunk
  field: BodyField
  /** Two fragments may be unrelated texts, so each is also searched alone. */
  spans: Span[]
}

/** One streamed text, such as an artifact's. */
interface Channel {
  /** The end of the text that has been resolved. */
  precedingText: string
  fragments: Fragment[]
  /** No fragment has been added since the last call of `resolveIdle`. */
  isIdle?: boolean
}

function resolveFragment(
  { chunk, field }: Fragment,
  offset: number,
  text: string,
  spans: Span[],
  finder: SecretFinder,
): void {
  const { value } = field
  const edits = spans
    .filter(({ start, end }) => start < offset + value.length && end > offset)
    .map(({ start, end }) => ({
      start: Math.max(0, start - offset),
      end: Math.min(value.length, end - offset),
      // The fragment in which a secret ends gets the replacement.
      replacement: end <= offset + value.length ? finder.getReplacement(text.slice(start, end), field) : '',
    }))
  if (edits.length > 0) chunk.edits.push(createFieldEdit(field, applyEdits(value, edits)))
  chunk.unresolvedFragmentCount--
}

/** Resolves the fragments that no later text can affect, or all of them if `isFinal` is set. */
function resolveChannel(channel: Channel, finder: SecretFinder, isFinal: boolean): void {
  const { precedingText, fragments } = channel
  const [firstFragment] = fragments
  if (!firstFragment) return
  let text = precedingText
  const fragmentSpans: Span[] = []
  for (const fragment of fragments) {
    for (const { start, end } of fragment.spans)
      fragmentSpans.push({ start: text.length + start, end: text.length + end })
    text += fragment.field.value
  }
  const spans = mergeSpans([...finder.findSpans(text, firstFragment.field), ...fragmentSpans])
  const incompleteLength = isFinal ? 0 : finder.getIncompleteLength(text)
  const resolvableLength = text.length - incompleteLength

  let offset = precedingText.length
  let resolvedCount = 0
  for (const fragment of fragments) {
    const end = offset + fragment.field.value.length
    if (end > resolvableLength && text.length - end < MAX_UNRESOLVED_LENGTH) break
    resolveFragment(fragment, offset, text, spans, finder)
    offset = end
    resolvedCount++
  }
  const openSpanStart = spans.find(({ start, end }) => start < offset && end >= offset)?.start ?? offset
  const retainedStart = Math.max(0, openSpanStart - finder.lookbehindLength, offset - MAX_UNRESOLVED_LENGTH)
  channel.precedingText = text.slice(retainedStart, offset)
  channel.fragments = fragments.slice(resolvedCount)
}

export class StreamMask {
  readonly #finder: SecretFinder
  readonly #channels = new Map<string, Channel>()
  /** Both are from the last chunk whose fields were read. It has an envelope if nothing in that had to be masked. */
  #envelope: { text: ChunkEnvelope; field: BodyField } | undefined
  #artifactId = ''

  constructor(finder: SecretFinder) {
    this.#finder = finder
  }

  /** May also resolve earlier chunks. */
  add(text: string): PendingChunk {
    const chunk = new PendingChunk(text)
    if (this.#canSkip(text)) {
      // `clear` allocates even if the map is empty.
      if (this.#channels.size > 0) this.#channels.clear()
      return chunk
    }
    const streamedFields = this.#readStreamedFields(text, chunk)
    chunk.unresolvedFragmentCount = streamedFields.length
    for (const field of streamedFields) {
      const channel = this.#getChannel(`${field.name} ${this.#artifactId}`)
      channel.fragments.push({ chunk, field, spans: this.#finder.findSpans(field.value, field) })
      channel.isIdle = false
      resolveChannel(channel, this.#finder, channel.fragments.length > MAX_UNRESOLVED_LENGTH / 8)
    }
    return chunk
  }

  /**
   * Resolves each text that has not grown since the previous call, and returns whether any text is still unresolved.
   * If a secret continues in a later chunk, only its remainder is masked.
   */
  resolveIdle(): boolean {
    for (const channel of this.#channels.values()) {
      if (channel.isIdle) resolveChannel(channel, this.#finder, true)
      channel.isIdle = true
    }
    return this.#channels.values().some(({ fragments }) => fragments.length > 0)
  }

  resolveAll(): void {
    for (const channel of this.#channels.values()) resolveChannel(channel, this.#finder, true)
  }

  /** Returns the streamed fields of the chunk `text`, and adds the edits for its other fields to `chunk`. */
  #readStreamedFields(text: string, chunk: PendingChunk): BodyField[] {
    const envelopedField = this.#readEnvelopedField(text)
    if (envelopedField) return [envelopedField]
    const streamedFields: BodyField[] = []
    this.#artifactId = ''
    visitBodyFields(text, (field) => {
      const { kind, name, value, section } = field
      if (kind === 'string' && name === 'artifactId') this.#artifactId = value
      const isStreamed = kind === 'string' && section === 'content' && STREAMED_NAME.test(name)
      if (isStreamed && streamedFields.length < MAX_FRAGMENTS_PER_CHUNK) return void streamedFields.push(field)
      const maskedValue = maskField(value, this.#finder, field)
      if (maskedValue !== value) chunk.edits.push(createFieldEdit(field, maskedValue))
    })
    const onlyField = streamedFields.length === 1 && chunk.edits.length === 0 ? streamedFields[0] : undefined
    this.#envelope = onlyField && { text: new ChunkEnvelope(text, onlyField), field: onlyField }
    return streamedFields
  }

  #readEnvelopedField(text: string): BodyField | undefined {
    const value = this.#envelope?.text.readString(text)
    if (!this.#envelope || value === undefined) return undefined
    const { kind, name, section, start } = this.#envelope.field
    return { kind, name, section, value, start, end: this.#envelope.text.getStringEnd(text) }
  }

  /** True if no secret can start in the chunk `text`, and none can continue in it. */
  #canSkip(text: string): boolean {
    const { startPattern, getIncompleteLength } = this.#finder
    if (!startPattern || startPattern.test(text)) return false
    for (const { fragments, precedingText } of this.#channels.values()) {
      if (fragments.length > 0 || getIncompleteLength(precedingText) > 0) return false
      if (startPattern.test(JSON.stringify(precedingText.slice(-2)))) return false
    }
    return true
  }

  #getChannel(name: string): Channel {
    const key = this.#channels.has(name) || this.#channels.size < MAX_CHANNELS ? name : ''
    const channel = this.#channels.get(key) ?? { precedingText: '', fragments: [] }
    this.#channels.set(key, channel)
    return channel
  }
}

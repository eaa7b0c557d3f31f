// Masks a trace for a file that others will read: any export, and the file of `--trace`.
import { parseExactJson } from '../../common/json-number'
import { scaleProgress, trackProgress, type ProgressListener } from '../../common/progress'
import type { HeaderList } from '../../protocol/http'
import type { TraceData, TraceHeader, TraceRecord } from '../format/record'
import { isStructuralField, type FieldContext } from './body-fields'
import { isPublicHeader } from './credential-names'
import { CredentialPolicy } from './credential-policy'
import { isDistinctive } from './echo-finder'
import { createMask } from './mask'
import { maskRecords, type MaskingPolicy } from './masking-queue'
import { findMatches } from './matches'
import { createPlaceholderSource, hasPlaceholder } from './placeholder'
import { replaceRequestBody } from '../format/edited-body'
import { maskBody, maskField, maskValue, type SecretFinder } from './secret-finder'
import { findSecretLikeSpans } from './secret-patterns'
import type { Span } from './spans'

export interface ExportMaskOptions {
  /** Keeps the secret-looking values in content. Credentials and headers are masked regardless. */
  keepContent?: boolean
}

const WORD = /[\w~+-]{6,}/g
/** A secret's format is recognisable from this many characters. */
const MAX_INCOMPLETE_LENGTH = 512

/** Masks records whose credentials are already masked. */
export class ExportPolicy implements MaskingPolicy {
  readonly idleTimeoutMs = 10_000
  readonly #getPlaceholder = createPlaceholderSource()
  readonly #placeholderBySecret = new Map<string, string>()
  readonly #finder: SecretFinder | undefined

  constructor({ keepContent }: ExportMaskOptions) {
    if (keepContent) return
    this.#finder = {
      findSpans: (text, context) => [
        ...findSecretLikeSpans(text, context),
        ...this.#findRepeatedSecrets(text, context),
      ],
      getReplacement: (secret) => {
        const placeholder = this.#placeholderBySecret.get(secret) ?? this.#getPlaceholder(secret)
        this.#placeholderBySecret.set(secret, placeholder)
        return placeholder
      },
      getIncompleteLength,
      lookbehindLength: 80,
    }
  }

  /** The number of distinct content values that have been masked. */
  get maskedCount(): number {
    return this.#placeholderBySecret.size
  }

  getQueueName(): string {
    return ''
  }

  getChunkFinder(): SecretFinder | undefined {
    return this.#finder
  }

  maskText(text: string, context?: FieldContext): string {
    return this.#finder ? maskField(text, this.#finder, context) : text
  }

  /** Masks each value by its content and by the name of its field. The result is valid JSON. */
  maskJson(json: string): string {
    return this.#finder ? maskBody(json, this.#finder) : json
  }

  /** Masks `value` as the value of the field at `path`, such as `data.users[0].password`, whose name may mark a secret. */
  maskValueAt(path: string, value: unknown): unknown {
    const name = path.split(/[.[\]"]/).findLast((segment) => /\D/.test(segment)) ?? ''
    const json = JSON.stringify({ [name]: value })
    const maskedJson = this.maskJson(json)
    return maskedJson === json ? value : Object.values(parseExactJson(maskedJson) as object)[0]
  }

  maskHeader(header: TraceHeader): TraceHeader {
    return { ...header, title: this.maskText(header.title) }
  }

  maskRecord(record: TraceRecord): TraceRecord {
    const finder = this.#finder
    if (record.type === 'chunk') return record
    if (record.type === 'response') return { ...record, headers: this.#maskHeaders(record.headers) }
    if (record.type === 'end' && record.trailers) {
      const end = { ...record, trailers: this.#maskHeaders(record.trailers) }
      return finder ? maskValue(end, finder) : end
    }
    if (record.type !== 'request') return finder ? maskValue(record, finder) : record
    const body = record.body && finder ? maskBody(record.body, finder) : record.body
    return {
      ...replaceRequestBody(record, body),
      url: this.maskText(record.url),
      headers: this.#maskHeaders(record.headers),
    }
  }

  #maskHeaders(headers: HeaderList): HeaderList {
    return headers.map(([name, value]) => {
      const isKept = !value || isPublicHeader(name) || (hasPlaceholder(value) && MASKED_HEADER_VALUE.test(value))
      return [name, isKept ? value : this.#getPlaceholder(value)]
    })
  }

  /** Finds a secret again where nothing else identifies it, such as in the input that a template put into a link. */
  #findRepeatedSecrets(text: string, context: FieldContext): Span[] {
    if (this.#placeholderBySecret.size === 0 || context.kind === 'key' || isStructuralField(context)) return []
    const isSecret = (value: string): boolean => this.#placeholderBySecret.has(value) && isDistinctive(value)
    if (isSecret(text)) return [{ start: 0, end: text.length }]
    return findMatches(text, WORD)
      .filter(([word]) => isSecret(word))
      .map(({ 0: word, index }) => ({ start: index, end: index + word.length }))
  }
}

/** A placeholder after an authentication scheme or a cookie's name, and then further cookies or cookie attributes. */
const MASKED_HEADER_VALUE =
  /^(?:[\w.-]+[ =])?MASKED_\w{8}(?:; ?(?:[\w.-]+=MASKED_\w{8}|(?:path|domain|expires|max-age|samesite)=[^;]*|secure|httponly))*$/i

/** Any run of printable ASCII characters at the end of `text` may be the start of a secret. */
function getIncompleteLength(text: string): number {
  let length = 0
  while (length < MAX_INCOMPLETE_LENGTH && /[!-~]/.test(text.charAt(text.length - length - 1))) length++
  return length
}

/** Masks the credentials of a trace that was read from a file, such as a browser's HAR. */
export const maskCredentials = (records: readonly TraceRecord[]): TraceRecord[] =>
  maskRecords(records, new CredentialPolicy(createMask()))

export function maskTraceData(
  { header, records }: TraceData,
  options: ExportMaskOptions,
  onProgress?: ProgressListener,
): TraceData & { maskedCount: number } {
  const policy = new ExportPolicy(options)
  const recordsWithoutCredentials = maskCredentials(records)
  const maskContent = (start: number, end: number): TraceRecord[] =>
    maskRecords(trackProgress(recordsWithoutCredentials, scaleProgress(onProgress, start, end)), policy)
  let maskedRecords = maskContent(0, 0.7)
  // The second pass masks the occurrences that precede the one by which a secret was recognised.
  if (policy.maskedCount > 0) maskedRecords = maskContent(0.7, 1)
  return { header: policy.maskHeader(header), records: maskedRecords, maskedCount: policy.maskedCount }
}

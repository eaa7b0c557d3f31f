// A trace as an append-only byte sequence. A record's credentials are masked, and it is written, before listeners are notified.
import { existsSync, statSync } from 'node:fs'
import { limits } from '../../core/common/limits'
import { createTraceTooLargeProblem } from '../../core/trace/files/native'
import { CredentialPolicy } from '../../core/trace/masking/credential-policy'
import type { KnownCredential } from '../../core/trace/masking/echo-finder'
import type { Mask } from '../../core/trace/masking/mask'
import { createOrderedQueue, MaskingQueue } from '../../core/trace/masking/masking-queue'
import type { RecordSink } from '../../core/trace/recording/exchange-recorder'
import type { EndRecord, RequestRecord, TraceHeader, TraceRecord } from '../../core/trace/format/record'
import { RecordLimiter } from './record-limiter'
import { appendBytes, registerWriter, unregisterWriter, readBytes, hasOtherWriter, NEWLINE } from './trace-file'

export type TraceLogListener = (records: TraceRecord[], bytes: Buffer) => void

/** Is called before the unmasked `record` is appended to `log`. */
export type ExchangeObserver = (record: RequestRecord | EndRecord, log: TraceLog) => void

export interface TraceLogOptions {
  mask: Mask
  observeExchange: ExchangeObserver
  onCreate(): void
  onWriteError(error: unknown): void
}

export class TraceLog {
  readonly #options: TraceLogOptions
  readonly #listeners = new Set<TraceLogListener>()
  readonly #credentialPolicy: CredentialPolicy
  readonly #maskingQueue: MaskingQueue
  #importQueue: MaskingQueue | undefined
  readonly #limiter = new RecordLimiter()
  #path: string | undefined
  #savedBytes = 0
  /** The bytes after `#savedBytes`: all of a scratch trace, or the bytes that could not be written. */
  readonly #unsavedChunks: Buffer[] = []
  #unsavedBytes = 0
  readonly #pendingRecords: TraceRecord[] = []
  #isWriter = false
  #isFileChecked = false

  header: TraceHeader
  /** The exchanges that this process has started and not ended. */
  readonly openExchangeIds = new Set<string>()
  /** The sender and the URL of each open exchange. */
  readonly openRequests = new Map<string, Pick<RequestRecord, 'id' | 'from' | 'url'>>()

  constructor(options: TraceLogOptions, header: TraceHeader, path?: string) {
    this.#options = options
    this.#credentialPolicy = new CredentialPolicy(options.mask)
    this.#maskingQueue = new MaskingQueue(this.#credentialPolicy)
    this.header = header
    this.#path = path
  }

  get size(): number {
    return this.#savedBytes + this.#unsavedBytes
  }

  get unsavedBytes(): number {
    return this.#unsavedBytes
  }

  /** True for a scratch trace, and after `detach`. */
  get isDetached(): boolean {
    return !this.#path
  }

  /** True once this process has stored a record in the trace's file. */
  get isWriter(): boolean {
    return this.#isWriter
  }

  /** True if another process or the user has deleted the trace's file. */
  get isFileDeleted(): boolean {
    if (!this.#path || this.#savedBytes === 0 || this.#isFileChecked) return false
    if (!existsSync(this.#path)) return true
    // The pending records share one write, so they also share one system call for this check.
    this.#isFileChecked = this.#pendingRecords.length > 0
    return false
  }

  get hasOtherWriter(): boolean {
    return !!this.#path && hasOtherWriter(this.#path)
  }

  /** `onMasked` receives the masked copy. The records of one event loop iteration share one write. */
  readonly append = (record: TraceRecord, onMasked?: RecordSink): void => {
    if (record.type === 'request' || record.type === 'end') this.#options.observeExchange(record, this)
    if (record.type === 'request') {
      this.openExchangeIds.add(record.id)
      this.openRequests.set(record.id, { id: record.id, from: record.from, url: record.url })
    } else if (record.type === 'end') this.openRequests.delete(record.id)
    this.#maskingQueue.add(record, (maskedRecord) => {
      if (record.type === 'end') this.openExchangeIds.delete(record.id)
      if (this.#pendingRecords.push(maskedRecord) === 1) setImmediate(() => this.flush())
      onMasked?.(maskedRecord)
    })
  }

  /** Masks `credentials` in the later records of the exchange, in addition to those that their position reveals. */
  declareCredentials(exchangeId: string, credentials: KnownCredential[]): void {
    this.#credentialPolicy.declareCredentials(exchangeId, credentials)
  }

  /** Throws near `limits.traceBytes`, so that an endless stream ends while its last records still fit. */
  assertNotFull(): void {
    if (this.#limiter.isFull || this.size > limits.traceBytes - 2 * limits.messageBytes)
      throw createTraceTooLargeProblem()
  }

  /**
   * Appends records from a file. Their open exchanges are not added to `openExchangeIds`. Unless `isLast`, a chunk that
   * may end inside a credential waits for the next call.
   */
  importRecords(records: TraceRecord[], isLast = true): void {
    this.#importQueue ??= createOrderedQueue(this.#credentialPolicy)
    const addRecord: RecordSink = (record) => this.#pendingRecords.push(record)
    for (const record of records) this.#importQueue.add(record, addRecord)
    if (isLast) this.#importQueue.flush()
    this.flush()
  }

  flush(): void {
    if (!this.#pendingRecords.length) return
    this.#isFileChecked = false
    const records: TraceRecord[] = []
    const lines = this.size ? [] : [JSON.stringify(this.header)]
    let totalBytes = Buffer.byteLength(lines.join('')) + lines.length
    for (const pendingRecord of this.#pendingRecords.splice(0)) {
      const { record, line, byteCount } = this.#limiter.serialize(pendingRecord, this.size + totalBytes)
      records.push(record)
      lines.push(line)
      totalBytes += byteCount
    }
    // The lines are not joined, because together they may exceed the maximum length of a string.
    const bytes = Buffer.allocUnsafe(totalBytes)
    let offset = 0
    for (const line of lines) {
      offset += bytes.write(line, offset)
      offset = bytes.writeUint8(NEWLINE, offset)
    }
    this.#unsavedChunks.push(bytes)
    this.#unsavedBytes += bytes.length
    this.#save()
    for (const listener of this.#listeners) listener(records, bytes)
  }

  subscribe(listener: TraceLogListener): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Updates `size` from the file, which an earlier launch or another process may have written. */
  refreshSize(): void {
    if (this.#path && !this.#unsavedBytes)
      this.#savedBytes = statSync(this.#path, { throwIfNoEntry: false })?.size ?? this.#savedBytes
  }

  /** Returns up to `maxBytes` from `offset`, which must be less than `size`. Returns no bytes if the file was deleted. */
  read(offset: number, maxBytes: number): Buffer {
    if (offset < this.#savedBytes)
      try {
        return readBytes(this.#path ?? '', offset, Math.min(maxBytes, this.#savedBytes - offset))
      } catch {
        return Buffer.alloc(0)
      }
    // The search starts at the last chunk, because readers are usually near the end.
    let start = this.size
    const chunk = this.#unsavedChunks.findLast(({ length }) => {
      start -= length
      return start <= offset
    }) as Buffer
    return chunk.subarray(offset - start, offset - start + maxBytes)
  }

  /** Writes a scratch trace to `path`, and appends its later records there. */
  attach(path: string): void {
    this.#path = path
    this.#save()
  }

  /** Called when the file is deleted. Later records are kept in memory for the current subscribers. */
  detach(): void {
    this.#path = undefined
  }

  close(): void {
    this.#maskingQueue.flush()
    this.#importQueue?.flush()
    this.flush()
    this.#save()
    if (this.#path && this.#isWriter) unregisterWriter(this.#path)
  }

  #save(): void {
    if (!this.#path || !this.#unsavedBytes) return
    try {
      if (!this.#isWriter) {
        const isNew = !this.#savedBytes
        registerWriter(this.#path, isNew)
        this.#isWriter = true
        if (isNew) this.#options.onCreate()
      }
      while (this.#unsavedChunks[0]) {
        const bytes = this.#unsavedChunks[0]
        if (this.#savedBytes + bytes.length > limits.traceBytes) throw createTraceTooLargeProblem()
        const { written, size } = appendBytes(this.#path, bytes)
        this.#savedBytes = size
        this.#unsavedBytes -= written
        if (written < bytes.length) this.#unsavedChunks[0] = bytes.subarray(written)
        else this.#unsavedChunks.shift()
      }
    } catch (error) {
      this.#options.onWriteError(error)
    }
  }
}

// Masks a sequence of records, and delivers them in order once their chunks are resolved.
import type { ChunkRecord, TraceRecord } from '../format/record'
import { replaceChunkText } from '../format/edited-body'
import type { SecretFinder } from './secret-finder'
import { StreamMask } from './stream-mask'

type MaskedRecordSink = (record: TraceRecord) => void

export interface MaskingPolicy {
  /** Masks a record without regard to other records. For a chunk, `getChunkFinder` applies afterwards. */
  maskRecord(record: TraceRecord): TraceRecord
  /** Returns undefined if the response of `exchangeId` cannot contain a secret. */
  getChunkFinder(exchangeId: string): SecretFinder | undefined
  /** Records with the same name keep their order. A record without a name is delivered at once. */
  getQueueName(record: TraceRecord): string | undefined
  /** The longest time that an unresolved chunk waits for its text to continue. */
  idleTimeoutMs: number
}

interface QueuedRecord {
  /** Returns undefined while the record is unresolved. */
  getRecord(): TraceRecord | undefined
  sink: MaskedRecordSink
}

interface OpenStream {
  mask: StreamMask
  idleTimer?: ReturnType<typeof setTimeout>
}

export class MaskingQueue {
  readonly #policy: MaskingPolicy
  readonly #streams = new Map<string, OpenStream>()
  readonly #queues = new Map<string, QueuedRecord[]>()

  constructor(policy: MaskingPolicy) {
    this.#policy = policy
  }

  /** Calls `sink` with the masked copy of `record`: synchronously, unless an unresolved chunk precedes it or is it. */
  add(record: TraceRecord, sink: MaskedRecordSink): void {
    const queueName = this.#policy.getQueueName(record)
    const maskedRecord = this.#policy.maskRecord(record)
    if (record.type === 'end') this.#closeStream(record.id)
    if (queueName === undefined) return sink(maskedRecord)
    const getPendingChunk = maskedRecord.type === 'chunk' ? this.#addChunk(maskedRecord, queueName) : undefined
    const queue = this.#queues.get(queueName)
    if (!queue && !getPendingChunk) return sink(maskedRecord)
    const queuedRecord = { getRecord: getPendingChunk ?? (() => maskedRecord), sink }
    if (queue) queue.push(queuedRecord)
    else this.#queues.set(queueName, [queuedRecord])
    this.#deliverResolved(queueName)
  }

  /** Delivers every queued record. */
  flush(): void {
    for (const exchangeId of this.#streams.keys()) this.#closeStream(exchangeId)
    for (const queueName of this.#queues.keys()) this.#deliverResolved(queueName)
  }

  #addChunk(record: ChunkRecord, queueName: string): QueuedRecord['getRecord'] | undefined {
    const stream = this.#streams.get(record.id) ?? this.#openStream(record.id)
    if (!stream) return undefined
    const chunk = stream.mask.add(record.text)
    if (chunk.unresolvedFragmentCount > 0 && !stream.idleTimer) this.#scheduleIdleCheck(stream, queueName)
    return () => {
      const text = chunk.getMaskedText()
      return text === undefined ? undefined : replaceChunkText(record, text)
    }
  }

  #scheduleIdleCheck(stream: OpenStream, queueName: string): void {
    stream.idleTimer = setTimeout(() => {
      stream.idleTimer = undefined
      if (stream.mask.resolveIdle()) this.#scheduleIdleCheck(stream, queueName)
      this.#deliverResolved(queueName)
    }, this.#policy.idleTimeoutMs / 2)
  }

  #openStream(exchangeId: string): OpenStream | undefined {
    const finder = this.#policy.getChunkFinder(exchangeId)
    if (finder) this.#streams.set(exchangeId, { mask: new StreamMask(finder) })
    return this.#streams.get(exchangeId)
  }

  #closeStream(exchangeId: string): void {
    const stream = this.#streams.get(exchangeId)
    clearTimeout(stream?.idleTimer)
    stream?.mask.resolveAll()
    this.#streams.delete(exchangeId)
  }

  #deliverResolved(queueName: string): void {
    const queue = this.#queues.get(queueName) ?? []
    const deliveries: [MaskedRecordSink, TraceRecord][] = []
    for (const { getRecord, sink } of queue) {
      const record = getRecord()
      if (!record) break
      deliveries.push([sink, record])
    }
    if (deliveries.length === queue.length) this.#queues.delete(queueName)
    else if (deliveries.length > 0) queue.splice(0, deliveries.length)
    for (const [sink, record] of deliveries) sink(record)
  }
}

/** The longest delay that `setTimeout` accepts. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1

/** For the records of a file. They keep their order, and an unresolved chunk waits for its continuation or `flush`. */
export function createOrderedQueue(policy: MaskingPolicy): MaskingQueue {
  return new MaskingQueue({
    maskRecord: (record) => policy.maskRecord(record),
    getChunkFinder: (exchangeId) => policy.getChunkFinder(exchangeId),
    getQueueName: () => '',
    idleTimeoutMs: MAX_TIMEOUT_MS,
  })
}

/** Masks the records of a whole trace, and keeps their order. */
export function maskRecords(records: Iterable<TraceRecord>, policy: MaskingPolicy): TraceRecord[] {
  const maskedRecords: TraceRecord[] = []
  const queue = createOrderedQueue(policy)
  const collectRecord: MaskedRecordSink = (record) => maskedRecords.push(record)
  for (const record of records) queue.add(record, collectRecord)
  queue.flush()
  return maskedRecords
}

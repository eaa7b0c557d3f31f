// The reducer that derives exchanges, tasks and findings from records, for live, replayed, imported and tapped traffic.
import { limitFindingsPerRule, type Finding, type FindingReporter } from '../protocol/rules/finding'
import type { AgentEvent } from '../protocol/model'
import { decodeCall } from '../protocol/codecs/decode-call'
import { getCodec } from '../protocol/codecs/registry'
import { createExchangeValidator, type ExchangeValidator } from './exchange-validator'
import { isRunRecord, type RunRecord } from './format/run-record'
import { addToGroup } from '../common/grouping'
import { EventCache } from './event-cache'
import { CauseIndex } from './cause-index'
import type { NamedAgent } from './party-names'
import type { ChunkSummary, Exchange } from './exchange'
import { parsePayload, type Payload } from './format/framing'
import { formatRequestLabel, parseTokenUsage, getBodyByteLength, describeExchangeFailure } from './exchange-summary'
import { isEventStream } from '../protocol/http'
import type {
  ChunkRecord,
  EndRecord,
  FindingRecord,
  RequestRecord,
  ResponseRecord,
  TraceHeader,
  TraceRecord,
} from './format/record'
import { readMcpServerName } from './service-names'
import { isLostEvent } from './task-gaps'
import { TaskIndex } from './task-index'

export type TraceFinding = Finding & { seq: number; exchange?: string }

/** The state that the reducer needs only while an exchange is open. */
interface OpenExchange {
  exchange: Exchange
  report: FindingReporter
  eventStream: boolean
  validator?: ExchangeValidator
  /** Set when a response starts, because its status affects the decoding. */
  eventCache?: EventCache
}

/** Summaries are interned, because a trace can have a million chunks but only a few dozen distinct summaries. */
const summaries = new Map<string, ChunkSummary>()
function getInternedSummary(kind: ChunkSummary['kind'], state?: ChunkSummary['state']): ChunkSummary {
  const key = state ? kind + state : kind
  if (!summaries.has(key)) summaries.set(key, { kind, state })
  return summaries.get(key) as ChunkSummary
}

function getEventState(event: AgentEvent): ChunkSummary['state'] {
  if (event.kind === 'task') return event.task.status.state
  return event.kind === 'status-update' ? event.status.state : undefined
}

export class Trace {
  readonly #taskIndex = new TaskIndex()
  readonly #causeIndex: CauseIndex
  readonly #exchanges = new Map<string, Exchange>()
  readonly #openExchanges = new Map<string, OpenExchange>()
  readonly #summaries: (ChunkSummary | undefined)[] = []
  readonly #chunkSizes: (number | undefined)[] = []
  readonly #findingKeys = new Set<string>()
  /** By exchange id. The listeners of all records have the key `undefined`. */
  readonly #listeners = new Map<string | undefined, Set<() => void>>()
  /** The event of the last record, if it has one. */
  #latestEvent: AgentEvent | undefined

  header: TraceHeader
  readonly records: TraceRecord[] = []
  readonly exchanges: Exchange[] = []
  readonly tasks = this.#taskIndex.histories
  readonly findings: TraceFinding[] = []
  /** The flow runner's records. Read them with `getRunSnapshot`. */
  readonly runRecords: { seq: number; record: RunRecord }[] = []
  /** The exchanges that each flow step sent. */
  readonly stepExchanges = new Map<string, Exchange[]>()

  constructor(header: TraceHeader, records: Iterable<TraceRecord> = []) {
    this.header = header
    this.#causeIndex = new CauseIndex(header.kind)
    for (const record of records) this.add(record)
  }

  /** The names that the trace itself gives its parties. It is the same array until one changes. */
  get partyNames(): readonly NamedAgent[] {
    return this.#causeIndex.listNames()
  }

  add(record: TraceRecord): void {
    const seq = this.records.push(record) - 1
    this.#summaries.push(undefined)
    this.#latestEvent = undefined
    this.#chunkSizes.push(undefined)
    if (record.type === 'request') this.#reduceRequest(record, seq)
    else if (record.type === 'finding') this.#reduceFinding(record, seq)
    else if (record.type !== 'chunk' && isRunRecord(record)) this.runRecords.push({ seq, record })
    else {
      const openExchange = this.#openExchanges.get(record.id)
      if (openExchange && record.type === 'chunk') this.#reduceChunk(openExchange, record, seq)
      else if (openExchange && record.type === 'response') this.#reduceResponse(openExchange, record, seq)
      else if (openExchange && record.type === 'end') this.#reduceEnd(openExchange, record, seq)
    }
    this.#notifyListeners(undefined)
    if ('id' in record) this.#notifyListeners(record.id)
  }

  getExchange(id: string): Exchange | undefined {
    return this.#exchanges.get(id)
  }

  getExchangeAt(seq: number): Exchange | undefined {
    const record = this.records[seq]
    if (record?.type === 'finding') return this.#exchanges.get(record.exchange ?? '')
    return record && 'id' in record ? this.#exchanges.get(record.id) : undefined
  }

  getSummaryAt(seq: number): ChunkSummary | undefined {
    return this.#summaries[seq]
  }

  /** The size in bytes of a chunk that belongs to an exchange. */
  getChunkSizeAt(seq: number): number | undefined {
    return this.#chunkSizes[seq]
  }

  /** A chunk without its SSE framing, or a request's body. */
  getPayloadAt(seq: number): Payload | undefined {
    const record = this.records[seq]
    if (record?.type === 'request') return record.body ? { data: record.body } : undefined
    if (record?.type !== 'chunk') return undefined
    return parsePayload(record.text, isEventStream(this.getExchangeAt(seq)?.response?.headers ?? []))
  }

  /** The agent's event in a chunk or in a push notification's request. Only the latest is kept, to save memory. */
  getEventAt(seq: number): AgentEvent | undefined {
    if (this.#latestEvent && seq === this.records.length - 1) return this.#latestEvent
    const exchange = this.getExchangeAt(seq)
    return exchange && this.#decodePayload(exchange, seq, this.getPayloadAt(seq), () => {})
  }

  getResponseBody(exchange: Exchange): string {
    return exchange.chunks.map((seq) => (this.records[seq] as ChunkRecord).text).join('')
  }

  /** Calls `listener` after each record or, with `exchangeId`, only after the records of that exchange. */
  subscribe(listener: () => void, exchangeId?: string): () => void {
    const listeners = this.#listeners.get(exchangeId) ?? new Set()
    this.#listeners.set(exchangeId, listeners.add(listener))
    return () => {
      if (listeners.delete(listener) && listeners.size === 0 && exchangeId) this.#listeners.delete(exchangeId)
    }
  }

  waitUntil(predicate: () => unknown, exchangeId?: string): Promise<void> {
    return new Promise((resolve) => {
      if (predicate()) return resolve()
      const unsubscribe = this.subscribe(() => {
        if (!predicate()) return
        unsubscribe()
        resolve()
      }, exchangeId)
    })
  }

  #notifyListeners(exchangeId: string | undefined): void {
    const listeners = this.#listeners.get(exchangeId)
    if (listeners) for (const listener of listeners) listener()
  }

  #addFinding(finding: Finding, exchange?: string): void {
    const key = `${exchange ?? finding.text.en} ${finding.rule} ${finding.path}`
    if (this.#findingKeys.has(key)) return
    this.#findingKeys.add(key)
    this.findings.push({ ...finding, seq: this.records.length - 1, exchange })
  }

  #reduceFinding({ finding, exchange, final }: FindingRecord, seq: number): void {
    this.#addFinding(finding, exchange)
    if (finding.rule === 'trace-damaged')
      this.#taskIndex.addDamagedLine(
        this.#openExchanges.values().map((open) => open.exchange),
        seq,
      )
    const task = this.#exchanges.get(exchange ?? '')?.task
    if (task && final)
      this.#taskIndex.abandonTask(task, seq, finding.text, finding.rule === 'cancel-unreached' ? 'canceled' : 'failed')
  }

  #reduceRequest(request: RequestRecord, seq: number): void {
    const { id, step } = request
    const report: FindingReporter = limitFindingsPerRule((finding) => this.#addFinding(finding, id))
    const call = request.protocol === 'a2a' ? decodeCall(request, report) : undefined
    const cause = this.#causeIndex.resolveCause(request, call, this.#exchanges.get(request.parent ?? ''))
    const label = call?.method ?? formatRequestLabel(request)
    const exchange: Exchange = { id, seq, request, chunks: [], children: [], label, bytes: 0, call, ...cause }
    cause.parent?.children.push(exchange)
    this.#causeIndex.addExchange(exchange)
    this.exchanges.push(exchange)
    this.#exchanges.set(id, exchange)
    if (step) addToGroup(this.stepExchanges, step, exchange)

    const openExchange: OpenExchange = { exchange, report, eventStream: false }
    this.#openExchanges.set(id, openExchange)
    if (!call) return
    this.#taskIndex.addRequest(exchange)
    openExchange.validator = createExchangeValidator(exchange, report)
    if (call.operation === 'notify') this.#reducePayload(openExchange, seq, this.getPayloadAt(seq))
  }

  #reduceResponse(openExchange: OpenExchange, response: ResponseRecord, seq: number): void {
    Object.assign(openExchange.exchange, { response, responseSeq: seq })
    openExchange.eventStream = isEventStream(response.headers)
    openExchange.eventCache = new EventCache()
    openExchange.validator?.validateResponse()
  }

  #reduceChunk(openExchange: OpenExchange, chunk: ChunkRecord, seq: number): void {
    const { text } = chunk
    const { exchange, eventStream } = openExchange
    exchange.chunks.push(seq)
    const size = getBodyByteLength(chunk)
    exchange.bytes += size
    this.#chunkSizes[seq] = size
    if (exchange.call) return this.#reducePayload(openExchange, seq, parsePayload(text, eventStream))
    this.#summaries[seq] = getInternedSummary(text.startsWith(':') ? 'comment' : 'body')
    if (exchange.request.protocol === 'model' && text.includes('"prompt_tokens"'))
      exchange.tokens = parseTokenUsage(parsePayload(text, eventStream)?.data) ?? exchange.tokens
    if (exchange.request.protocol === 'mcp' && text.includes('serverInfo"'))
      this.#causeIndex.addServiceName(exchange, readMcpServerName(parsePayload(text, eventStream)?.data))
  }

  #decodePayload(
    { call, response, seq: requestSeq }: Exchange,
    seq: number,
    payload: Payload | undefined,
    report: FindingReporter,
  ): AgentEvent | undefined {
    const status = response?.status ?? 200
    const isFromAgent = (seq === requestSeq) === (call?.operation === 'notify')
    if (!call || !payload || !isFromAgent || (status >= 300 && status < 400)) return undefined
    return getCodec(call).decodeEvent(payload, { call, status: seq === requestSeq ? 200 : status }, report)
  }

  #reducePayload(
    { exchange, report, validator, eventCache }: OpenExchange,
    seq: number,
    payload: Payload | undefined,
  ): void {
    const decodePayload = (): AgentEvent | undefined => this.#decodePayload(exchange, seq, payload, report)
    const event = payload && eventCache ? eventCache.getEvent(payload, decodePayload) : decodePayload()
    this.#summaries[seq] = event
      ? getInternedSummary(event.kind, getEventState(event))
      : getInternedSummary(payload ? 'body' : 'comment')
    if (payload && (exchange.response?.status ?? 0) < 300 && isLostEvent(payload, event))
      this.#taskIndex.addLostEvent(exchange, seq)
    if (!event) return
    this.#latestEvent = event
    validator?.validateEvent(event)
    if (event.kind === 'error') {
      exchange.error = event.error
      this.#taskIndex.addError(exchange, seq)
    } else if (event.kind === 'task-list') this.#taskIndex.assignTaskIds(exchange, event.tasks)
    else if (event.kind === 'card') this.#causeIndex.addCard(exchange, event.json)
    else if (event.kind !== 'result') this.#taskIndex.addTaskEvent(exchange, seq, event)
  }

  #reduceEnd({ exchange, validator }: OpenExchange, end: EndRecord, seq: number): void {
    Object.assign(exchange, { end, endSeq: seq })
    this.#openExchanges.delete(exchange.id)
    if (validator) this.#endA2aExchange(exchange, validator, seq)
    this.#causeIndex.endExchange(exchange)
  }

  #endA2aExchange(exchange: Exchange, validator: ExchangeValidator, seq: number): void {
    const status = exchange.response?.status ?? 0
    if (status >= 400 && !exchange.error) {
      exchange.error = { status, message: '' }
      validator.validateEvent({ kind: 'error', error: exchange.error })
    }
    validator.validateEnd()
    this.#taskIndex.endExchange(exchange, seq, describeExchangeFailure(exchange))
  }
}

// A recording is a trace that has only the A2A exchanges of one agent, and that agent's card.
import type { JsonObject } from '../../../core/common/json'
import { decodeCall } from '../../../core/protocol/codecs/decode-call'
import type { Exchange } from '../../../core/trace/exchange'
import { isDamagedLineRecord } from '../../../core/trace/files/record-line'
import { createTraceHeader, parties, type TraceRecord } from '../../../core/trace/format/record'
import { isMessageExchange, isReplayable } from '../../../core/trace/mock-exchanges'
import { countThroughSeq } from '../../../core/trace/seq'
import { Trace } from '../../../core/trace/trace'

export interface Recording {
  /** Undefined if no card was recorded or provided. */
  card?: JsonObject
  records: TraceRecord[]
}

/** What a mock replays. `trace` may also have the exchanges of other parties. */
export interface RecordedAgent extends Pick<Recording, 'card'> {
  trace: Trace
  exchanges: Exchange[]
}

/** Replaces the agent's id, so that the records of several traces belong to one party. */
export const RECORDED_AGENT = 'agent'

export function reduceRecording({ card, records }: Recording): RecordedAgent {
  const trace = new Trace(createTraceHeader('import', RECORDED_AGENT), records)
  return { card, trace, exchanges: trace.exchanges }
}

export function countMessages({ records }: Recording): number {
  return records.filter(
    (record) => record.type === 'request' && isMessageExchange({ call: decodeCall(record, () => {}) }),
  ).length
}

/** Returns the card in the last successful exchange of `operation`. */
export function findLastCard(
  trace: Trace,
  exchanges: Exchange[],
  operation: 'card' | 'extended-card',
): JsonObject | undefined {
  const cardSeq = exchanges
    .filter(({ call }) => call?.operation === operation)
    .flatMap(({ chunks }) => chunks)
    .findLast((seq) => trace.getSummaryAt(seq)?.kind === 'card')
  const event = cardSeq === undefined ? undefined : trace.getEventAt(cardSeq)
  return event?.kind === 'card' ? event.json : undefined
}

/** A damaged line may have been an event of any exchange that was open, and a replay would hide that loss. */
function createDamageTest({ records }: Trace): (exchange: Exchange) => boolean {
  const damagedSeqs = records.flatMap((record, seq) => (isDamagedLineRecord(record) ? [seq] : []))
  const countThrough = (lastSeq: number): number => countThroughSeq(damagedSeqs, lastSeq, (seq) => seq)
  return ({ seq, endSeq = Infinity }) => countThrough(endSeq) > countThrough(seq)
}

/** Selects the exchanges of the party `agentId`, including the push notifications that it sent. */
export function selectRecordedAgent(trace: Trace, agentId: string): RecordedAgent {
  const isDamaged = createDamageTest(trace)
  const exchanges = trace.exchanges.filter(
    (exchange) => (exchange.task?.to ?? exchange.callee) === agentId && isReplayable(exchange) && !isDamaged(exchange),
  )
  return { card: findLastCard(trace, exchanges, 'card'), trace, exchanges }
}

/** Copies the records of the exchanges that `selectRecordedAgent` selects. */
export function extractRecording(trace: Trace, agentId: string): Recording {
  const { card, exchanges } = selectRecordedAgent(trace, agentId)
  const exchangeIds = new Set(exchanges.map(({ id }) => id))
  const records = trace.records.flatMap((record): TraceRecord[] => {
    if (!('id' in record) || !exchangeIds.has(record.id)) return []
    if (record.type !== 'request') return [record]
    const { parent: _parent, step: _step, callerAddress: _address, callerPorts: _ports, ...request } = record
    const isNotification = trace.getExchange(record.id)?.call?.operation === 'notify'
    const [from, to] = isNotification ? [RECORDED_AGENT, parties.client] : [parties.client, RECORDED_AGENT]
    return [{ ...request, from, to }]
  })
  return { card, records }
}

/** An exchange that both have is kept once, at its position in `added`. */
export function mergeRecordings(existing: Recording, added: Recording): Recording {
  const getExchangeId = (record: TraceRecord): string | undefined => ('id' in record ? record.id : undefined)
  const addedIds = new Set(added.records.map(getExchangeId))
  const keptRecords = existing.records.filter((record) => !addedIds.has(getExchangeId(record)))
  return { card: added.card ?? existing.card, records: [...keptRecords, ...added.records] }
}

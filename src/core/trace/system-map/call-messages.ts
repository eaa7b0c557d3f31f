// What a party received and sent while it handled one call, and which fields it did not pass on.
import type { Exchange } from '../exchange'
import { hasExchangeEnded } from '../exchange-status'
import type { Trace } from '../trace'
import { readCallInput, readCallOutput, type CallContent } from './call-content'
import { countEntries } from './edge-summary'
import { compareFields, getSimilarity, indexFields, type FieldDifference, type FieldIndex } from './field-comparison'
import { getSystemGraph, isPrimaryCall } from './system-graph'

/** The limit on the nested calls that are read, counted from the latest. */
export const MAX_NESTED_CALLS = 20

/** The request or the reply of an exchange. */
export interface CallMessage extends CallContent {
  exchange: Exchange
  side: 'request' | 'reply'
  /** The record that the log has for it. */
  seq: number
  fields: FieldIndex
}

export interface MessageComparison {
  /** The most similar message that the sender had received. */
  source: CallMessage
  differences: FieldDifference[]
}

export interface SentMessage extends CallMessage {
  comparison?: MessageComparison
}

function readRequest(exchange: Exchange): CallMessage {
  const content = readCallInput(exchange)
  return { ...content, exchange, side: 'request', seq: exchange.seq, fields: indexFields(content.parts) }
}

function readReply(trace: Trace, exchange: Exchange, cursorSeq: number): CallMessage {
  const content = readCallOutput(trace, exchange, cursorSeq)
  const candidateSeqs = [exchange.chunks.findLast((seq) => seq <= cursorSeq), exchange.responseSeq]
  const seq = candidateSeqs.find((candidate) => candidate !== undefined && candidate <= cursorSeq) ?? exchange.seq
  // A reply that is still streaming lacks fields that have not been dropped.
  const fields = indexFields(hasExchangeEnded(exchange, cursorSeq) ? content.parts : [])
  return { ...content, exchange, side: 'reply', seq, fields }
}

/** Returns the primary calls that the callee of `exchange` made for it. */
export const listNestedCalls = ({ children, callee }: Exchange, cursorSeq: number): Exchange[] =>
  children
    .slice(0, countEntries(children, cursorSeq))
    .filter((child) => child.caller === callee && isPrimaryCall(child))

/** Whether the callee of `exchange`, while it was open, made a call for which several causes were possible. */
export function hasUnlinkedCalls(
  trace: Trace,
  { callee, seq, endSeq = Infinity }: Exchange,
  cursorSeq: number,
): boolean {
  const outgoingEdges = getSystemGraph(trace)
    .getPartyEdges(callee)
    .filter(({ from }) => from === callee)
  return outgoingEdges.some(({ primary: { calls } }) =>
    calls
      .slice(countEntries(calls, seq), countEntries(calls, Math.min(endSeq, cursorSeq)))
      .some(({ parent }) => !parent),
  )
}

/** Returns the request of `exchange`, and the replies to its nested calls. */
export function listReceivedMessages(trace: Trace, exchange: Exchange, cursorSeq: number): CallMessage[] {
  const nestedCalls = listNestedCalls(exchange, cursorSeq).slice(-MAX_NESTED_CALLS)
  return [readRequest(exchange), ...nestedCalls.map((child) => readReply(trace, child, cursorSeq))]
}

/** Of equally similar `sources` the latest is used. */
function addComparison(message: CallMessage, sources: CallMessage[]): SentMessage {
  const similarities = sources.map((source) => getSimilarity(source.fields, message.fields))
  const source = sources[similarities.lastIndexOf(Math.max(1, ...similarities))]
  return { ...message, comparison: source && { source, differences: compareFields(source.fields, message.fields) } }
}

/** Returns the request of `exchange`, compared with what its caller had received by then. */
export function getSentRequest(trace: Trace, exchange: Exchange): SentMessage {
  const { parent, caller, seq } = exchange
  const request = readRequest(exchange)
  // A model's request has the content inside its prompt, so its field names are only those of the envelope.
  const isComparable = parent?.callee === caller && exchange.request.protocol !== 'model'
  return isComparable ? addComparison(request, listReceivedMessages(trace, parent, seq)) : request
}

/** Returns the reply to `exchange`, compared with what its callee had received. */
export function getSentReply(trace: Trace, exchange: Exchange, cursorSeq: number): SentMessage {
  const reply = readReply(trace, exchange, cursorSeq)
  return exchange.call ? addComparison(reply, listReceivedMessages(trace, exchange, cursorSeq)) : reply
}

/** Returns the requests of the nested calls of `exchange`, and its reply. */
export function listSentMessages(trace: Trace, exchange: Exchange, cursorSeq: number): SentMessage[] {
  const nestedCalls = listNestedCalls(exchange, cursorSeq).slice(-MAX_NESTED_CALLS)
  return [...nestedCalls.map((child) => getSentRequest(trace, child)), getSentReply(trace, exchange, cursorSeq)]
}

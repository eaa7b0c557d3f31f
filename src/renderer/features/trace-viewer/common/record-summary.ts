// The preview text and size that a row displays for a record.
import { getRecordBody } from '../../../../core/trace/format/body'
import { type AgentEvent, type Part } from '../../../../core/protocol/model'
import { readDecision, readToolConfirmation } from '../../../../core/protocol/tool-confirmation'
import { formatToolPart, readToolPart } from '../../../../core/protocol/tool-parts'
import type { Exchange } from '../../../../core/trace/exchange'
import { countThroughSeq } from '../../../../core/trace/seq'
import { getBodyByteLength, isStream } from '../../../../core/trace/exchange-summary'
import type { Trace } from '../../../../core/trace/trace'

export const PREVIEW_LENGTH = 160
const PART_LABEL_LENGTH = 80
const HEADING_OR_EMPHASIS = /^#+(?: |$)|^\*+|\*+$/gm

/** A confirmation is labelled with the call that it is about, and not with ADK's function that wraps it. */
function getPartLabel(part: Part): string {
  const isApproved = readDecision(part)
  if (isApproved !== undefined) return `confirmed: ${isApproved}`
  const toolPart = readToolConfirmation(part)?.call ?? readToolPart(part)
  return toolPart ? formatToolPart(toolPart) : (part.kind === 'file' && part.filename) || part.kind
}

/** A part that is not text has a separator on each side, because a chunk group joins the previews of its events. */
function getPartPreview(part: Part): string {
  if (part.kind === 'text') return part.text
  const label = getPartLabel(part)
  return ` [${label.length > PART_LABEL_LENGTH ? `${label.slice(0, PART_LABEL_LENGTH)}…` : label}] `
}

function getPartsPreview(parts: Part[] = []): string {
  const hasText = parts.some((part) => part.kind === 'text' && part.text)
  const previewedParts = hasText ? parts.filter((part) => part.kind === 'text' || readToolPart(part)) : parts
  return previewedParts.slice(0, PREVIEW_LENGTH).map(getPartPreview).join('')
}

function getEventPreview(event: AgentEvent): string {
  switch (event.kind) {
    case 'task':
      return getPartsPreview(event.task.artifacts[0]?.parts ?? event.task.status.message?.parts)
    case 'message':
      return getPartsPreview(event.message.parts)
    case 'status-update':
      return getPartsPreview(event.status.message?.parts)
    case 'artifact-update':
      return getPartsPreview(event.artifact.parts)
    case 'error':
      return `${event.error.code ?? event.error.grpcStatus ?? ''} ${event.error.message}`
    case 'card':
      return typeof event.json.name === 'string' ? event.json.name : ''
    default:
      return ''
  }
}

function getRecordText(trace: Trace, seq: number): string | undefined {
  const event = trace.getEventAt(seq)
  if (event) return getEventPreview(event)
  if (trace.records[seq]?.type === 'request') return getPartsPreview(trace.getExchangeAt(seq)?.call?.message?.parts)
  return trace.getPayloadAt(seq)?.data
}

export function getRecordPreview(trace: Trace, seq: number): string {
  return getRecordText(trace, seq)?.slice(0, PREVIEW_LENGTH).replaceAll(HEADING_OR_EMPHASIS, '') ?? ''
}

export const countChunks = ({ chunks }: Exchange, cursorSeq: number): number =>
  countThroughSeq(chunks, cursorSeq, (seq) => seq)

/** A response that is not a stream shares its row with its body. */
export function getBodySeq(trace: Trace, seq: number, cursorSeq: number): number | undefined {
  if (trace.records[seq]?.type === 'chunk') return seq
  const exchange = trace.getExchangeAt(seq)
  const first = exchange?.responseSeq === seq && !isStream(exchange) ? exchange.chunks[0] : undefined
  return first !== undefined && first <= cursorSeq ? first : undefined
}

/** For each list of chunks, the size of its first 0, 1, 2… chunks. */
const prefixSumCache = new WeakMap<number[], number[]>()

/** Returns the size of the first `count` chunks. Each chunk is added once. */
export function sumChunkBytes(trace: Trace, chunks: number[], count: number): number {
  const sums = prefixSumCache.get(chunks) ?? [0]
  prefixSumCache.set(chunks, sums)
  for (let index = sums.length - 1; index < count; index++)
    sums.push(sums[index]! + getRecordSize(trace, chunks[index]!))
  return sums[count]!
}

export function getRecordSize(trace: Trace, seq: number): number {
  const chunkSize = trace.getChunkSizeAt(seq)
  if (chunkSize !== undefined) return chunkSize
  const body = getRecordBody(trace.records[seq])
  return body ? getBodyByteLength(body) : 0
}

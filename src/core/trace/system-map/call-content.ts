// The content of a call and of its reply as parts, without the protocol's envelope.
import type { LocalizedText } from '../../common/localized-text'
import { isContainer, tryParseJson } from '../../common/json'
import { readArray, readObject, readString } from '../../common/json-fields'
import { textPart, type Part } from '../../protocol/model'
import type { Exchange } from '../exchange'
import { hasExchangeEnded } from '../exchange-status'
import { describeExchangeFailure } from '../exchange-summary'
import { countThroughSeq } from '../seq'
import { isSendExchange } from '../task-index'
import { getTaskSnapshot } from '../task-snapshot'
import type { Trace } from '../trace'
import { getTurnEndSeq } from './call-status'
import { ModelReplyReader } from './model-reply'

export interface CallContent {
  parts: Part[]
  /** Why the call failed. */
  problem?: LocalizedText
}

const dataPart = (data: unknown): Part => ({ kind: 'data', data })

function parseBodyPart(text: string): Part {
  const json = tryParseJson(text)
  return isContainer(json) ? dataPart(json) : textPart(text)
}

export function readCallInput({ call, request }: Exchange): CallContent {
  if (call?.message) return { parts: call.message.parts }
  if (!request.body) return { parts: [] }
  const body = readObject(tryParseJson(request.body))
  const content = request.protocol === 'model' ? body?.messages : body?.jsonrpc && body.params
  return { parts: [content ? dataPart(content) : parseBodyPart(request.body)] }
}

/** Returns undefined if no payload is a JSON-RPC response. */
function readToolReply(payloads: unknown[]): Part[] | undefined {
  const reply = payloads.map(readObject).findLast((payload) => payload?.result ?? payload?.error)
  if (!reply) return undefined
  const result = readObject(reply.result)
  if (result?.structuredContent) return [dataPart(result.structuredContent)]
  if (!result?.content) return [dataPart(reply.result ?? reply.error)]
  return readArray(result.content).map((item) => {
    const text = readString(readObject(item)?.text)
    return text ? parseBodyPart(text) : dataPart(item)
  })
}

/** A selected stream is read in every frame, so each read continues from the previous one. */
const modelReplyReaders = new WeakMap<Exchange, ModelReplyReader>()

function readModelReply(trace: Trace, exchange: Exchange, chunkCount: number): Part[] | undefined {
  const cachedReader = modelReplyReaders.get(exchange)
  const reader = cachedReader && cachedReader.payloadCount <= chunkCount ? cachedReader : new ModelReplyReader()
  modelReplyReaders.set(exchange, reader)
  for (const seq of exchange.chunks.slice(reader.payloadCount, chunkCount))
    reader.addPayload(tryParseJson(trace.getPayloadAt(seq)?.data))
  return reader.getParts()
}

function readResponseParts(trace: Trace, exchange: Exchange, cursorSeq: number): Part[] {
  const { chunks, request } = exchange
  const chunkCount = countThroughSeq(chunks, cursorSeq, (seq) => seq)
  const modelParts = request.protocol === 'model' && readModelReply(trace, exchange, chunkCount)
  if (modelParts) return modelParts
  const texts = chunks.slice(0, chunkCount).flatMap((seq) => trace.getPayloadAt(seq)?.data ?? [])
  if (request.protocol === 'mcp') return readToolReply(texts.map(tryParseJson)) ?? texts.map(parseBodyPart)
  return texts.map(parseBodyPart)
}

export function readCallOutput(trace: Trace, exchange: Exchange, cursorSeq: number): CallContent {
  const { task, end, error } = exchange
  const hasFailed = hasExchangeEnded(exchange, cursorSeq) && !!(end?.failure ?? error)
  const problem = hasFailed ? describeExchangeFailure(exchange) : undefined
  if (!task || !isSendExchange(exchange)) return { parts: readResponseParts(trace, exchange, cursorSeq), problem }
  const turnEndSeq = getTurnEndSeq(exchange, cursorSeq)
  // Until the agent responds to a follow-up message, the task still has the result of the previous turn.
  if ((exchange.chunks[0] ?? Infinity) > turnEndSeq) return { parts: [], problem }
  const snapshot = getTaskSnapshot(task, turnEndSeq)
  return { parts: snapshot.parts, problem: problem ?? (snapshot.text ? undefined : snapshot.problem) }
}

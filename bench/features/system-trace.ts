// Generates the trace of a system of agents that delegate to each other and call a model.
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { serializeTraceLines } from '../../src/core/trace/files/native'
import { createTraceHeader, type TraceRecord } from '../../src/core/trace/format/record'
import { createExchangeRecorder, type ExchangeRecorder } from '../../src/core/trace/recording/exchange-recorder'
import { createSendParams, formatSseEvent, generateStreamFrames } from '../protocol'
import { generateTokens } from '../tokens'

export interface SystemTraceOptions {
  title: string
  /** Each order is three calls: to `desk`, from there to a worker, and from the worker to a model. */
  orderCount: number
  /** Traces with the same seed have the same content, and different ids. */
  seed: number
  /** Every tenth order gets another answer and total, and every hundredth order is missing. */
  isChanged?: boolean
}

const ORDERS_PER_WORKER = 20
const MAX_WORKER_COUNT = 50
const TOKENS_PER_ANSWER = 8

function recordOrder(records: TraceRecord[], order: number, worker: string, answerSeed: number): void {
  function recordRequest(from: string, to: string, body: object, parent?: ExchangeRecorder): ExchangeRecorder {
    return createExchangeRecorder((record) => records.push(record), {
      protocol: to === 'model' ? 'model' : 'a2a',
      parent: parent?.id,
      from,
      to,
      method: 'POST',
      url: `http://127.0.0.1:3000/${to}`,
      headers: [['A2A-Version', '1.0']],
      body: JSON.stringify(body),
    })
  }
  function recordResponse(recorder: ExchangeRecorder, mediaType: string, chunks: Iterable<string>): void {
    recorder.response(200, [['content-type', mediaType]])
    for (const chunk of chunks) recorder.data(chunk)
    recorder.end()
  }

  const text = `订单 A${order}: where is it?`
  const createRpcBody = (method: string): object => ({ jsonrpc: '2.0', id: 1, method, params: createSendParams(text) })
  const deskCall = recordRequest('client', 'desk', createRpcBody('SendMessage'))
  const workerCall = recordRequest('desk', worker, createRpcBody('SendStreamingMessage'), deskCall)
  const modelCall = recordRequest(worker, 'model', { messages: [{ role: 'user', content: text }] }, workerCall)

  const tokens = generateTokens(`${TOKENS_PER_ANSWER} ${answerSeed}`)
  const modelFrames = tokens.map((content) => formatSseEvent({ choices: [{ index: 0, delta: { content } }] }))
  recordResponse(modelCall, 'text/event-stream', modelFrames)
  recordResponse(workerCall, 'text/event-stream', generateStreamFrames(1, tokens))
  const parts = [{ text: tokens.join('') }, { data: { order, total: answerSeed % 1000, currency: 'EUR' } }]
  const status = { state: 'TASK_STATE_COMPLETED' }
  const task = { id: randomUUID(), contextId: randomUUID(), status, artifacts: [{ artifactId: 'reply', parts }] }
  recordResponse(deskCall, 'application/json', [JSON.stringify({ jsonrpc: '2.0', id: 1, result: { task } })])
}

/** Writes the trace into the history of `dataDir`, and returns its path. */
export function writeSystemTrace(dataDir: string, { title, orderCount, seed, isChanged }: SystemTraceOptions): string {
  const workerCount = Math.min(MAX_WORKER_COUNT, Math.ceil(orderCount / ORDERS_PER_WORKER))
  const records: TraceRecord[] = []
  for (let order = 0; order < orderCount; order++) {
    if (isChanged && order % 100 === 55) continue
    const answerSeed = seed + 2 * order + (isChanged && order % 10 === 0 ? 1 : 0)
    recordOrder(records, order, `worker${order % workerCount}`, answerSeed)
  }
  const header = createTraceHeader('import', title)
  const path = join(dataDir, 'traces', `${header.id}.baton`)
  mkdirSync(join(dataDir, 'traces'), { recursive: true })
  writeFileSync(path, serializeTraceLines(header, records).join(''))
  return path
}

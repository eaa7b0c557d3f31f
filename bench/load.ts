// Generates load. It uses undici's dispatcher, because a node:http client needs more CPU time than the fastest servers.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { Pool, type Dispatcher } from 'undici'
import { createGreeting, createSendParams } from './protocol'

const CONNECTION_COUNT = 16
const HEADERS = { 'Content-Type': 'application/json', 'A2A-Version': '1.0' }

function postBody(dispatcher: Dispatcher, path: string, body: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    dispatcher.dispatch(
      { method: 'POST', path, headers: HEADERS, body },
      {
        onRequestStart() {},
        onResponseStart() {},
        onResponseData: (_, chunk) => void chunks.push(chunk),
        onResponseEnd: () => resolve(Buffer.concat(chunks).toString()),
        onResponseError: (_, error) => reject(error),
      },
    )
  })
}

/** Makes `count` blocking sends, 16 concurrently, and returns the responses per second. Each must be a greeting. */
export async function measureSendRate(
  url: string,
  count: number,
  getText: (index: number) => string = () => randomUUID(),
): Promise<number> {
  const { origin, pathname } = new URL(url)
  const pool = new Pool(origin, { connections: CONNECTION_COUNT })
  let remainingCount = count
  async function runWorker(): Promise<void> {
    while (remainingCount > 0) {
      remainingCount -= 1
      const text = getText(remainingCount)
      const request = { jsonrpc: '2.0', id: remainingCount, method: 'SendMessage', params: createSendParams(text) }
      const body = await postBody(pool, pathname, JSON.stringify(request))
      assert(body.includes('TASK_STATE_COMPLETED') && body.includes(createGreeting(text)), body)
    }
  }
  const startMs = performance.now()
  await Promise.all(Array.from({ length: CONNECTION_COUNT }, runWorker))
  const durationMs = performance.now() - startMs
  await pool.close()
  return (1000 * count) / durationMs
}

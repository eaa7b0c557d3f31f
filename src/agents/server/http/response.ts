// Writes a response: one JSON value, or a stream of server-sent events.
import type { ServerResponse } from 'node:http'
import { limits } from '../../../core/common/limits'

const HEARTBEAT_INTERVAL_MS = 15_000
const STALLED_READER_TIMEOUT_MS = 4 * HEARTBEAT_INTERVAL_MS

const SSE_HEADERS = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-cache',
  Connection: 'keep-alive',
  // Disables response buffering in nginx.
  'X-Accel-Buffering': 'no',
}

export const formatSseEvent = (json: unknown): string => `data: ${JSON.stringify(json)}\n\n`

export function sendJson(
  response: ServerResponse,
  status: number,
  json: unknown,
  contentType = 'application/json',
): void {
  const body = JSON.stringify(json)
  response.statusCode = status
  response.setHeader('Content-Type', contentType).end(body)
}

/**
 * Sends each batch in one write. There is no back-pressure on the task: a client that falls too far behind, or stops
 * reading, is disconnected and can subscribe again.
 */
export async function sendEvents<T>(
  response: ServerResponse,
  batches: AsyncIterable<T[]>,
  formatEvent: (event: T) => string,
): Promise<void> {
  for (const [name, value] of Object.entries(SSE_HEADERS)) response.setHeader(name, value)
  response.setTimeout(STALLED_READER_TIMEOUT_MS, () => response.destroy())
  const heartbeatTimer = setInterval(() => {
    if (response.writableLength === 0) response.write(': heartbeat\n\n')
  }, HEARTBEAT_INTERVAL_MS)
  try {
    for await (const events of batches) {
      const text = events.map((event) => formatEvent(event)).join('')
      if (response.writableLength > limits.messageBytes) response.destroy()
      // Given a string, the socket, the chunk's length and the recording would each encode it.
      else if (text) response.write(Buffer.from(text))
    }
    response.end()
  } catch {
    // Node keeps the socket corked until the next tick. The callback runs once the earlier writes are flushed.
    response.write('', () => response.destroy())
  } finally {
    clearInterval(heartbeatTimer)
  }
}

import type { WebSocket } from 'ws'
import { formatFrameHeader } from '../../core/host-api/socket'
import type { TraceLog } from '../traces/trace-log'

/** The window reduces a frame in one task, so this bounds the time for which it ignores input. */
const MAX_FRAME_BYTES = 2 ** 16
const POLL_INTERVAL_MS = 250

/**
 * Sends `log` from byte `offset` on, and returns a function that stops sending. At most one frame is in flight and the
 * next is read from the log, so a stalled window neither consumes memory nor blocks the writer.
 */
export function followTraceLog(log: TraceLog, offset: number, socket: WebSocket): () => void {
  let sending = false
  let stopped = false

  function sendNextFrame(): void {
    if (sending || stopped || offset >= log.size) return
    const bytes = log.read(offset, MAX_FRAME_BYTES)
    if (!bytes.length) return
    const frame = Buffer.concat([Buffer.from(formatFrameHeader(log.header.id, offset)), bytes])
    sending = true
    offset += bytes.length
    socket.send(frame, (error) => {
      sending = false
      if (!error) setImmediate(sendNextFrame)
    })
  }

  function pollOtherWriter(): void {
    log.refreshSize()
    sendNextFrame()
  }

  const unsubscribe = log.subscribe(sendNextFrame)
  const pollTimer = log.hasOtherWriter ? setInterval(pollOtherWriter, POLL_INTERVAL_MS) : undefined
  sendNextFrame()
  return () => {
    stopped = true
    unsubscribe()
    clearInterval(pollTimer)
  }
}

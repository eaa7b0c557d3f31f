// Reads a gRPC call from its HTTP/2 stream.
import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2'
import { Problem } from '../../../../core/common/problem'
import { createFrameReader } from '../../../shared/system/grpc-frames'
import type { ReceivedRequest } from '../../dependencies/server-dependencies'

/** Replaces the pseudo-headers with their HTTP/1.1 equivalents, which the checks and the trace read. */
export function toReceivedRequest(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  rawHeaders: string[],
): ReceivedRequest {
  return {
    method: headers[':method'],
    url: headers[':path'],
    headers: { ...headers, host: headers[':authority'] ?? headers.host },
    // `rawHeaders` alternates names and values.
    rawHeaders: rawHeaders.filter((_, index) => !rawHeaders[index - (index % 2)]?.startsWith(':')),
    socket: stream.session!.socket,
  }
}

const createMessageCountProblem = (): Problem =>
  new Problem({ en: 'The call must have exactly one whole message.', zh: '调用必须恰好包含一条完整的消息。' })

/** Rejects with a `Problem` as soon as the request is known to be invalid. */
export function readRequestMessage(stream: ServerHttp2Stream): Promise<Buffer> {
  let message: Buffer | undefined
  const reader = createFrameReader((nextMessage) => {
    if (message) throw createMessageCountProblem()
    message = nextMessage
  })
  // An async iterator over `stream` costs more than decoding the message.
  return new Promise((resolve, reject) => {
    function readBytes(bytes: Buffer): void {
      try {
        reader.feed(bytes)
      } catch (error) {
        stream.off('data', readBytes)
        reject(error)
      }
    }
    function finishReading(): void {
      if (message && !reader.hasPartialFrame()) resolve(message)
      else reject(createMessageCountProblem())
    }
    stream.on('data', readBytes).on('end', finishReading).on('close', finishReading)
  })
}

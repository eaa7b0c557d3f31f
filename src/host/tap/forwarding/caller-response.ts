// Writes a forwarded response to its caller. All that arrives in one iteration of the event loop shares one system call.
import type { ServerResponse } from 'node:http'
import type { HeaderList } from '../../../core/protocol/http'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { removeConnectionHeaders } from '../../relay/http/headers'
import type { ResponseHandler } from '../../relay/http/http-client'
import { waitForWritePhase } from './write-phase'

/** Answers the caller when the request fails before its response has started. */
export type FailureSender = (response: ServerResponse, failure: ExchangeFailure) => void

function writeResponseHead(response: ServerResponse, status: number, headers: HeaderList): void {
  const rawHeaders: string[] = []
  // The Trailer header only announces trailers, and Node throws for it on a response that is not chunked.
  for (const [name, value] of removeConnectionHeaders(headers))
    if (!/^trailer$/i.test(name)) rawHeaders.push(name, value)
  response.sendDate = false
  // The target's headers replace the CORS headers that the loopback guard has set.
  response.writeHead(status, rawHeaders).flushHeaders()
}

/** `onFull` is called when the caller reads more slowly than the data arrives. `response` then emits `drain`. */
export function createCallerHandler(
  response: ServerResponse,
  sendFailure: FailureSender,
  onFull: () => void,
): ResponseHandler {
  let isCorked = false
  let isComplete = false

  function corkUntilWritePhase(): void {
    if (isCorked) return
    isCorked = true
    const { socket } = response
    socket?.cork()
    void waitForWritePhase().then(() => {
      isCorked = false
      if (isComplete) response.end()
      socket?.uncork()
    })
  }

  return {
    response(status, headers) {
      corkUntilWritePhase()
      writeResponseHead(response, status, headers)
    },
    data(bytes) {
      corkUntilWritePhase()
      if (!response.write(bytes)) onFull()
    },
    end(failure, trailers) {
      if (trailers?.length) response.addTrailers(trailers)
      isComplete = !failure
      if (!failure) corkUntilWritePhase()
      // Node 26 discards data that was written in the same tick as `destroySoon`.
      else if (response.headersSent) setImmediate(() => response.socket?.destroySoon())
      else sendFailure(response, failure)
    },
  }
}

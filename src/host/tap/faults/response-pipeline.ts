// Presents a response as an async iterable of its head and its events, so that a fault can be written as a generator.
import { EventEmitter, once } from 'node:events'
import { Readable } from 'node:stream'
import { isEventStream, type HeaderList } from '../../../core/protocol/http'
import { getCharset, type RecordedBody } from '../../../core/trace/format/body'
import { createBodySplitter, type BodySplitter } from '../../../core/trace/format/body-splitter'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { withDecompression } from '../../relay/http/decompress'
import { createFailure } from '../../relay/http/failure'
import type { HttpRequest, RequestHandle, ResponseHandler } from '../../relay/http/http-client'
import type { HttpSender } from '../forwarding/forward'

export type ResponseItem =
  | { kind: 'head'; status: number; headers: HeaderList }
  /** One event, or a whole body that is not a stream. */
  | { kind: 'chunk'; chunk: RecordedBody }
  | { kind: 'end'; failure?: ExchangeFailure }

export type ResponseItems = Iterable<ResponseItem> | AsyncIterable<ResponseItem>

/** The response ends at the first `end` item. `signal` is aborted if the caller disconnects before that. */
export type ResponseTransform = (items: AsyncIterable<ResponseItem>, signal: AbortSignal) => AsyncIterable<ResponseItem>

/** The body is decompressed and may be edited. */
const STALE_HEADER = /^content-(?:length|encoding)$/i

/** Unlike `getBodyBytes`, this allocates a small body from Node's pool. */
const toBuffer = ({ text, base64 }: RecordedBody): Buffer =>
  base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64')

function requestItems(send: HttpSender, request: HttpRequest): { items: Readable; handle: RequestHandle } {
  const items = new Readable({ objectMode: true, read: () => handle.resume() })
  function pushItem(item: ResponseItem): void {
    if (!items.push(item)) handle.pause()
  }
  let splitter: BodySplitter | undefined
  const handler: ResponseHandler = {
    response(status, headers) {
      splitter = createBodySplitter(isEventStream(headers), getCharset(headers), (chunk) =>
        pushItem({ kind: 'chunk', chunk }),
      )
      pushItem({ kind: 'head', status, headers: headers.filter(([name]) => !STALE_HEADER.test(name)) })
    },
    data: (bytes) => splitter?.feed(bytes),
    end(failure) {
      splitter?.flush()
      items.push({ kind: 'end', failure })
      items.push(null)
    },
  }
  const handle = send(
    request,
    withDecompression(handler, (failure) => handle.abort(failure)),
  )
  return { items, handle }
}

/** Delivers a response's items to `handler`. `signal` is aborted, and `onAbort` is called, if the caller disconnects. */
export function sendResponseItems(
  getItems: (signal: AbortSignal) => ResponseItems,
  handler: ResponseHandler,
  onAbort?: (failure: ExchangeFailure) => void,
): RequestHandle {
  const controller = new AbortController()
  const flowEvents = new EventEmitter()
  let isPaused = false
  let hasEnded = false

  function abort(failure: ExchangeFailure): void {
    if (hasEnded) return
    hasEnded = true
    controller.abort()
    onAbort?.(failure)
    handler.end(failure)
  }

  async function deliverItems(): Promise<void> {
    for await (const item of getItems(controller.signal)) {
      // After a fault has cut the response, the rest is read and discarded, so that the agent's task goes on.
      if (hasEnded) continue
      if (item.kind === 'head') handler.response(item.status, item.headers)
      else if (item.kind === 'chunk') handler.data(toBuffer(item.chunk))
      else {
        hasEnded = true
        handler.end(item.failure)
      }
      if (isPaused && !hasEnded) await once(flowEvents, 'resume', { signal: controller.signal })
    }
  }
  deliverItems().catch((error) => abort(createFailure('other', error)))

  return {
    abort,
    pause() {
      isPaused = true
    },
    resume() {
      isPaused = false
      flowEvents.emit('resume')
    },
  }
}

export function createTransformingSender(send: HttpSender, transform: ResponseTransform): HttpSender {
  return (request, handler) => {
    const { items, handle } = requestItems(send, request)
    return sendResponseItems((signal) => transform(items, signal), handler, handle.abort)
  }
}

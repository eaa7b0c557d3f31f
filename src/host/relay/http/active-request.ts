// One request, from its preparation to the end of its response: its pause state, idle timeout and single result.
import type { Readable } from 'node:stream'
import type { HeaderList } from '../../../core/protocol/http'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import type { RequestStream } from './connection'
import { callerAbortedFailure, createFailure } from './failure'

export interface ResponseHandler {
  response(status: number, headers: HeaderList): void
  /** Throwing ends the exchange as too large. */
  data(bytes: Buffer): void
  /** Called once. Only a request with `isGrpc` or `keepTrailers` has `trailers`. */
  end(failure?: ExchangeFailure, trailers?: HeaderList): void
}

export interface RequestHandle {
  abort(failure: ExchangeFailure): void
  pause(): void
  resume(): void
}

export class ActiveRequest {
  isFinished = false
  readonly #handler: ResponseHandler
  readonly #onFinish: () => void
  #isPaused = false
  #stream?: RequestStream
  #requestBody?: Readable
  #responseBody?: Readable
  #idleTimer?: NodeJS.Timeout

  constructor(handler: ResponseHandler, onFinish: () => void) {
    this.#onFinish = onFinish
    this.#handler = handler
  }

  readonly handle: RequestHandle = {
    abort: (failure) => this.finish(failure),
    pause: () => {
      this.#isPaused = true
    },
    resume: () => {
      if (!this.#isPaused) return
      this.#isPaused = false
      this.refreshIdleTimer()
      // The caller may be inside `handler.data`, which must not be entered again.
      queueMicrotask(() => this.#readUnlessPaused())
    },
  }

  /** Ends the request if `step` rejects. */
  run(step: Promise<void>): void {
    step.catch((error) => this.finish(createFailure('other', error)))
  }

  /** What is left of `body` is discarded when the request ends, even if it never gets a connection. */
  setBodyStream(body: Readable): void {
    if (this.isFinished) body.resume()
    else this.#requestBody = body
  }

  sendBody(stream: RequestStream, body?: Buffer | Readable): void {
    if (this.isFinished) return stream.abort()
    this.#stream = stream
    if (!body || Buffer.isBuffer(body)) return void stream.body.end(body)
    body.on('error', () => this.finish(callerAbortedFailure))
    body.on('data', () => this.refreshIdleTimer()).pipe(stream.body)
  }

  startIdleTimer(timeoutMs: number, onTimeout: () => void): void {
    if (this.isFinished) return
    clearTimeout(this.#idleTimer)
    this.#idleTimer = setTimeout(() => {
      if (!this.#isPaused) onTimeout()
    }, timeoutMs)
  }

  refreshIdleTimer(): void {
    this.#idleTimer?.refresh()
  }

  receiveResponse(status: number, headers: HeaderList, body: Readable): void {
    if (this.isFinished) return
    this.refreshIdleTimer()
    this.#responseBody = body.on('readable', () => this.#readUnlessPaused())
    this.#handler.response(status, headers)
  }

  /** Passes on the part of the body that arrived before `failure`, even if the response is paused. */
  fail(failure: ExchangeFailure): void {
    this.#readBody(() => true)
    this.finish(failure)
  }

  finish(failure?: ExchangeFailure, trailers?: HeaderList): void {
    if (this.isFinished) return
    this.isFinished = true
    this.#onFinish()
    clearTimeout(this.#idleTimer)
    // A server may complete its response before it has read the request's body.
    if (failure || !this.#stream?.body.writableEnded) this.#stream?.abort()
    // Many callers read no response until they have sent their whole body, so the rest of it is discarded.
    this.#requestBody?.unpipe().resume()
    this.#handler.end(failure, trailers)
  }

  #readUnlessPaused(): void {
    this.#readBody(() => !this.#isPaused)
  }

  /** Joins the buffered chunks, because a server that flushes each event sends hundreds of them in one packet. */
  #readBody(shouldRead: () => boolean): void {
    const body = this.#responseBody
    while (body && !this.isFinished && shouldRead()) {
      // A larger read would raise the high-water mark, and so buffer more after each pause.
      const bytes: Buffer | null = body.read(Math.min(body.readableLength, body.readableHighWaterMark))
      if (!bytes) return
      this.refreshIdleTimer()
      try {
        this.#handler.data(bytes)
      } catch (error) {
        this.finish(createFailure('too-large', error))
      }
    }
  }
}

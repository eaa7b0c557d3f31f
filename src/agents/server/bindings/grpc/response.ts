// Writes the response of one gRPC call, and emits what it wrote as ProtoJSON for the trace.
import { EventEmitter } from 'node:events'
import type { ServerHttp2Stream } from 'node:http2'
import type { DescMessage } from '@bufbuild/protobuf'
import { mayContainRawNumber } from '../../../../core/common/json-number'
import { limits } from '../../../../core/common/limits'
import { encodeGrpcError } from '../../../../core/protocol/codecs/grpc-errors'
import { GRPC_TYPE } from '../../../../core/protocol/grpc'
import type { HeaderList } from '../../../../core/protocol/http'
import type { AgentError } from '../../../../core/protocol/model'
import { encodeMessage } from '../../../../core/protocol/protobuf/messages'
import { decodeStatusMetadata, encodeStatus, type RpcStatus } from '../../../../core/protocol/protobuf/status'
import { encodeFrame } from '../../../shared/system/grpc-frames'
import type { GrpcResponseEvents, ReceivedRequest } from '../../dependencies/server-dependencies'

const RESPONSE_HEADERS: HeaderList = [
  ['content-type', GRPC_TYPE],
  ['grpc-accept-encoding', 'identity,deflate,gzip'],
]
/** Clients reject trailers above 8 KB, and one character can take 13 bytes in them. */
const MAX_STATUS_MESSAGE_LENGTH = 500

/** `JSON.stringify` escapes a surrogate only if it is unpaired. */
const ESCAPED_SURROGATE = /\\ud[89a-f]/

/**
 * A number that a double would round becomes a string, as ProtoJSON writes a 64-bit integer, so it keeps its digits.
 * An unpaired surrogate becomes U+FFFD, because one such message over JSON would otherwise fail every later ListTasks.
 */
function toProtobufValue(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return value.toWellFormed()
  return JSON.isRawJSON(value) ? value.rawJSON : value
}

function stringifyMessage(json: unknown): string {
  const text = JSON.stringify(json)
  return mayContainRawNumber(text) || ESCAPED_SURROGATE.test(text) ? JSON.stringify(json, toProtobufValue) : text
}

export class GrpcResponse extends EventEmitter<GrpcResponseEvents> {
  readonly #stream: ServerHttp2Stream
  #isResetByAgent = false

  readonly req: ReceivedRequest

  constructor(stream: ServerHttp2Stream, request: ReceivedRequest) {
    super()
    this.#stream = stream
    this.req = request
    // The `close` event follows every error.
    stream.on('error', () => {}).once('close', () => this.emit('close', this.#isResetByAgent))
  }

  writeMessage(type: DescMessage, json: unknown): void {
    const text = stringifyMessage(json)
    const frame = encodeFrame(encodeMessage(type, text))
    if (!this.#startResponse()) return
    this.#stream.write(frame)
    this.emit('message', text)
  }

  /** Without `error`, the status is OK. */
  end(error?: AgentError): void {
    if (!this.#startResponse()) return
    const errorBody = error && encodeGrpcError({ ...error, message: error.message.slice(0, MAX_STATUS_MESSAGE_LENGTH) })
    if (errorBody) this.emit('message', JSON.stringify(errorBody))
    const trailers: HeaderList = errorBody ? encodeStatus(errorBody.error as RpcStatus) : [['grpc-status', '0']]
    this.#stream.once('wantTrailers', () => this.#stream.sendTrailers(Object.fromEntries(trailers))).end()
    this.emit('trailers', decodeStatusMetadata(trailers))
  }

  /** Resets the stream without a status, once the messages before it have been sent. */
  destroy(): void {
    if (!this.#isWritable()) return
    this.#isResetByAgent = true
    if (this.#stream.headersSent) this.#stream.write('', () => this.#reset())
    else this.#reset()
  }

  /** There is no back-pressure on the task: a client that falls too far behind is disconnected, and can subscribe again. */
  resetIfBacklogged(): void {
    if (this.#stream.writableLength > limits.messageBytes) this.#reset()
  }

  #reset(): void {
    this.#isResetByAgent = true
    this.#stream.destroy(new Error('The agent reset the stream.'))
  }

  #isWritable(): boolean {
    return !this.#isResetByAgent && !this.#stream.closed && this.#stream.writable
  }

  /** Returns whether the stream is still writable. */
  #startResponse(): boolean {
    if (!this.#isWritable()) return false
    if (this.#stream.headersSent) return true
    this.#stream.respond(Object.fromEntries(RESPONSE_HEADERS), { waitForTrailers: true })
    this.emit('head', RESPONSE_HEADERS)
    return true
  }
}

// Converts a gRPC response to what its records hold: one line of ProtoJSON for each message, and one for an error status.
import type { DescMessage } from '@bufbuild/protobuf'
import { createFrameReader, MessageTooLargeProblem } from '../../../agents/shared/system/grpc-frames'
import { hasGrpcContentType } from '../../../core/protocol/grpc'
import { getHeaderValue, type HeaderList } from '../../../core/protocol/http'
import { decodeMessage } from '../../../core/protocol/protobuf/messages'
import { decodeStatus, decodeStatusMetadata } from '../../../core/protocol/protobuf/status'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { createFailure } from '../http/failure'
import type { ResponseHandler } from '../http/http-client'

interface DecodingOptions {
  url: URL
  /** The type of the response's messages. */
  type: DescMessage
  abort(failure: ExchangeFailure): void
}

export function withGrpcDecoding(handler: ResponseHandler, { url, type, abort }: DecodingOptions): ResponseHandler {
  let isGrpcResponse = false
  let earlyTrailers: HeaderList | undefined
  const decodedLines: string[] = []
  const reader = createFrameReader((message) => decodedLines.push(`${decodeMessage(type, message)}\n`))

  function readFrames(bytes: Buffer): ExchangeFailure | undefined {
    try {
      reader.feed(bytes)
      return undefined
    } catch (error) {
      return createFailure(error instanceof MessageTooLargeProblem ? 'too-large' : 'other', error)
    }
  }

  function recordStatus(trailers: HeaderList): ExchangeFailure | undefined {
    const status = decodeStatus(trailers)
    if (!status || (status.code === 0 && reader.hasPartialFrame())) return createIncompleteFailure(url)
    try {
      if (status.code !== 0) handler.data(Buffer.from(`${JSON.stringify({ error: status })}\n`))
      return undefined
    } catch (error) {
      return createFailure('too-large', error)
    }
  }

  return {
    response(status, headers) {
      // A response without messages can be one block of trailers that also has the Content-Type.
      const isTrailersOnly = getHeaderValue(headers, 'grpc-status') !== undefined
      const { head = [], trailers } = Object.groupBy(headers, ([name]) =>
        isTrailersOnly && name !== 'content-type' ? 'trailers' : 'head',
      )
      earlyTrailers = trailers
      isGrpcResponse = isTrailersOnly || hasGrpcContentType(headers)
      handler.response(status, head)
      // The body of an HTTP error is recorded as it is, because it explains the error.
      if (!isGrpcResponse && status < 300) abort(createContentTypeFailure(url, headers))
    },
    data(bytes) {
      if (!isGrpcResponse) return handler.data(bytes)
      const failure = readFrames(bytes)
      // The messages before an invalid one are kept.
      if (decodedLines.length > 0) handler.data(Buffer.from(decodedLines.splice(0).join('')))
      if (failure) abort(failure)
    },
    end(failure, lateTrailers) {
      if (!isGrpcResponse) return handler.end(failure)
      const trailers = earlyTrailers ?? lateTrailers
      // A server may reset the stream after its trailers, and the call is complete regardless.
      const endFailure = failure && !(trailers && failure.cause === 'cut') ? failure : recordStatus(trailers ?? [])
      handler.end(endFailure, trailers && decodeStatusMetadata(trailers))
    },
  }
}

const createIncompleteFailure = ({ host }: URL): ExchangeFailure => ({
  cause: 'cut',
  text: {
    en: `The gRPC response from ${host} ended inside a message or without a status. Check the server’s log, and that any proxy forwards HTTP/2 trailers.`,
    zh: `来自 ${host} 的 gRPC 响应在消息中途结束，或结束时没有状态。请查看服务器日志，并确认代理会转发 HTTP/2 尾部字段。`,
  },
})

function createContentTypeFailure({ host }: URL, headers: HeaderList): ExchangeFailure {
  const mediaType = getHeaderValue(headers, 'content-type') ?? ''
  return {
    cause: 'other',
    text: {
      en: `${host} responded with the Content-Type “${mediaType}”, which is not gRPC. Check the port and the binding.`,
      zh: `${host} 返回的 Content-Type 是“${mediaType}”，不是 gRPC。请检查端口和绑定。`,
    },
  }
}

// The steps that the HTTP bindings share: selecting a codec, parsing the body, and sending the result.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { parseJson } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import type { Codec } from '../../../core/protocol/codecs/codec'
import { negotiateCodec } from '../../../core/protocol/codecs/registry'
import type { Binding } from '../../../core/protocol/model'
import type { ReceivedRequest } from '../dependencies/server-dependencies'
import { ProtocolError } from '../errors/protocol-error'
import { formatSseEvent, sendEvents, sendJson } from '../http/response'
import { cacheChunkTemplate } from './chunk-template'
import type { EncodedResult } from './conversion'

/** 1.0 §3.6: the version is in a header or a query parameter. */
export function getDeclaredVersion({ headers, url = '' }: ReceivedRequest): string {
  return String(headers['a2a-version'] || /[?&]A2A-Version=([\d.]+)/i.exec(url)?.[1] || '')
}

export function requireCodec(request: ReceivedRequest, binding: Binding): Codec {
  const version = getDeclaredVersion(request)
  const codec = negotiateCodec(binding, version)
  if (codec) return codec
  throw new ProtocolError('VERSION_NOT_SUPPORTED', `This agent supports A2A 1.0, 0.3 and 0.2.5, and not ${version}.`)
}

export function parseRequestBody(request: IncomingMessage, body: string): unknown {
  const contentType = request.headers['content-type']
  if (contentType && !/^application\/(a2a\+)?json\s*(;|$)/i.test(contentType)) {
    const message = `Content-Type: expected application/json, and got ${contentType}.`
    throw new ProtocolError('CONTENT_TYPE_NOT_SUPPORTED', message)
  }
  try {
    return parseJson(body)
  } catch (error) {
    if (error instanceof SyntaxError) throw new ProtocolError('PARSE', `The body is not JSON: ${error.message}`)
    throw new ProtocolError('INVALID_REQUEST', getProblemText(error).en)
  }
}

/** `contentType` applies to a single body, and not to a stream. */
export async function sendResult(response: ServerResponse, result: EncodedResult, contentType?: string): Promise<void> {
  if (result.kind === 'body') return sendJson(response, 200, result.json, contentType)
  const formatEvent = cacheChunkTemplate((event) => formatSseEvent(result.encodeEvent(event)))
  await sendEvents(response, result.batches, formatEvent)
}

// Buffers a response that may be a card, so that its endpoints can be rewritten. Any other response passes unchanged.
import { limits } from '../../core/common/limits'
import { getHeaderValue, isEventStream, type HeaderList } from '../../core/protocol/http'
import { declareUtf8, decodeText, getCharset } from '../../core/trace/format/body'
import { decompressRequestBody } from '../relay/http/decompress'
import type { ResponseHandler } from '../relay/http/http-client'
import { rewriteCardUrls } from './card-urls'

/** JSON of unknown length from a path that is not a card's may be a stream, so it is buffered only this long. */
const UNKNOWN_JSON_TIMEOUT_MS = 250
/** These describe the original bytes. */
const BODY_HEADER = /^(?:content-(?:length|encoding|md5|digest)|(?:repr-)?digest)$/i

export interface CardRewriteOptions {
  /** The request is a card request. Otherwise it is a GET, which may return a card from a custom path. */
  isCardExpected: boolean
  rewriteUrl(url: string): string | undefined
}

function mayBeCard(status: number, headers: HeaderList, isCardExpected: boolean): boolean {
  if (status !== 200 || isEventStream(headers)) return false
  if (Number(getHeaderValue(headers, 'content-length')) > limits.cardBytes) return false
  return isCardExpected || /[/+]json\b/i.test(getHeaderValue(headers, 'content-type') ?? '')
}

export function withCardRewrite(
  handler: ResponseHandler,
  { isCardExpected, rewriteUrl }: CardRewriteOptions,
): ResponseHandler {
  let buffered: { headers: HeaderList; chunks: Buffer[]; byteCount: number } | undefined
  let releaseTimer: NodeJS.Timeout | undefined

  function releaseBuffer(): void {
    clearTimeout(releaseTimer)
    if (!buffered) return
    handler.response(200, buffered.headers)
    for (const chunk of buffered.chunks) handler.data(chunk)
    buffered = undefined
  }

  function rewriteBuffer(): void {
    const bytes = buffered && decompressRequestBody(Buffer.concat(buffered.chunks), buffered.headers)
    if (!buffered || !bytes) return
    const text = rewriteCardUrls(decodeText(bytes, getCharset(buffered.headers)), isCardExpected, rewriteUrl)
    if (text === undefined) return
    const body = Buffer.from(text)
    const keptHeaders = declareUtf8(buffered.headers).filter(([name]) => !BODY_HEADER.test(name))
    buffered.headers = [...keptHeaders, ['Content-Length', String(body.length)]]
    buffered.chunks = [body]
  }

  return {
    response(status, headers) {
      if (!mayBeCard(status, headers, isCardExpected)) return handler.response(status, headers)
      buffered = { headers, chunks: [], byteCount: 0 }
      if (!isCardExpected && !getHeaderValue(headers, 'content-length'))
        releaseTimer = setTimeout(releaseBuffer, UNKNOWN_JSON_TIMEOUT_MS)
    },
    data(bytes) {
      if (!buffered) return handler.data(bytes)
      buffered.chunks.push(bytes)
      buffered.byteCount += bytes.length
      if (buffered.byteCount > limits.cardBytes) releaseBuffer()
    },
    end(failure, trailers) {
      if (!failure) rewriteBuffer()
      releaseBuffer()
      handler.end(failure, trailers)
    },
  }
}

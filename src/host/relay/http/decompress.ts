// Decodes the Content-Encoding of a request, or incrementally that of a response. The headers are passed on unchanged.
import type { Transform } from 'node:stream'
import type { ZlibOptions } from 'node:zlib'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { limits } from '../../../core/common/limits'
import { getHeaderValue, type HeaderList } from '../../../core/protocol/http'
import { getErrorCode } from '../../system/files'
import { loadZlib } from '../../system/zlib'
import { createFailure } from './failure'
import type { ResponseHandler } from './http-client'

interface CompressionFormat {
  createStream(): Transform
  decompress(bytes: Buffer, options: Pick<ZlibOptions, 'maxOutputLength'>): Buffer
}

// With these flush modes, a truncated stream still yields the data before the truncation.
const gzip: CompressionFormat = {
  createStream: () => loadZlib().createUnzip({ finishFlush: loadZlib().constants.Z_SYNC_FLUSH }),
  decompress: (bytes, options) => loadZlib().unzipSync(bytes, options),
}
const brotli: CompressionFormat = {
  createStream: () => loadZlib().createBrotliDecompress({ finishFlush: loadZlib().constants.BROTLI_OPERATION_FLUSH }),
  decompress: (bytes, options) => loadZlib().brotliDecompressSync(bytes, options),
}
const zstd: CompressionFormat = {
  createStream: () => loadZlib().createZstdDecompress({ finishFlush: loadZlib().constants.ZSTD_e_flush }),
  decompress: (bytes, options) => loadZlib().zstdDecompressSync(bytes, options),
}
const formatByEncoding = new Map<string | undefined, CompressionFormat>([
  ['gzip', gzip],
  ['x-gzip', gzip],
  ['deflate', gzip],
  ['br', brotli],
  ['zstd', zstd],
])

const getContentEncoding = (headers: HeaderList): string | undefined =>
  getHeaderValue(headers, 'content-encoding')?.trim().toLowerCase()

/**
 * Returns the body to record, because masking cannot search a compressed one. Returns `body` itself if it is not valid
 * compressed data, and undefined if it exceeds `limits.messageBytes` after decompression.
 */
export function decompressRequestBody(body: Buffer, headers: HeaderList): Buffer | undefined {
  const format = formatByEncoding.get(getContentEncoding(headers))
  try {
    return format ? format.decompress(body, { maxOutputLength: limits.messageBytes }) : body
  } catch (error) {
    return getErrorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? undefined : body
  }
}

/** `abort` cancels the request when decoding fails or `handler` rejects the decoded data. */
export function withDecompression(
  handler: ResponseHandler,
  abort: (failure: ExchangeFailure) => void,
): ResponseHandler {
  let decompressor: Transform | undefined
  let endFailure: ExchangeFailure | undefined

  function abortWithFailure(failure: ExchangeFailure): void {
    decompressor?.destroy()
    abort(failure)
    endFailure = failure
  }

  function forwardData(bytes: Buffer): void {
    try {
      handler.data(bytes)
    } catch (error) {
      abortWithFailure(createFailure('too-large', error))
    }
  }

  return {
    response(status, headers) {
      const encoding = getContentEncoding(headers)
      decompressor = formatByEncoding.get(encoding)?.createStream()
      decompressor
        ?.on('data', forwardData)
        .on('error', () =>
          abortWithFailure({
            cause: 'other',
            text: {
              en: `The response has Content-Encoding: ${encoding}, but its body is not valid ${encoding} data.`,
              zh: `响应的 Content-Encoding 是 ${encoding}，但响应体不是有效的 ${encoding} 数据。`,
            },
          }),
        )
        .on('close', () => handler.end(endFailure))
      handler.response(status, headers)
    },
    data(bytes) {
      if (!decompressor) handler.data(bytes)
      else if (!decompressor.destroyed) decompressor.write(bytes)
    },
    end(failure) {
      if (!decompressor) return handler.end(failure)
      endFailure ??= failure
      decompressor.end()
    },
  }
}

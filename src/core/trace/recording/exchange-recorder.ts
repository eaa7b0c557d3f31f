import { limits } from '../../common/limits'
import { Problem } from '../../common/problem'
import type { LocalizedText } from '../../common/localized-text'
import { getCharset, getBodyBytes } from '../format/body'
import { createBodySplitter, type BodySplitter } from '../format/body-splitter'
import {
  createExchangeId,
  getTimestamp,
  type ExchangeFailure,
  type RequestRecord,
  type TraceRecord,
} from '../format/record'
import { isEventStream, type HeaderList } from '../../protocol/http'

export type RecordSink = (record: TraceRecord) => void

export interface ExchangeRecorder {
  id: string
  /** `charset` is the encoding of the body's bytes. The default is the one that `headers` declare. */
  response(status: number, headers: HeaderList, charset?: string): void
  /**
   * A string stands for its UTF-8 bytes. Throws a `Problem` when one event, a body that is not a stream, or a whole
   * stream exceeds its size limit.
   */
  data(content: Uint8Array | string): void
  /** Calls after the first have no effect. */
  end(failure?: ExchangeFailure, trailers?: HeaderList): void
}

export type RequestFields = Omit<RequestRecord, 'type' | 't' | 'id'> & { id?: string; maxBytes?: number }

const MESSAGE_LABEL = { en: 'A response or event', zh: '响应或单个事件' }
const STREAM_LABEL = { en: 'The stream', zh: '事件流' }

/** Writes the request's record, and returns a recorder that writes the records of its response. */
export function createExchangeRecorder(sink: RecordSink, fields: RequestFields): ExchangeRecorder {
  const { id = createExchangeId(), maxBytes = limits.messageBytes, ...request } = fields
  let t = getTimestamp()
  let splitter: BodySplitter | undefined
  let totalBytes = 0
  let hasEnded = false
  sink({ type: 'request', t, id, ...request })

  function throwSizeLimitError(label: LocalizedText, limitBytes: number): never {
    splitter = undefined
    const megabytes = Math.round(limitBytes / 2 ** 20)
    throw new Problem({
      en: `${label.en} is larger than the limit of ${megabytes} MB.`,
      zh: `${label.zh}超过了 ${megabytes} MB 的上限。`,
    })
  }

  return {
    id,
    response(status, headers, charset = getCharset(headers)) {
      if (hasEnded) return
      sink({ type: 'response', t: getTimestamp(), id, status, headers })
      splitter = createBodySplitter(isEventStream(headers), charset, (chunk, byteCount) => {
        if (byteCount > maxBytes) throwSizeLimitError(MESSAGE_LABEL, maxBytes)
        sink({ type: 'chunk', t, id, ...chunk })
      })
    },
    data(content) {
      if (!splitter) return
      const bytes = typeof content === 'string' ? getBodyBytes({ text: content }) : content
      totalBytes += bytes.length
      if (totalBytes > limits.streamBytes) throwSizeLimitError(STREAM_LABEL, limits.streamBytes)
      t = getTimestamp()
      splitter.feed(bytes)
      if (splitter.getPendingByteCount() > maxBytes) throwSizeLimitError(MESSAGE_LABEL, maxBytes)
    },
    end(failure, trailers) {
      if (hasEnded) return
      hasEnded = true
      splitter?.flush()
      splitter = undefined
      sink({ type: 'end', t: getTimestamp(), id, ...(failure && { failure }), ...(trailers && { trailers }) })
    },
  }
}

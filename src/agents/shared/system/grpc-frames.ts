// gRPC prefixes each message with a compression flag and a 32-bit length. The client and the server share this.
import { unzipSync } from 'node:zlib'
import { limits } from '../../../core/common/limits'
import { Problem } from '../../../core/common/problem'

const PREFIX_BYTES = 5

export class MessageTooLargeProblem extends Problem {
  constructor() {
    const megabytes = limits.messageBytes / 2 ** 20
    super({
      en: `A gRPC message is larger than the limit of ${megabytes} MB. Send large content in chunks, or as a file URL.`,
      zh: `gRPC 消息超过了 ${megabytes} MB 的上限。请分块发送较大的内容，或改用文件 URL。`,
    })
  }
}

export interface FrameReader {
  /** Throws a `Problem` if a message is too large or cannot be decompressed. */
  feed(bytes: Buffer): void
  hasPartialFrame(): boolean
}

export function encodeFrame(message: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + message.length)
  // The message is not compressed.
  frame.writeUInt8(0, 0)
  frame.writeUInt32BE(message.length, 1)
  frame.set(message, PREFIX_BYTES)
  return frame
}

function decompressMessage(message: Buffer): Buffer {
  try {
    return unzipSync(message, { maxOutputLength: limits.messageBytes })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw new MessageTooLargeProblem()
    throw new Problem({
      en: 'A compressed gRPC message is not valid gzip or deflate data. Use one of those, or no compression.',
      zh: '压缩的 gRPC 消息不是有效的 gzip 或 deflate 数据。请使用其中一种，或不使用压缩。',
    })
  }
}

export function createFrameReader(onMessage: (message: Buffer) => void): FrameReader {
  let pendingReads: Buffer[] = []
  let pendingByteCount = 0
  /** The reads are joined only when they have this size, so that a large message is copied once. */
  let requiredByteCount = PREFIX_BYTES

  return {
    feed(bytes) {
      pendingReads.push(bytes)
      pendingByteCount += bytes.length
      if (pendingByteCount < requiredByteCount) return
      let remainder = Buffer.concat(pendingReads)
      requiredByteCount = PREFIX_BYTES
      while (remainder.length >= PREFIX_BYTES) {
        const messageByteCount = remainder.readUInt32BE(1)
        if (messageByteCount > limits.messageBytes) throw new MessageTooLargeProblem()
        const endOffset = PREFIX_BYTES + messageByteCount
        if (remainder.length < endOffset) {
          requiredByteCount = endOffset
          break
        }
        const message = remainder.subarray(PREFIX_BYTES, endOffset)
        onMessage(remainder[0] ? decompressMessage(message) : message)
        remainder = remainder.subarray(endOffset)
      }
      pendingReads = [remainder]
      pendingByteCount = remainder.length
    },
    hasPartialFrame: () => pendingByteCount > 0,
  }
}

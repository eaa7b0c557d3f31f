import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createFrameReader, encodeFrame } from './grpc-frames'

test('messages are restored however their frames are split into reads', () =>
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), fc.integer({ min: 1, max: 40 }), (messages, readByteCount) => {
      const received = []
      const reader = createFrameReader((message) => received.push(Uint8Array.from(message)))
      const bytes = Buffer.concat(messages.map(encodeFrame))
      for (let offset = 0; offset < bytes.length; offset += readByteCount)
        reader.feed(bytes.subarray(offset, offset + readByteCount))
      expect([received, reader.hasPartialFrame()]).toEqual([messages, false])
    }),
  ))

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ALL_BYTES, CHINESE_TEXT, encodeGbk } from '../../../../tests/support/encoded-bodies'
import { getBodyBytes, getCharset } from './body'
import { createBodySplitter } from './body-splitter'
import { parsePayload } from './framing'

function splitBody(bytes, offsets, charset, isEventStream = true) {
  const chunks = []
  const splitter = createBodySplitter(isEventStream, charset, (chunk) => chunks.push(chunk))
  const boundaries = [0, ...offsets.map((offset) => offset % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
  for (const [index, end] of boundaries.slice(1).entries()) splitter.feed(bytes.subarray(boundaries[index], end))
  const countBeforeFlush = chunks.length
  splitter.flush()
  return { chunks, countBeforeFlush }
}

const offsetLists = fc.array(fc.nat(), { maxLength: 30 })
const encoders = {
  'utf-8': (text) => Buffer.from(`\uFEFF${text}`),
  gbk: encodeGbk,
  gb18030: encodeGbk,
  'utf-16le': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
}

test('any bytes, read in any chunks and declared as any charset, are kept exactly', async () => {
  const tokens = fc.constantFrom('data:', '\n', '\n\n', '\r', '\r\n', '{', '}', '\uFEFF', '\uFFFD', '好')
  const encodedTokens = fc.tuple(tokens, fc.constantFrom('utf8', 'utf16le')).map((args) => Buffer.from(...args))
  const bodies = fc.array(fc.oneof(encodedTokens, fc.uint8Array({ maxLength: 3 })), { size: 'medium' })
  const charsets = fc.constantFrom(...Object.keys(encoders), 'shift_jis', 'iso-2022-jp', 'windows-1252')
  await fc.assert(
    fc.property(bodies, offsetLists, charsets, fc.boolean(), (chunks, offsets, charset, isEventStream) => {
      const bytes = Buffer.concat(chunks)
      const storedChunks = JSON.parse(JSON.stringify(splitBody(bytes, offsets, charset, isEventStream).chunks))
      expect(Buffer.concat(storedChunks.map(getBodyBytes)).toString('hex')).toBe(bytes.toString('hex'))
    }),
    { numRuns: 2000 },
  )
})

test.each(Object.keys(encoders))('each event in %s is decoded when it ends, wherever reads end', async (charset) => {
  const events = [`{"text":"${CHINESE_TEXT}"}`, '"ASCII"', '"乗"']
  await fc.assert(
    fc.property(offsetLists, fc.constantFrom('\n', '\r\n', '\r'), (offsets, eol) => {
      const bytes = encoders[charset](events.map((data) => `data: ${data}${eol}${eol}`).join(''))
      const { chunks, countBeforeFlush } = splitBody(bytes, offsets, charset)
      const payloads = chunks.slice(0, countBeforeFlush).flatMap(({ text }) => parsePayload(text, true)?.data ?? [])
      expect(payloads).toEqual(events)
    }),
  )
})

test.each([
  ['data: "好"\n\n', 'data: 2\n\n'],
  ['{"text":"好"}\n', '{"text":"\u007f"}\n'],
])('the framing of %j is detected after a byte-order mark', (...frames) => {
  const { chunks } = splitBody(Buffer.from(`\uFEFF${frames.join('')}`), [1], 'utf-8', false)
  expect(chunks.map(({ text }) => text)).toEqual(frames)
})

test('only a chunk that is not plain UTF-8 has base64', () => {
  expect(splitBody(Buffer.from('好\uFFFD'), [1], 'utf-8').chunks).toEqual([{ text: '好\uFFFD' }])
  expect(splitBody(Buffer.from('ASCII'), [], 'gbk').chunks).toEqual([{ text: 'ASCII' }])
  expect(splitBody(encodeGbk('好'), [1], 'gbk').chunks).toEqual([{ text: '好', base64: 'usM=', charset: 'gbk' }])
  expect(splitBody(ALL_BYTES, [], 'utf-8', false).chunks).toMatchObject([{ base64: ALL_BYTES.toString('base64') }])
})

test.each([
  ['application/json', 'utf-8'],
  ['application/json;charset=GB2312', 'gbk'],
  ['text/event-stream; Charset="Big5"; x=1', 'big5'],
  ['application/json; charset=utf8mb4', 'utf-8'],
])('the charset of “%s” is %s', (contentType, expected) => {
  expect(getCharset([['Content-Type', contentType]])).toBe(expected)
})

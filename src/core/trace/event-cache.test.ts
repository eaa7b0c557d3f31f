import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { decodeCall } from '../protocol/codecs/decode-call'
import { getCodec } from '../protocol/codecs/registry'
import { EventCache } from './event-cache'

const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params: {} })
const call = decodeCall({ method: 'POST', url: 'http://agent.test/', headers: [], body }, () => {})
const decodePayload = (payload) => getCodec(call).decodeEvent(payload, { call, status: 200 }, () => {})
const formatUpdate = (artifactFields) =>
  `{"jsonrpc":"2.0","id":1,"result":{"artifactUpdate":{"taskId":"t","append":true,"artifact":{"artifactId":"a",${artifactFields}}}}}`

/** In most of these, the first field named `text` is not the text of the only part. */
const layouts = [
  (json) => `"parts":[{"text":${json}}]`,
  (json) => `"parts": [{"text": ${json}, "metadata": {"text": "a"}}]`,
  (json) => `"parts":[{"text":${json}},{"text":"a"}]`,
  (json) => `"metadata":{"text":${json}},"parts":[{"text":"a"}]`,
  (json) => `"metadata":{"text":${json}},"parts":[{"text":${json}}]`,
  (json) => `"parts":[{"text":${json},"text":"a"}]`,
  (json) => `"parts":[{"data":{"text":${json}}}]`,
]
const valueArbitrary = fc.oneof(
  fc.constantFrom('"a"', '"b"', '""', '"\\u65e9"', '"', '"a\\"', '"a","url":"b"', '"a"},{"text":"b"', '1'),
  fc.string({ unit: 'binary' }).map((text) => JSON.stringify(text)),
)
const runArbitrary = fc.record({
  layout: fc.constantFrom(...layouts),
  values: fc.array(valueArbitrary, { maxLength: 8 }),
  event: fc.constantFrom(undefined, undefined, 'error'),
})

test('every event equals the one that the decoder returns', async () => {
  const property = fc.property(fc.array(runArbitrary), (runs) => {
    const cache = new EventCache()
    for (const { layout, values, event } of runs)
      for (const value of values) {
        const payload = { data: formatUpdate(layout(value)), event }
        expect(cache.getEvent(payload, () => decodePayload(payload))).toEqual(decodePayload(payload))
      }
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('events that differ only in their text are decoded twice', () => {
  const cache = new EventCache()
  const decodeSpy = vi.fn(decodePayload)
  const events = ['a', 'b', 'c', 'd'].map((text) => {
    const payload = { data: formatUpdate(layouts[0](`"${text}"`)) }
    return cache.getEvent(payload, () => decodeSpy(payload))
  })
  expect(events.map(({ artifact }) => artifact.parts[0].text)).toEqual(['a', 'b', 'c', 'd'])
  expect(decodeSpy).toHaveBeenCalledTimes(2)
})

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatJsonValue } from '../../../core/common/json'
import { MAX_VALUE_BYTES, ResultPager } from './result-pager'

const repeatCount = fc.integer({ min: 0, max: 4000 })
const longText = fc.tuple(fc.string({ unit: 'binary' }), repeatCount).map(([text, count]) => text.repeat(count))
const longArray = fc
  .tuple(fc.jsonValue({ maxDepth: 1 }), repeatCount)
  .map(([item, length]) => Array.from({ length }, () => item))
const fieldValue = fc.oneof(longText, longArray, fc.record({ nested: longText }), fc.integer())

function readRest(pager, resultId, { field, nextOffset }) {
  if (nextOffset === undefined) return ''
  const page = pager.readPage(resultId, field, nextOffset)
  expect(page.text.isWellFormed()).toBe(true)
  expect(Buffer.byteLength(JSON.stringify(page.text))).toBeLessThanOrEqual(MAX_VALUE_BYTES)
  return page.text + readRest(pager, resultId, { field, nextOffset: page.nextOffset })
}

test('any result is bounded, and its pages complete each field that was cut', async () => {
  const property = fc.property(fc.record({ a: fieldValue, b: fieldValue, state: fc.constant('done') }), (fields) => {
    const pager = new ResultPager()
    const result = pager.limitSize(fields)
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(MAX_VALUE_BYTES + 2000)
    const { resultId, fields: cutFields = [] } = (result.truncated ?? {}) as Record<string, never>
    for (const [name, value] of Object.entries(fields)) {
      const cutField = cutFields.find(({ field }) => field === name)
      const prefix = formatJsonValue(result[name])
      const start = Array.isArray(value) && cutField ? prefix.replace(/^\[]$/, '').replace(/]$/, ',') : prefix
      const rest = cutField ? readRest(pager, resultId, cutField) : ''
      expect(start + rest).toBe(formatJsonValue(value))
    }
  })
  await fc.assert(property, { numRuns: 60 })
})

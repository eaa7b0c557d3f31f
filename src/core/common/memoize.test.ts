import { expect, test, vi } from 'vitest'
import { memoize } from './memoize'

test('computes the result for a recurring key once', () => {
  const compute = vi.fn((key) => key === 'a')
  expect(['a', 'b', 'a', 'b'].map(memoize(compute))).toEqual([true, false, true, false])
  expect(compute).toHaveBeenCalledTimes(2)
})

test('keeps neither a long key nor an unlimited number of keys', () => {
  const compute = vi.fn((key) => key.length)
  const keys = [...Array.from({ length: 1000 }, (_, index) => String(index)), '0', 'x'.repeat(1000), 'x'.repeat(1000)]
  keys.forEach(memoize(compute))
  expect(compute).toHaveBeenCalledTimes(keys.length)
})

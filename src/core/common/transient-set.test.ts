import { expect, test } from 'vitest'
import { TransientSet } from './transient-set'

test('iterates over the values that have not been removed, even if each is removed when it is visited', () => {
  const set = new TransientSet()
  const values = [0, 1, 2].map((index) => ({ index }))
  const removers = values.map((value) => set.add(value))
  removers[1]()
  removers[1]()
  const visitedIndexes = []
  for (const { index } of set) {
    visitedIndexes.push(index)
    removers[index]()
  }
  expect(visitedIndexes).toEqual([0, 2])
  expect([...set]).toEqual([])
})

import { expect, test } from 'vitest'
import { TransientMap } from './transient-map'

test('a value can be replaced, deleted and added again', () => {
  const map = new TransientMap()
  map.set('a', { version: 1 })
  map.set('b', { version: 1 })
  map.set('a', { version: 2 })
  expect([...map.values()]).toEqual([{ version: 2 }, { version: 1 }])
  map.delete('a')
  expect([map.has('a'), map.get('a')]).toEqual([false, undefined])
  map.set('a', { version: 3 })
  expect([map.has('a'), map.get('a')]).toEqual([true, { version: 3 }])
})

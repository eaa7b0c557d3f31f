import { expect, test } from 'vitest'
import { formatTable } from './table'

test('a column is aligned by display width', () => {
  const table = formatTable([
    ['张三（组长）', 'passed'],
    ['Ann', 'failed'],
  ])
  expect(table.split('\n')).toEqual(['张三（组长）  passed', 'Ann           failed'])
})

import { expect, onTestFinished, test, vi } from 'vitest'
import { defineText } from './i18n'

test('a count is grouped by thousands, and another count creates no other formatter', () => {
  const { translate } = defineText(
    'count-test',
    { rows_other: '{{count, number}} rows' },
    { rows_other: '{{count, number}} 行' },
  )
  expect(translate('rows', { count: 1000 })).toBe('1,000 rows')

  const createFormatter = vi.spyOn(Intl, 'NumberFormat')
  onTestFinished(() => createFormatter.mockRestore())
  const text = translate('rows', { count: 2000 })
  expect(createFormatter).not.toHaveBeenCalled()
  expect(text).toBe('2,000 rows')
})

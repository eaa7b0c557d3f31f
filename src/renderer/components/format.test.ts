import { expect, test } from 'vitest'
import { formatBytes, formatDuration, formatShortDuration } from './format'

test('formatBytes uses the largest unit that fits, up to GB', () => {
  expect([0, 1023, 1024, 1536, 20_000, 5 * 2 ** 20, 2 ** 41].map(formatBytes)).toEqual([
    '0 B',
    '1023 B',
    '1 KB',
    '1.5 KB',
    '20 KB',
    '5 MB',
    '2048 GB',
  ])
})

test('formatDuration switches to the next unit when rounding reaches it', () => {
  expect([0.42, 12.6, 999.6, 1250, 59_700, 125_000].map(formatDuration)).toEqual([
    '0.4 ms',
    '13 ms',
    '1 s',
    '1.3 s',
    '1 min 0 s',
    '2 min 5 s',
  ])
})

test('formatShortDuration uses a single unit', () => {
  const durations = [343, 59_400, 59_700, 125_000, 301_000, 754_000, 3_590_000, 5_400_000]
  expect(durations.map(formatShortDuration)).toEqual([
    '343 ms',
    '59 s',
    '1 min',
    '2.1 min',
    '5 min',
    '13 min',
    '1 h',
    '1.5 h',
  ])
})

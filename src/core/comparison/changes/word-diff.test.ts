import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { shortenSegments } from '../model/shorten-segments'
import { diffWords } from './word-diff'

const createDeadline = () => Date.now() + 60_000
const joinSide = (segments, otherSide) =>
  segments
    .filter(({ side }) => side !== otherSide)
    .map(({ text }) => text)
    .join('')

test.each([
  ['Rain in Bergen today.', 'Rain in Oslo today.', 'Bergen', 'Oslo'],
  ['It is very cold.', 'It is quite warm.', 'very cold', 'quite warm'],
  ['明天北京下雨，记得带伞。', '明天上海下雨，记得带伞。', '北京', '上海'],
  ['可以申请退款', '可以申请退出', '退款', '退出'],
])('%s is compared by word', (left, right, removed, added) => {
  expect(diffWords(left, right, createDeadline()).filter(({ side }) => side)).toEqual([
    { side: 'left', text: removed },
    { side: 'right', text: added },
  ])
})

test.each([
  ['before', createDeadline],
  ['after', () => 0],
])('%s the deadline, the segments contain both texts and split no character', async (_name, getDeadline) => {
  const textArbitrary = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '雨', '。', '😀', '😁', '🨀') })
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, (left, right) => {
      const segments = diffWords(left, right, getDeadline())
      expect([joinSide(segments, 'right'), joinSide(segments, 'left')]).toEqual([left, right])
      expect(segments.every(({ text }) => text.isWellFormed())).toBe(true)
    }),
  )
})

test('unchanged text that is far from a change is shortened', () => {
  const padding = 'word '.repeat(500)
  const segments = shortenSegments(diffWords(`${padding}old ${padding}`, `${padding}new ${padding}`, createDeadline()))
  expect(joinSide(segments, 'left')).toMatch(/^… (word ){10,20}new( word){10,20} …$/)
})

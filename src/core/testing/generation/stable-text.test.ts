import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectStableFragments } from './stable-text'

const context = { sentText: 'Order A1001 came 10 days ago', ids: ['job'] }

test.each([
  ['Order A1001 can be exchanged.', ['Order A1001 can be exchanged.']],
  ['Created ticket T-4821 for your order', ['Created ticket', 'for your order']],
  ['Started the task job on Friday, January 8 at 10:15 PM', ['Started the task']],
  ['Download from https://a.example/x?sig=MASKED_0a1b2c3d', ['Download from']],
  ['Your reference is xKfQpLmZaB', ['Your reference is']],
  ['订单A1001已于2027年1月8日星期五发货，请留意查收短信', ['订单A1001已于', '发货，请留意查收短信']],
  ['1799441234', []],
])('the stable fragments of "%s" hold no id and no time', (text, expected) => {
  expect(selectStableFragments(text, context)).toEqual(expected)
})

test('the fragments of an answer are also in the same answer with another id and time', async () => {
  const words = fc.array(fc.constantFrom('Order', 'shipped', '\n', '已发货', '**bold**', '😀', 'x'.repeat(70)), {
    maxLength: 150,
  })
  const variableText = fc
    .tuple(fc.uuid(), fc.date({ noInvalidDate: true }))
    .map(([id, date]) => `${id} ${date.toISOString()}`)
  await fc.assert(
    fc.property(words, words, variableText, variableText, (before, after, first, second) => {
      const createAnswer = (variable) => [...before, variable, ...after].join(' ')
      for (const fragment of selectStableFragments(createAnswer(first), context))
        expect(createAnswer(second)).toContain(fragment)
    }),
  )
})

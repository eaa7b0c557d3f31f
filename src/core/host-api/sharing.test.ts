import { assert, property, string } from 'fast-check'
import { expect, test } from 'vitest'
import { parseStudentNames } from './sharing'

test.each([
  ['Ada\r\n\r\n  Bo  \n', ['Ada', 'Bo']],
  ['李雷、韩梅梅，Ada; Bo', ['李雷', '韩梅梅', 'Ada', 'Bo']],
  ['Lovelace, Ada\nHopper, Grace', ['Lovelace, Ada', 'Hopper, Grace']],
  ['\ufeff2021001\t张\u3000三\nA\u200bda', ['2021001 张 三', 'Ada']],
])('the list %j has the names %j', (text, expectedNames) => {
  expect(parseStudentNames(text)).toEqual(expectedNames)
})

test('a parsed name is not empty, and has no control character or surrounding space', async () => {
  await assert(
    property(string({ unit: 'binary' }), string({ unit: 'binary-ascii' }), (first, second) => {
      for (const name of parseStudentNames(first + second)) expect(name).toMatch(/^(?!\s)[^\p{Cc}\p{Cf}]+(?<!\s)$/u)
    }),
  )
})

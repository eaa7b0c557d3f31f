import { expect, test } from 'vitest'
import { prepareFormSchema } from './form-schema'
import { formValidator } from './form-validator'

test.each([
  ['^CC-\\d{4}$', 'CC-1234', true],
  ['^CC-\\d{4}$', 'CC-12', false],
  ['\\d', 'room 4', true],
  ['^[\\u4e00-\\u9fa5]+$', '报销', true],
  ['^[\\u4e00-\\u9fa5]+$', 'refund', false],
  // A backtracking engine does not finish this match.
  ['^(a+)+$', `${'a'.repeat(200)}!`, false],
  ['^(?=.*\\d)', 'a lookahead is left to the agent', true],
  ['[a-z]{1,1000}'.repeat(11), 'a pattern with too many instructions is left to the agent', true],
  ['(', 'an invalid pattern is left to the agent', true],
])('the pattern %s and the value %s give %s', (pattern, value, expectedResult) => {
  expect(formValidator.isValid(prepareFormSchema({ type: 'string', pattern }), value, {})).toBe(expectedResult)
})

import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitSentences } from './plain-text'

test.each([
  [['It uses JSON-RPC 2.0. ', 'It needs version 3. ', 'Done.']],
  [['1. Open the card. ', '2. Read it.']],
  [['Ask Dr. Lee. [1] ', 'Then wait.']],
  [['任务完成。', '可以查询。']],
])('the sentences %j are found in their concatenation', (sentences) => {
  expect(splitSentences(sentences.join(''))).toEqual(sentences)
})

test('the sentences of any text concatenate to that text', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '1', '.', ' ', '。', '[2]', '\n', '?') })
  await fc.assert(fc.property(text, (value) => splitSentences(value).join('') === value))
})

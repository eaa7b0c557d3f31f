import { expect, test } from 'vitest'
import { formatQuestion } from './question'

const longSubject = '很长的正文。'.repeat(50)

test.each([
  ['first', 'short', 'Draft', '发布吗？\n\nDraft'],
  ['first', 'long', longSubject, `发布吗？\n\n${longSubject}\n\n发布吗？`],
  ['last', 'long', longSubject, `${longSubject}\n\n发布吗？`],
])('a prompt that comes %s stays in view with a %s subject', (promptPosition, _, subject, expected) => {
  const question = { prompt: { en: 'Publish?', zh: '发布吗？' }, subject, reply: () => true }
  expect(formatQuestion(question, 'zh', promptPosition)).toBe(expected)
})

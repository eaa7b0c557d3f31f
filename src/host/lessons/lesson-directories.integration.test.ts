import { expect, test } from 'vitest'
import { startHost } from '../../../tests/support/host'
import { serializePlan, writeLessonRoot } from '../../../tests/support/lessons'
import { parseLesson } from '../../core/lessons/lesson'

const oversizedText = ' '.repeat(2 ** 21 + 1)

/** Writes `files` as the lesson `mine`, next to a valid lesson, and returns the parsed `mine`. */
async function loadLesson(files) {
  const entries = Object.entries(files).map(([name, content]) => [`mine/${name}`, content])
  const root = writeLessonRoot({ ...Object.fromEntries(entries), 'ok/en.md': '# Ok', 'notes.md': '' })
  const host = await startHost()
  const builtInCount = (await host.call('lessons.list')).length
  await host.call('settings.save', { settings: { lessonFolders: [root] } })
  const lessons = (await host.call('lessons.list')).slice(builtInCount).map(parseLesson)
  expect(host.getNotices()).toEqual([])
  expect(lessons.map(({ id }) => id)).toEqual(['mine', 'ok'])
  expect(lessons[1].title.en).toBe('Ok')
  return lessons[0]
}

test.each([
  ['an oversized plan', { 'en.md': '# A', 'lesson.json': oversizedText }, /lesson\.json is larger than .* 2 MB/],
  ['an oversized translation', { 'en.md': '# A', 'zh-CN.md': oversizedText }, /zh-CN\.md is larger/],
  [
    'a dangling link',
    { 'en.md': '# A', 'flow.json': { linkTarget: 'missing' } },
    /Could not read .*flow\.json: there is no such file/,
  ],
  ['a directory named as a file', { 'en.md/x': '' }, /Could not read .*en\.md: it is a directory/],
  ['a misnamed text', { 'lesson.md': '# A' }, /en\.md or zh-CN\.md\. lesson\.md is not read/],
  ['a Word document as its text', { 'en.docx': '' }, /en\.docx is not read/],
  [
    'a misnamed test',
    { 'en.md': '# A', 'lesson.json': serializePlan([{ test: 'a.test.yaml' }]), 'a.yaml': '' },
    /test names a\.test\.yaml, which is not beside/,
  ],
  ['no text', { 'lesson.json': '{"version": 1, "steps": []}' }, /needs its text in en\.md/],
])('a lesson with %s is listed with the cause, and the others load', async (_, files, expected) => {
  expect((await loadLesson(files)).problem.en).toMatch(expected)
})

test.each([
  'zh.md',
  'zh_CN.md',
  'zh-CN.md.txt',
  'lessons.json',
  'lesson.yaml',
  'my-flow.json',
  'zh.txt',
  'lesson.txt',
  'flow',
])('a lesson opens with a warning about %s', async (name) => {
  const { warnings } = await loadLesson({ 'en.md': '# A', 'README.md': '', 'picture.png': '', [name]: '' })
  expect(warnings.map(({ en }) => en)).toEqual([expect.stringContaining(`mine/${name} is not read`)])
})

test('a text that is not UTF-8 opens with a warning', async () => {
  const { warnings } = await loadLesson({ 'zh-CN.md': Buffer.from([0xbf, 0xce, 0xb3, 0xcc]) })
  expect(warnings.map(({ en }) => en)).toEqual(['mine/zh-CN.md has unreadable characters. Save it as UTF-8.'])
})

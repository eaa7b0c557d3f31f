import { readdirSync, readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { specHeadings } from '../explain/glossary/spec-headings'
import { getPartyName } from '../trace/party-names'
import { parseImageUrl } from './asset-path'
import { findImageUrls, findLinkTargets, parseLessonPages } from './pages'
import { parseLesson } from './lesson'
import { hasGoal } from './plan'
import { parseRecordLink } from './record-link'

const text = '# Title\n\nWhy.\n\n## One\n\nDo it.\n\n---\n\nSee [this](#card).\n\n## Two\n\n```\n## code\n---\n```\n'
const serializePlan = (steps, version = 1) => JSON.stringify({ version, steps })
const steps = [{ agents: ['hello'], input: 'hi', see: { card: { event: 'card' } } }, {}]
const parseWithFiles = (files) =>
  parseLesson({ id: 'mine', files: { 'en.md': text, 'lesson.json': serializePlan(steps), ...files } })

test('a lesson is split into pages with a task and an explanation, but not inside a code block', () => {
  expect(parseLessonPages(text)).toEqual({
    title: 'Title',
    pages: [
      { title: 'One', task: expect.stringMatching(/^Why\.\s+Do it\.$/), explanation: 'See [this](#card).' },
      { title: 'Two', task: '```\n## code\n---\n```', explanation: '' },
    ],
  })
})

test('a separator or a heading needs no blank line before it', () => {
  expect(parseLessonPages('## One\nDo it.\n---\n<hr>\n## Two').pages).toEqual([
    { title: 'One', task: 'Do it.', explanation: '<hr>' },
    { title: 'Two', task: '', explanation: '' },
  ])
})

test('a byte order mark before the title is ignored', () => {
  expect(parseLessonPages(`\uFEFF${text}`)).toEqual(parseLessonPages(text))
})

test('findLinkTargets ignores link syntax in code', () => {
  const page = { task: '`[a](#inline)` and **[b](#bold)**', explanation: '```\n[c](#fenced)\n```\n- [d](#listed)' }
  expect(findLinkTargets(page)).toEqual(['bold', 'listed'])
})

test('a directory with only en.md is a lesson with no goals, in both languages', () => {
  const lesson = parseLesson({ id: 'notes', files: { 'en.md': 'Just words.' } })
  expect(lesson.title).toEqual({ en: 'notes', zh: 'notes' })
  expect(lesson.steps.map((step) => [step.page.zh.task, hasGoal(step)])).toEqual([['Just words.', false]])
})

test('parsing ignores line endings, trailing whitespace and letter case', () => {
  const toWindowsFormat = (file) =>
    `\r\n${file.replaceAll('\n', '\r\n').replace(/(One|Title|---(?=\r\n\r))/g, '$1 \t')}\r\n`
  const files = {
    'EN.MD': toWindowsFormat(text),
    'Lesson.JSON': toWindowsFormat(serializePlan(steps).replace('hello', 'Hello ').replace(':"card"', ':" CARD"')),
  }
  expect(parseLesson({ id: 'mine', files })).toEqual(parseWithFiles({}))
})

test.each([
  [{ 'lesson.json': '{' }, /^mine\/lesson\.json: .*JSON/],
  [{ 'lesson.json': serializePlan(steps, 2) }, /lesson\.json: .*version 2, from a newer Baton/],
  [
    { 'lesson.json': serializePlan([{ faults: { hello: ['melt'] } }]) },
    /lesson\.json: "steps\[0\]\.faults\.hello\[0\]" must be one of/,
  ],
  [
    { 'lesson.json': serializePlan([{ see: { a: { stat: 'failed' } } }]) },
    /steps\[0\]\.see\.a" has unknown fields: stat/,
  ],
  [{ 'lesson.json': serializePlan([{ see: { a: {} } }]) }, /steps\[0\]\.see\.a" must have at least one field/],
  [{ 'lesson.json': serializePlan([{ see: { a: { finding: 'no-such-rule' } } }]) }, /steps\[0\]\.see\.a\.finding/],
  [{ 'lesson.json': serializePlan([{ pick: 'a' }]) }, /steps\[0\]\.pick/],
  [{ 'lesson.json': serializePlan([{ test: 'en.md' }]) }, /steps\[0\]\.test\.file" must end with/],
  [{ 'lesson.json': serializePlan([{ test: {}, see: { a: { status: 200 } } }]) }, /test" cannot be in the same step/],
  [
    {
      'lesson.json': JSON.stringify({ version: 1, steps, aliases: { a: { name: 'A', url: 'http://u:pw@127.0.0.1' } } }),
    },
    /aliases\.a\.url" must be an http or https URL with no password/,
  ],
  [{ 'lesson.json': serializePlan([{ tab: 'card' }]) }, /steps\[0\]\.agents/],
  [{ 'lesson.json': serializePlan([{}, {}]) }, /mine\/en\.md: The link to #card/],
  [{ 'zh-CN.md': '# 标题\n## 一' }, /mine\/zh-CN\.md: .*found 1, expected 2/],
  [{ 'flow.json': '{}' }, /mine\/flow\.json: This file is not a flow/],
])('the error for an invalid lesson names the file and the field: %j', (files, message) => {
  expect(parseWithFiles(files).problem.en).toMatch(message)
})

test('the pages contain every line except headings and separators', async () => {
  const line = fc.constantFrom('# A', '## B', '---', '```', '~~~', '', 'word', '### word')
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const pageTexts = parseLessonPages(lines.join('\n')).pages.map(
        ({ task, explanation }) => `${task} ${explanation}`,
      )
      expect(pageTexts.join(' ').match(/word/g)).toEqual(lines.join(' ').match(/word/g))
    }),
  )
})

test.each([
  ['![照片](图片/课堂 照片.JPG)', ['图片/课堂 照片.JPG']],
  ['- ![](Screenshot 1 (2).png) and ![](b.png), ![]( c d.png )', ['Screenshot 1 (2).png', 'b.png', 'c d.png']],
  ['`a`\r\n![](a b.png) `b`', ['a b.png']],
  ['![](<a b.png>) ![](c.png "see d.png") ![](e%20f.png)', ['a b.png', 'c.png', 'e f.png']],
])('%j has the images %j', (markdown, expectedPaths) => {
  const imageUrls = parseLessonPages(markdown).pages.flatMap(findImageUrls)
  expect(imageUrls.map((url) => parseImageUrl(url).path)).toEqual(expectedPaths)
})

test.each(['`![](a b.png)`', '`` ` ![](a b.png)``', '```\n![](a b.png)\n```', 'Wow![1](no image)'])(
  'the text %j is not changed into an image',
  (markdown) => expect(parseLessonPages(markdown).pages[0].task).toBe(markdown),
)

test.each(readdirSync('resources/lessons'))(
  '%s links to the same matchers and specification sections in both languages',
  (id) => {
    const directory = `resources/lessons/${id}`
    const files = Object.fromEntries(
      readdirSync(directory).map((name) => [name, readFileSync(`${directory}/${name}`, 'utf8')]),
    )
    const lesson = parseLesson({ id, files, testFileNames: Object.keys(files) })
    expect(lesson.problem).toBeUndefined()
    for (const { page, see } of lesson.steps)
      for (const language of ['en', 'zh'])
        expect(new Set(findLinkTargets(page[language]))).toEqual(new Set(Object.keys(see)))
    const findCitedSections = (file) => Array.from(files[file].matchAll(/\(spec:(.+?)\)/g), ([, section]) => section)
    expect(findCitedSections('zh-CN.md')).toEqual(findCitedSections('en.md'))
    expect(Object.keys(specHeadings)).toEqual(expect.arrayContaining(findCitedSections('en.md')))
  },
)

test.each([
  ['#card', { matcherName: 'card' }],
  ['#end/status.state', { matcherName: 'end', field: { format: 'body', name: 'status.state' } }],
  ['#call/header:A2A-Version', { matcherName: 'call', field: { format: 'headers', name: 'A2A-Version' } }],
  ['spec:3.1', undefined],
])('parseRecordLink reads %s', (href, expected) => expect(parseRecordLink(href)).toEqual(expected))

test('the registry and the tools that lessons match have Chinese names', () => {
  expect(['registry', 'tools'].map((id) => getPartyName([], id).zh)).toEqual(['注册中心', 'MCP 工具'])
})

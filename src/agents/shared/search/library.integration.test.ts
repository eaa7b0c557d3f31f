import { mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../../../tests/support/cli'
import { detectLanguage } from '../text/language'
import { stripRequestPhrasing } from '../text/request-phrasing'
import { searchLibrary } from './library'

const searchTopic = (topic, directories = []) =>
  searchLibrary(
    { resourcesDir: resolve('resources'), getLibraryDirectories: () => directories },
    stripRequestPhrasing(topic),
    detectLanguage(topic),
  )

function createDirectoryWithFiles(files) {
  const directory = createTempDirectory()
  mkdirSync(join(directory, 'deep'))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content)
  return directory
}

test('every built-in note exists in both languages', () => {
  expect(readdirSync('resources/library/en')).toHaveLength(43)
  expect(readdirSync('resources/library/zh')).toEqual(readdirSync('resources/library/en'))
})

test.each([
  [
    'task-lifecycle',
    'How does an A2A task move from submitted to completed?',
    'A2A 任务如何从提交走到完成？',
    '任务状态机',
  ],
  [
    'agent-card',
    'What does an Agent Card tell a client?',
    'Agent Card 能告诉客户端什么？',
    '智能体卡片有什么用',
    'AgentCard',
  ],
  ['limits-and-alternatives', 'A2A 有哪些缺点', 'A2A vs ACP vs ANP', 'How much does A2A cost?'],
  ['limits-and-alternatives', 'Is A2A production ready?', 'Is A2A stable enough to use?', 'A2A 能用于生产环境了吗'],
  ['failure-and-cancel', 'Cancel a long running task', 'How do I stop a streaming task?', '长时间运行的任务怎么取消'],
  ['push-notifications', 'long-running tasks'],
  ['security', 'bearer tokens'],
  ['history-and-governance', 'Who controls the A2A standard these days?', 'Google and the history of A2A'],
  ['streaming', 'How does streaming work in A2A?', 'A2A 流式传输'],
  ['a2a-and-mcp', 'How is A2A different from MCP?', 'A2A 和 MCP 有什么区别？', 'write a blog post about A2A and MCP'],
  ['what-is-a2a', 'What is A2A?', '什么是Ａ２Ａ', 'a2a是啥', 'whats a2a', '帮我写一篇关于A2A协议的文章'],
  ['failure-and-cancel', 'How do I cancel a task?', '如何取消任务'],
  ['push-notifications', 'webhooks', '推送通知'],
  ['customer-support', 'multi-agent customer support', '多智能体客服'],
  ['spring-ai-alibaba', 'Spring AI Alibaba with Nacos', 'Spring AI Alibaba 与 Nacos'],
  ['rag', 'What is RAG?', '什么是 RAG'],
  ['security', 'authentication', 'A2A 如何保证安全'],
])('%s ranks first for its topic, in both languages', async (note, ...topics) => {
  for (const topic of topics) {
    const { passages, partial } = await searchTopic(topic)
    expect([passages[0].file, detectLanguage(passages[0].text), partial]).toEqual([
      `${note}.md`,
      detectLanguage(topic),
      false,
    ])
  }
})

test.each([
  'What is a credit card?',
  'best streaming movies on Netflix',
  'real estate agent fees',
  'what is it',
  'What time is it?',
  'Who owns Microsoft?',
  'History of Google',
  'origins of Java',
  '谷歌的历史',
  '手机推送怎么关闭',
  'AI 绘画工具',
  '如何做红烧肉',
  '如何完成作业',
  '信用卡怎么申请',
  'A2A adoption in Brazilian banks',
  'A2A 在医疗行业的市场规模',
])('nothing matches "%s"', async (topic) => expect((await searchTopic(topic)).passages).toEqual([]))

test('a topic about agents that a note covers only in part is a partial match', async () => {
  const { passages, partial } = await searchTopic('Does my startup need MCP?')
  expect([passages[0].file, partial]).toEqual(['a2a-and-mcp.md', true])
})

test('of a note whose title lists several subjects, only the passage on the topic is quoted', async () => {
  const { passages } = await searchTopic('Cancel a long running task')
  expect(passages.map(({ heading }) => heading)).toEqual(['Canceling a task'])
})

test('a topic with two subjects is answered from both notes', async () => {
  const { passages } = await searchTopic('Secure an A2A agent in production')
  expect(passages.map(({ heading }) => heading)).toEqual(
    expect.arrayContaining(['Securing a production deployment', 'Authentication uses ordinary web standards']),
  )
})

test.each(['en', 'zh'])('the title of each built-in note in %s finds that note first', async (language) => {
  const services = { resourcesDir: resolve('resources'), getLibraryDirectories: () => [] }
  for (const file of readdirSync(join('resources/library', language))) {
    const [, title] = /^# (.+)/m.exec(readFileSync(join('resources/library', language, file), 'utf8'))
    expect.soft((await searchLibrary(services, title, language)).passages[0]?.file, title).toBe(file)
  }
})

test("the keywords in a note's front matter find it, and are not quoted", async () => {
  const directory = createDirectoryWithFiles({ 'n.md': '---\nkeywords: apiculture\n---\n# Bees\n\nThey make honey.' })
  expect((await searchTopic('apiculture', [directory])).passages).toMatchObject([{ text: 'They make honey.' }])
})

test('a byte order mark, CRLF, trailing spaces and front matter do not change the passages', async () => {
  const note = '# Bees\n\n## Wintering\n\nHoneybees cluster in winter.\nThey eat their stores.\n'
  const fileVariants = {
    'clean.md': note,
    'WINDOWS.MD': `\ufeff${note.replaceAll('\n', '\r\n')}`,
    'deep/Spaces.Txt': `\n\n${note.replaceAll('\n', '  \n')}\n\n`,
    'front.md': `---\ntags: x\n---\n${note}`,
  }
  for (const [name, content] of Object.entries(fileVariants))
    expect(
      (await searchTopic('honeybees in winter', [createDirectoryWithFiles({ [name]: content })])).passages,
    ).toMatchObject([
      { title: 'Bees', heading: 'Wintering', text: 'Honeybees cluster in winter.\nThey eat their stores.' },
    ])
})

test('a changed file is read again', async () => {
  const directory = createDirectoryWithFiles({ 'tea.txt': '龙井茶产于杭州。' })
  expect((await searchTopic('龙井茶产于哪里', [directory])).passages[0].text).toBe('龙井茶产于杭州。')
  writeFileSync(join(directory, 'tea.txt'), '龙井茶产于浙江杭州。')
  expect((await searchTopic('龙井茶产于哪里', [directory])).passages[0].text).toBe('龙井茶产于浙江杭州。')
})

test('a missing directory and a file that is not UTF-8 are reported, and the rest is searched', async () => {
  const directory = createDirectoryWithFiles({ 'gbk.txt': Buffer.from([0xc1, 0xfa, 0xbe, 0xae]) })
  const { passages, unreadablePaths } = await searchTopic('Agent Card', [directory, join(directory, 'gone')])
  expect(unreadablePaths).toEqual([join(directory, 'gone'), join(directory, 'gbk.txt')])
  expect(passages).toHaveLength(3)
})

test('a library over the size limit is rejected before it is read', async () => {
  const directory = createDirectoryWithFiles({ 'huge.txt': '' })
  truncateSync(join(directory, 'huge.txt'), 33 * 2 ** 20)
  await expect(searchTopic('anything', [directory])).rejects.toThrow('more than 32 MB')
})

test('hidden files, node_modules and linked directories are skipped, and a file listed twice is read once', async () => {
  const note = 'Honeybees cluster in winter.'
  const directory = createDirectoryWithFiles({ 'deep/bees.md': note, '.hidden.md': note })
  for (const name of ['.git', 'node_modules', 'deep/node_modules']) {
    mkdirSync(join(directory, name))
    writeFileSync(join(directory, name, 'skipped.md'), note)
  }
  symlinkSync(createDirectoryWithFiles({ 'linked.md': note }), join(directory, 'deep/link'), 'junction')
  const { passages, unreadablePaths } = await searchTopic('honeybees', [directory, join(directory, 'deep')])
  expect(passages.map(({ path }) => path)).toEqual([join(directory, 'deep', 'bees.md')])
  expect(unreadablePaths).toEqual([])
})

test.each([
  ['How do I become a real estate agent?', []],
  ['Does LangGraph support A2A?', ['langgraph.md']],
  ['multi-agent customer support', ['customer-support.md']],
])('one word of a compound term does not select a note for "%s"', async (topic, expectedFiles) => {
  const { passages } = await searchTopic(topic)
  expect([...new Set(passages.map(({ file }) => file))]).toEqual(expectedFiles)
})

test.each([
  ['Why not just use REST APIs between agents?', 'A plain REST API is enough when'],
  ['为什么不直接用 REST API', '普通的 REST API 就够了'],
])('"%s" finds the comparison with a plain API', async (topic, expectedText) => {
  const { passages } = await searchTopic(topic)
  expect(passages.map(({ text }) => text).join('\n')).toContain(expectedText)
})

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createHttpRequest, readAllFiles, sendAndWait, startHost, startPeer } from '../../../tests/support/host'
import { pngBytes, serializePlan, writeLessonRoot } from '../../../tests/support/lessons'
import { startClass } from '../../../tests/support/sharing'
import { getSecretScope } from '../../core/host-api/custom-agent'
import { parseLesson } from '../../core/lessons/lesson'

const helloFlow = readFileSync('resources/flows/hello.json', 'utf8')
const createTestText = (target, turn = 'send: world') =>
  `version: 1\n${target}\ntests:\n  - name: greets\n    turns:\n      - { ${turn}, expect: { contains: world } }\n`

const lessonFiles = {
  'en.md': '# Mine\n## One\n![Plan](images/a%20b.png) ![Remote](http://127.0.0.1:9/x.png)\n',
  'zh-CN.md': '# 我的\n## 一\n<p>\n![图](图.svg)\n',
  'lesson.json': serializePlan([{ test: 'greets.test.yaml' }]),
  'flow.json': helloFlow,
  'greets.test.yaml': createTestText('flow: ./flow.json', 'send: world, files: [data/order.txt]'),
  'images/a b.png': pngBytes,
  '图.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
  'data/order.txt': 'A1001',
}

/** Starts a host that has `files` as the lesson `mine`, with `outside.png` beside its directory. */
async function startTeacherHost(files) {
  const entries = Object.entries(files).map(([name, content]) => [`mine/${name}`, content])
  const root = writeLessonRoot({ ...Object.fromEntries(entries), 'outside.png': pngBytes })
  const host = await startHost()
  await host.call('settings.save', { settings: { lessonFolders: [root] } })
  return host
}

const exportBundle = async (host, id = 'mine') => (await host.call('lessons.export', { id })).bundle
const importBundle = (host, bundle, onConflict = undefined) =>
  host.call('lessons.import', { fileName: 'mine.json', text: JSON.stringify(bundle), onConflict })
const findLesson = async (host, id) => parseLesson((await host.call('lessons.list')).find((lesson) => lesson.id === id))
const createBundle = (id, title) => ({ format: 'baton-lesson', version: 1, id, files: { 'en.md': `# ${title}` } })

test('another Baton imports a lesson with its images, languages, flow and test, and no other file', async () => {
  const teacher = await startTeacherHost({ ...lessonFiles, 'answers.txt': 'private', 'other.test.yaml': 'private' })
  const student = await startHost()
  expect(await importBundle(student, await exportBundle(teacher))).toEqual({ id: 'mine' })

  expect(await findLesson(student, 'mine')).toEqual({ ...(await findLesson(teacher, 'mine')), isImported: true })
  const directory = join(student.dataDir, 'lessons', 'mine')
  for (const [path, content] of Object.entries(lessonFiles).filter(([name]) => name !== 'flow.json'))
    expect(readFileSync(join(directory, path)), path).toEqual(Buffer.from(content))
  expect(readAllFiles(directory)).not.toContain('private')
  expect(await student.call('lessons.readImage', { id: 'mine', url: 'images/a%20b.png' })).toEqual({
    dataUrl: `data:image/png;base64,${pngBytes.toString('base64')}`,
  })
})

test('every built-in lesson is exported unchanged', async () => {
  const host = await startHost()
  for (const { id, files } of await host.call('lessons.list'))
    expect(await host.call('lessons.export', { id }), id).toMatchObject({ bundle: { files }, maskedCount: 0 })
})

test.each([
  ['../outside.png', /must be a relative path inside/],
  ['link.png', /is a link to a file outside the lesson’s directory/],
  ['parent/outside.png', /is a link to a file outside/],
  ['missing.png', /there is no such file/],
  ['large.png', /larger than the limit of 8 MB/],
  ['en.md', /is not an image/],
])('the image %s is neither shown nor exported', async (url, expected) => {
  const host = await startTeacherHost({
    'en.md': `![](${url})`,
    'link.png': { linkTarget: '../outside.png' },
    parent: { linkTarget: '..' },
    'large.png': Buffer.alloc(2 ** 23 + 1),
  })
  await expect(host.call('lessons.readImage', { id: 'mine', url })).rejects.toThrow(expected)
  await expect(exportBundle(host)).rejects.toThrow(expected)
})

test('an export has an alias for a connected agent, and none of the credentials', async () => {
  const peer = await startPeer()
  const secrets = ['stored-agent-7c1d90', 'flowPassword1', 'queryKey123456', 'sk-Abcdefgh1234567890']
  const host = await startTeacherHost({
    'en.md': `Use ${secrets[0]} or ${secrets[3]}. ![](a.svg)`,
    'a.svg': `<svg><text>${secrets[0]}</text></svg>`,
    'lesson.json': serializePlan([{ agents: ['shop', 'hello'], test: 'a.test.yaml' }]),
    'flow.json': helloFlow.replace('"agent": "hello"', `"agent": "user:${secrets[1]}@127.0.0.1:${peer.port}"`),
    'a.test.yaml': createTestText(`agent: ${peer.origin}/?api_key=${secrets[2]}`),
  })
  const credential = { scheme: { type: 'bearer', token: secrets[0] }, headers: [] }
  await host.call('agents.saveRemote', { url: peer.origin, name: 'Shop', credential })

  const student = await startHost()
  const { bundle, maskedCount } = await host.call('lessons.export', { id: 'mine' })
  await importBundle(student, bundle)
  expect(secrets.filter((secret) => readAllFiles(student.dataDir).includes(secret))).toEqual([])
  expect(maskedCount).toBe(1)
  expect((await findLesson(student, 'mine')).aliases).toEqual({
    shop: { name: { en: 'Shop', zh: 'Shop' }, url: expect.stringContaining(peer.origin) },
  })
  const bundleWithContent = JSON.stringify(await host.call('lessons.export', { id: 'mine', keepContent: true }))
  expect(secrets.filter((secret) => bundleWithContent.includes(secret))).toEqual([secrets[3]])
  expect(peer.requests).toEqual([])
})

test('an export masks the stored secret of an MCP server', async () => {
  const peer = await startPeer()
  const host = await startTeacherHost({ 'en.md': 'Enter tool-secret-value.' })
  const server = { transport: 'http', target: `${peer.origin}/mcp`, secretNames: ['X-Api-Key'] }
  const custom = { name: 'Own', skill: 'Tools', instructions: '', streaming: true, delegates: [], servers: [server] }
  const secrets = { [getSecretScope(server)]: [['X-Api-Key', 'tool-secret-value']] }
  await host.call('agents.saveCustom', { custom, secrets })
  expect((await exportBundle(host)).files['en.md']).toMatch(/^Enter MASKED_\w+\.$/)
})

test('an export masks the tokens of a sign-in, and a stored secret in each form in which it is sent', async () => {
  const peer = await startPeer()
  const session = { metadata: {}, accessToken: 'access-7c1d90aa', refreshToken: 'refresh-5e2f81bb' }
  const secrets = [
    session.accessToken,
    session.refreshToken,
    btoa('ada:lovelace'),
    'pasted-3d4e5f',
    'header-9a8b7c',
    'phrase-1f2e3d',
  ]
  const host = await startTeacherHost({ 'en.md': secrets.join('\n') })
  await host.credentials.sessions.set('a', session)
  for (const fields of [
    { scheme: { type: 'sign-in', flow: 'browser', clientId: 'baton', sessionId: 'a' } },
    { scheme: { type: 'basic', user: 'ada', password: 'lovelace' } },
    { scheme: { type: 'bearer', token: 'Bearer pasted-3d4e5f' } },
    { headers: [['Authorization', 'Bearer header-9a8b7c']] },
    { certificate: { certificateFile: '', passphrase: 'phrase-1f2e3d' } },
  ]) {
    const { id } = await host.call('agents.saveRemote', { url: peer.origin })
    await host.credentials.set(id, { credential: { headers: [], ...fields }, origins: [peer.origin] })
  }
  const { bundle } = await host.call('lessons.export', { id: 'mine', keepContent: true })
  expect(bundle.files['en.md'].split('\n')).toEqual(secrets.map(() => expect.stringMatching(/^MASKED_\w+$/)))
})

test('an export masks the token of a student and the access token of an OAuth2 client', async () => {
  const { host, joinAs } = await startClass()
  const { token: studentToken } = await joinAs('Ada')
  const accessToken = 'issued-7c1d90aa'
  const peer = await startPeer((request, response) => response.end(JSON.stringify({ access_token: accessToken })))
  const scheme = { type: 'oauth2', tokenUrl: `${peer.origin}/token`, clientId: 'baton', clientSecret: 'secret-5e2f81' }
  const { id } = await host.call('agents.saveRemote', { url: peer.origin, credential: { scheme, headers: [] } })
  await sendAndWait(host.createTrace('conversation', 'test'), createHttpRequest(peer.origin, { to: id }))
  const root = writeLessonRoot({ 'mine/en.md': `Send ${studentToken} or ${accessToken}.` })
  await host.call('settings.save', { settings: { lessonFolders: [root] } })
  const { bundle } = await host.call('lessons.export', { id: 'mine', keepContent: true })
  expect(bundle.files['en.md']).toMatch(/^Send MASKED_\w{8} or MASKED_\w{8}\.$/)
})

test('an export masks the secret columns of a table that a test sends, and the text of an invalid table', async () => {
  const host = await startTeacherHost({
    ...lessonFiles,
    'greets.test.yaml': createTestText('agent: hello', 'send: world, files: [users.csv, invalid.csv]'),
    'users.csv': 'Name,Password\nAda,lovelace\n',
    'invalid.csv': 'a,b\n"sk-Abcdefgh1234567890,1\n',
  })
  const { bundle, maskedCount } = await host.call('lessons.export', { id: 'mine' })
  expect(atob(bundle.assets['users.csv'])).toMatch(/^"Name","Password"\r\n"Ada","MASKED_\w{8}"\r\n$/)
  expect(atob(bundle.assets['invalid.csv'])).toMatch(/^a,b\n"MASKED_\w{8},1\n$/)
  expect(maskedCount).toBe(2)
})

test('an import replaces only an imported lesson, and only on request', async () => {
  const host = await startTeacherHost({ 'en.md': '# Mine' })
  const getTitle = async (id) => (await findLesson(host, id)).title.en
  await importBundle(host, createBundle('new', 'First'))
  expect(await importBundle(host, createBundle('NEW', 'Second'))).toEqual({
    id: 'new',
    conflict: { isReplaceable: true },
  })
  expect(await importBundle(host, createBundle('new', 'Second'), 'keep-both')).toEqual({ id: 'new-2' })
  expect([await getTitle('new'), await getTitle('new-2')]).toEqual(['First', 'Second'])
  await importBundle(host, createBundle('new', 'Third'), 'replace')
  expect(await getTitle('new')).toBe('Third')

  for (const id of ['mine', '01-card']) {
    expect(await importBundle(host, createBundle(id, 'X'), 'replace')).toEqual({
      id,
      conflict: { isReplaceable: false },
    })
    await expect(host.call('lessons.remove', { id })).rejects.toThrow('is not an imported lesson')
  }
  await host.call('lessons.remove', { id: 'new-2' })
  expect(readdirSync(join(host.dataDir, 'lessons'))).toEqual(['new'])
})

test('a replacement that cannot be written keeps the lesson', async () => {
  const host = await startHost()
  await importBundle(host, createBundle('new', 'First'))
  // a.png cannot be both a file and a directory.
  const bundle = {
    ...createBundle('new', 'Second\n![](a.png) ![](a.png/b.png)'),
    assets: { 'a.png': '', 'a.png/b.png': '' },
  }
  await expect(importBundle(host, bundle, 'replace')).rejects.toThrow('Could not write to')
  expect((await findLesson(host, 'new')).title.en).toBe('First')
  expect(readdirSync(join(host.dataDir, 'lessons'))).toEqual(['new'])
})

test.each([
  [{ format: undefined }, /^mine\.json: This is not an exported lesson/],
  [{ version: 2 }, /version 2, from a newer Baton/],
  [{ id: '../flows' }, /"id" must be a valid directory name/],
  [{ files: { 'en.md': '', '../settings.json': '' } }, /“\.\.\/settings\.json”, which the lesson does not use/],
  [{ assets: { '../a.png': '' } }, /which the lesson does not use/],
  [{ files: { 'en.md': '![](../a.png)' }, assets: { '../a.png': '' } }, /must be a relative path inside/],
  [
    { files: { 'en.md': '', 'lesson.json': serializePlan([{ test: '../a.test.yaml' }]), '../a.test.yaml': '' } },
    /not beside/,
  ],
  [{ files: { 'en.md': '![](a.png)' } }, /uses a\.png, which is not in "assets"/],
  [{ files: { 'en.md': '![](a.png)' }, assets: { 'a.png': 'not base64' } }, /a\.png.*must have the format base64/],
  [{ files: { 'en.md': '', 'lesson.json': '{' } }, /lesson\.json: .*JSON/],
])('an import of %j is rejected and writes nothing', async (fields, expected) => {
  const host = await startHost()
  await expect(importBundle(host, { ...createBundle('new', 'A'), ...fields })).rejects.toThrow(expected)
  expect(readdirSync(host.dataDir)).not.toContain('lessons')
})

test('a lesson’s test runs against the step’s agent or flow, never against the file’s own', async () => {
  const peer = await startPeer()
  const host = await startTeacherHost({
    'en.md': '# Mine',
    'agent.test.yaml': createTestText(`agent: ${peer.origin}`),
    'flow.test.yaml': createTestText('flow: ./flow.json'),
    'flow.json': helloFlow.replace('"agent": "hello"', `"agent": "${peer.origin}"`),
  })
  const runTest = (fileName, targets) => host.call('lessons.runTest', { runId: 'a', id: 'mine', fileName, ...targets })
  expect(await runTest('agent.test.yaml', { agentId: 'hello' })).toMatchObject({
    passed: true,
    tests: [{ agent: 'hello' }],
  })
  expect(await runTest('flow.test.yaml', { flowId: 'hello' })).toMatchObject({
    passed: true,
    tests: [{ agent: 'flow hello' }],
  })
  await expect(runTest('agent.test.yaml', { flowId: 'hello' })).rejects.toThrow('This test needs an agent')
  await expect(runTest('flow.test.yaml', { agentId: 'hello' })).rejects.toThrow('This test needs a flow')
  expect(peer.requests).toEqual([])
})

test('a lesson’s test can be canceled while the agent does not respond', async () => {
  const peer = await startPeer(() => {})
  const host = await startTeacherHost({ 'en.md': '# Mine', 'a.test.yaml': createTestText('') })
  const { id: agentId } = await host.call('agents.saveRemote', { url: peer.origin })
  const report = host.call('lessons.runTest', { runId: 'a', id: 'mine', fileName: 'a.test.yaml', agentId })
  await expect.poll(() => peer.requests.length).toBeGreaterThan(0)
  await host.call('lessons.cancelTest', { runId: 'a' })
  expect(await report).toMatchObject({ canceled: true, tests: [] })
  expect(await host.call('lessons.waitForTest', { runId: 'a' })).toEqual({ report: await report })
  expect(await host.call('lessons.waitForTest', { runId: 'unknown' })).toEqual({ report: undefined })
})

import { readFileSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { startPeer } from '../../support/host'
import { pngBytes, serializePlan, writeLessonRoot } from '../../support/lessons'
import { browserTest, openWindow } from '../../support/window'
import { createCard, getButton, getField, selectMenuItem } from '../window/helpers'
import {
  clickNext,
  clickRun,
  getGoalStatus,
  getLessonList,
  getLessonPanel,
  leaveLesson,
  showSection,
  startLesson,
  waitForGoal,
  waitForStep,
} from './helpers'

const TEST_TEXT = 'version: 1\ntests:\n  - name: greets\n    turns: [{ send: moon, expect: { contains: moon } }]\n'

function createLessonFiles(origin) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1" onload="fetch('${origin}/script')"><image href="${origin}/image"/></svg>`
  const steps = [
    { agents: ['shop'], tab: 'card' },
    { input: 'moon', see: { end: { to: 'shop', answer: 'sun' } } },
    { test: 'greets.test.yaml' },
  ]
  return {
    'shop/en.md': `# Shop\n## Look\n![Dot](images/a dot.png) ![Map](map.svg) ![Far](${origin}/far.png) <script>x</script>\n## Ask\nRun.\n---\n[The answer](#end) is here.\n## Test\nTest it.`,
    'shop/zh-CN.md':
      '# 商店\n## 看\n![点](images/a dot.png)\n## 问\n**运行。**然后\n---\n[回答](#end)在这里。\n## 测\n测试。',
    'shop/lesson.json': serializePlan(steps, { aliases: { shop: { name: 'The shop', url: origin } } }),
    'shop/greets.test.yaml': TEST_TEXT,
    'shop/images/a dot.png': pngBytes,
    'shop/map.svg': svg,
  }
}

async function saveDownload(page, startDownload) {
  const [download] = await Promise.all([page.waitForEvent('download'), startDownload()])
  const path = join(createTempDirectory(), download.suggestedFilename())
  await download.saveAs(path)
  return path
}

async function importLesson(page, path) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), getButton(page, 'Import a lesson').click()])
  await chooser.setFiles(path)
}

const countDecodedImages = (scope) =>
  scope.locator('img').evaluateAll((images) => images.filter((image) => image.naturalWidth > 0).length)

browserTest(
  'a teacher’s lesson is exported, printed, imported and finished with an agent that the learner selects',
  { timeout: 180_000 },
  async () => {
    const peer = await startPeer()
    const dataDir = createTempDirectory()
    const lessonFolders = [writeLessonRoot(createLessonFiles(peer.origin))]
    writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, lessonFolders }))
    const { page, context } = await openWindow({ env: { BATON_DATA_DIR: dataDir }, reducedMotion: 'reduce' })
    await showSection(page, 'Learn')
    const lessonPath = await saveDownload(page, () => selectMenuItem(page, 'Actions for Shop', 'Export as a file'))
    async function saveHandout(configure) {
      await selectMenuItem(page, 'Actions for Shop', 'Save a handout…')
      await configure()
      return saveDownload(page, () => getButton(page, 'Save').click())
    }
    const chineseHandout = readFileSync(
      await saveHandout(() => getField(page.getByRole('dialog'), 'Language').selectOption('zh')),
      'utf8',
    )
    expect(chineseHandout).toMatch(/lang="zh-CN"[^]*<strong>运行。<\/strong>然后[^]*回答[^]*contains: moon/)
    const handoutPath = await saveHandout(() => page.getByRole('switch', { name: 'Include the explanations' }).click())
    const handout = await context.newPage()
    await handout.goto(pathToFileURL(handoutPath).href)
    expect([await countDecodedImages(handout), await handout.locator('script').count()]).toEqual([2, 0])
    expect(await handout.locator('body').innerText()).toMatch(
      /2\. Ask\s+Run\.\s+Input\s+moon\s+What did you see\?\s+3\. Test/,
    )
    await handout.close()

    await page.goto((await serveBaton()).url)
    await showSection(page, 'Learn')
    await importLesson(page, lessonPath)
    await getButton(getLessonList(page), 'Shop').waitFor()
    await importLesson(page, lessonPath)
    await getButton(page.getByRole('dialog', { name: 'This lesson already exists' }), 'Replace').click()
    await importLesson(page, lessonPath)
    await getButton(page.getByRole('dialog'), 'Keep both').click()
    await selectMenuItem(page, 'Actions for Shop · shop-2', 'Delete')
    await getButton(page.getByRole('dialog'), 'Delete').click()
    await getButton(getLessonList(page), 'Shop').waitFor()
    await startLesson(page, 'Shop')
    await expect.poll(() => countDecodedImages(getLessonPanel(page))).toBe(2)
    await getButton(page, 'Map').click()
    await expect.poll(() => countDecodedImages(page.getByRole('dialog'))).toBe(1)
    await page.keyboard.press('Escape')
    expect(peer.requests).toEqual([])

    await getButton(page, 'Connect this agent').click()
    await expect.poll(() => peer.requests[0]?.url).toBe('/.well-known/agent-card.json')
    await clickNext(page)
    await waitForStep(page, 'Shop', 2)
    await page.getByRole('region', { name: 'Canvas' }).getByText('The shop', { exact: true }).waitFor()
    await getField(getLessonPanel(page), 'The shop').selectOption('hello')
    await getButton(page, 'Use this agent').click()
    await page.getByRole('region', { name: 'Canvas' }).getByText('Hello', { exact: true }).waitFor()
    await waitForStep(page, 'Shop', 2)
    await clickRun(page)
    await getGoalStatus(page).getByText('ended without an answer that contains “sun”').waitFor()
    await getField(page, 'Flow input').fill('Sun')
    await clickRun(page)
    await waitForGoal(page)

    await clickNext(page)
    await waitForStep(page, 'Shop', 3)
    await page.reload()
    await waitForStep(page, 'Shop', 3)
    await getButton(page, 'Run the test').click()
    await getGoalStatus(page).getByText('The test passed').waitFor()
    await leaveLesson(page)
    await selectMenuItem(page, 'Actions for Shop', 'Delete')
    await getButton(page.getByRole('dialog'), 'Delete').click()
    await getLessonList(page).getByText('Shop').waitFor({ state: 'detached' })
  },
)

browserTest(
  'an agent is selected without scrolling, and its test survives a reload',
  { timeout: 120_000 },
  async () => {
    const answerPermission = Promise.withResolvers()
    const peer = await startPeer(async (request, response) => {
      response.setHeader('Content-Type', 'application/json')
      if (request.method === 'GET') return response.end(JSON.stringify(createCard(peer.origin, { capabilities: {} })))
      await answerPermission.promise
      const result = { kind: 'message', role: 'agent', messageId: 'm', parts: [{ kind: 'text', text: 'moon' }] }
      response.end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(request.body).id, result }))
    })
    const aliases = { shop: { name: 'The shop', url: peer.origin } }
    const files = {
      'en.md': `# Shop\n## Test\n${'A paragraph.\n\n'.repeat(50)}`,
      'lesson.json': serializePlan([{ agents: ['shop'], test: 'greets.test.yaml' }], { aliases }),
      'greets.test.yaml': TEST_TEXT,
    }
    const lessonPath = join(createTempDirectory(), 'shop.json')
    writeFileSync(lessonPath, JSON.stringify({ format: 'baton-lesson', version: 1, id: 'shop', files }))
    const { page } = await openWindow({ reducedMotion: 'reduce' })
    await showSection(page, 'Learn')
    await importLesson(page, lessonPath)
    await startLesson(page, 'Shop')
    const { y, height } = await getButton(page, 'Connect this agent').boundingBox()
    expect(y + height).toBeLessThan(page.viewportSize().height)
    await getButton(page, 'Connect this agent').click()
    await getGoalStatus(page).getByText('Waiting for you to run the test').waitFor()

    const countMessages = () => peer.requests.filter(({ method }) => method === 'POST').length
    await getButton(page, 'Run the test').click()
    await expect.poll(countMessages, { timeout: 20_000 }).toBe(1)
    await page.reload()
    await getGoalStatus(page).getByText('The test is running').waitFor()
    answerPermission.resolve()
    await getGoalStatus(page).getByText('The test passed').waitFor()
    await page.reload()
    await getButton(getLessonPanel(page), 'Passed: greets').waitFor()
    expect(countMessages()).toBe(1)
  },
)

browserTest('a step that expects a failing test is not done while the agent gives no answer', async () => {
  let isDown = true
  const peer = await startPeer((request, response) => {
    if (isDown) return response.writeHead(503).end()
    response.setHeader('Content-Type', 'application/json')
    if (request.method === 'GET') return response.end(JSON.stringify(createCard(peer.origin, { capabilities: {} })))
    const result = { kind: 'message', role: 'agent', messageId: 'm', parts: [{ kind: 'text', text: 'sun' }] }
    response.end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(request.body).id, result }))
  })
  const steps = [{ agents: ['shop'], test: { file: 'greets.test.yaml', outcome: 'failed' } }]
  const lessonRoot = writeLessonRoot({
    'shop/en.md': '# Shop\n## Test\nTest it.',
    'shop/lesson.json': serializePlan(steps, { aliases: { shop: { name: 'The shop', url: peer.origin } } }),
    'shop/greets.test.yaml': TEST_TEXT,
  })
  const dataDir = createTempDirectory()
  writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, lessonFolders: [lessonRoot] }))
  const { page } = await openWindow({ env: { BATON_DATA_DIR: dataDir }, reducedMotion: 'reduce' })
  await startLesson(page, 'Shop')
  await getButton(page, 'Connect this agent').click()
  await getButton(page, 'Run the test').click()
  await expect.poll(() => getGoalStatus(page).innerText()).toContain('The agent gave no answer')
  isDown = false
  await getButton(page, 'Run the test').click()
  await expect.poll(() => getGoalStatus(page).innerText()).toContain('The test failed, as expected')
})

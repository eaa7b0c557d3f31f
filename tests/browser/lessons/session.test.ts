import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { getRowWithText } from '../log/helpers'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { readAllFiles } from '../../support/host'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField } from '../window/helpers'
import {
  waitForStep,
  getGoalStatus,
  leaveLesson,
  getLessonPanel,
  getLessonList,
  clickNext,
  clickRun,
  showSection,
  startLesson,
  waitForGoal,
} from './helpers'

const pollOptions = { timeout: 20_000 }
const fetchCard = (host, id) => fetch(`${host.agents[id]}/.well-known/agent-card.json`)
const requiresToken = async (host) => 'securitySchemes' in (await (await fetchCard(host, 'hello')).json())
const listStoredFiles = (dataDir) =>
  readdirSync(dataDir, { recursive: true }).filter((path) => /^(flows|agents)\W/.test(path))

browserTest('leaving a lesson restores the user’s faults, flow and prompt, also after a reload', async () => {
  const dataDir = createTempDirectory()
  const { page, host } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
  await page.getByRole('navigation').locator('[data-agent-id=writer]').click()
  await page.getByRole('tab', { name: 'Faults' }).click()
  await page.getByRole('switch', { name: 'Hide the card' }).click()
  await getField(page, 'Flow input').fill('my own topic')

  await startLesson(page, 'Authentication')
  expect([await requiresToken(host), (await fetchCard(host, 'writer')).status]).toEqual([true, 200])
  await page.getByText('Fault: Demand a token').waitFor()
  await leaveLesson(page)
  expect(await getField(page, 'Flow input').inputValue()).toBe('my own topic')

  await startLesson(page, 'Authentication')
  await clickRun(page)
  await waitForGoal(page)
  await page.reload()
  await waitForStep(page, 'Authentication', 1)
  await getLessonPanel(page).getByRole('link', { name: 'HTTP 401' }).click()
  await page.getByRole('complementary').getByText('UNAUTHENTICATED').waitFor()
  expect(listStoredFiles(dataDir)).toHaveLength(2)

  await leaveLesson(page)
  await expect.poll(() => listStoredFiles(dataDir), pollOptions).toEqual([])
  expect([await requiresToken(host), (await fetchCard(host, 'writer')).status]).toEqual([false, 404])
  await getButton(page, 'Research and write').first().waitFor()
  expect(await getLessonList(page).getByRole('img', { name: 'Done' }).count()).toBe(0)
})

browserTest('a step waits for the paced display, and leaving cancels a task that would never end', async () => {
  const dataDir = createTempDirectory()
  const { page, host } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
  await startLesson(page, 'The smallest stream')
  await getField(page, 'Pace').selectOption({ label: 'Pace: slow' })
  await clickRun(page)
  await waitForGoal(page)
  expect(await getRowWithText(page, 'status-update').count()).toBe(1)
  await leaveLesson(page)

  // ListTasks does not show Baton's tasks to another caller, so their ids are taken from the stored traces.
  const getTaskState = async (id) => {
    const response = await fetch(`${host.agents.hello}/a2a/rest/tasks/${id}`, { headers: { 'A2A-Version': '1.0' } })
    return (await response.json()).status?.state
  }
  const listTaskStates = () => {
    const matches = readAllFiles(join(dataDir, 'traces')).matchAll(/taskId\W+([\da-f-]{36})/g)
    const taskIds = new Set(matches.map(([, id]) => id))
    return Promise.all([...taskIds].map(getTaskState))
  }
  await startLesson(page, 'Cancel, reject and fail')
  await clickRun(page)
  await expect.poll(listTaskStates, pollOptions).toContain('TASK_STATE_WORKING')
  await leaveLesson(page)
  await expect.poll(listTaskStates, pollOptions).toContain('TASK_STATE_CANCELED')
})

browserTest('a second window restores the host state only after the lesson’s window is closed', async () => {
  const dataDir = createTempDirectory()
  const { page, host, context } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
  await startLesson(page, 'Message, Task, Artifact, Part')
  await clickRun(page)
  await waitForGoal(page)
  await leaveLesson(page)
  await startLesson(page, 'Authentication')

  const second = await context.newPage()
  await second.goto(host.url)
  await showSection(second, 'Learn')
  await getLessonList(second)
    .getByText(/^1 of \d+ done$/)
    .waitFor()
  expect(await requiresToken(host)).toBe(true)

  await page.close()
  await expect.poll(() => second.evaluate(async () => (await navigator.locks.query()).held), pollOptions).toEqual([])
  await second.reload()
  await expect.poll(() => listStoredFiles(dataDir), pollOptions).toEqual([])
  expect(await requiresToken(host)).toBe(false)
})

browserTest(
  'a second Baton removes a lesson’s flow and connection only after the lesson’s Baton has stopped',
  async () => {
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page, host, context } = await openWindow({ env })
    await startLesson(page, 'Authentication')
    const lessonFiles = listStoredFiles(env.BATON_DATA_DIR)
    expect(lessonFiles).toHaveLength(2)

    const second = await context.newPage()
    await second.goto((await serveBaton(env)).url)
    await startLesson(second, 'The smallest stream')
    await leaveLesson(second)
    await expect.poll(() => listStoredFiles(env.BATON_DATA_DIR), pollOptions).toEqual(lessonFiles)

    await host.stop('SIGKILL')
    await second.reload()
    await expect.poll(() => listStoredFiles(env.BATON_DATA_DIR), pollOptions).toEqual([])
  },
)

browserTest('a lesson directory adds lessons, and an invalid lesson does not hide the others', async () => {
  const [dataDir, directory] = [createTempDirectory(), createTempDirectory()]
  const lessons = {
    notes: { 'en.md': '\uFEFF# Notes\r\n\r\n## Read\r\n<b>Bold</b> [x](javascript:alert(1))\r\n## More\r\nThe end.' },
    broken: { 'en.md': '# Broken', 'lesson.json': '{"version": 1, "steps": [{"mode": "shout"}]}' },
    stranger: { 'en.md': '# Stranger', 'lesson.json': '{"version": 1, "steps": [{"agents": ["nobody"]}]}' },
    own: {
      'en.md': '# Own flow\n## Go\nRun it.\n---\n[Done](#end)',
      'lesson.json': '{"version": 1, "steps": [{"see": {"end": {"to": "hello", "state": "completed"}}}]}',
      'flow.json': readFileSync('resources/flows/hello.json', 'utf8'),
    },
  }
  for (const [id, files] of Object.entries(lessons)) {
    mkdirSync(join(directory, id))
    for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, id, name), text)
  }
  writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, lessonFolders: [directory] }))
  const { page } = await openWindow({ host: await serveBaton({ BATON_DATA_DIR: dataDir }) })

  await showSection(page, 'Learn')
  expect(await getLessonList(page).getByRole('alert').innerText()).toMatch(
    /broken\/lesson\.json: "steps\[0\]\.mode" must be one of/,
  )
  await getButton(getLessonList(page), 'Stranger').click()
  await page.getByText('names the agent “nobody”').first().waitFor()

  await startLesson(page, 'Notes')
  await getLessonPanel(page).getByText('<b>Bold</b>').waitFor()
  expect([await getLessonPanel(page).getByRole('link').count(), await getGoalStatus(page).count()]).toEqual([0, 0])
  await clickNext(page)
  await getLessonPanel(page).getByText('The end.').waitFor()
  await leaveLesson(page)

  await startLesson(page, 'Own flow')
  await clickRun(page)
  await waitForGoal(page)
})

browserTest('the Chinese prompts produce the results that the lessons describe', async () => {
  const { page } = await openWindow({ locale: 'zh-CN' })
  const lesson = page.getByRole('region', { name: '当前课程' })
  await showSection(page, '学习')
  async function playLesson(title, action, steps, expectedText) {
    await getButton(page, title).click()
    for (let step = 1; step <= steps; step++) {
      await lesson.getByText(`第 ${step} / `).waitFor()
      await getButton(page, action).click()
      await lesson.getByText('已在追踪中出现').waitFor()
      expect(await lesson.innerText()).not.toContain('**')
      if (step < steps) await getButton(lesson, '下一步').click()
    }
    await page.getByRole('complementary').getByText(expectedText).first().waitFor()
    await getButton(page, '退出课程').click()
  }
  await playLesson('交接，以及如实的来源', '运行', 2, '没有关于“酸面包烘焙温度”的内容')
  await playLesson('委派', '运行', 1, '可以申请')
  await playLesson('当智能体反问你', '发送', 3, '请告诉我订单号')
})

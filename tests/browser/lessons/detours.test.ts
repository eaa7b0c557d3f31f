import { expect } from 'vitest'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField } from '../window/helpers'
import {
  clickNext,
  clickRun,
  clickSend,
  enablePush,
  getGoalStatus,
  getLessonPanel,
  leaveLesson,
  resetStep,
  runPaletteCommand,
  showSection,
  startLesson,
  waitForGoal,
  waitForStep,
} from './helpers'

const getInspector = (page) => page.getByRole('complementary')
const getComposer = (page) => getInspector(page).locator('textarea')
const waitForStatus = (page, text) => getGoalStatus(page).getByText(text).waitFor()

async function openAgentTab(page, agentId, tab) {
  await showSection(page, 'Build')
  await page.getByRole('navigation').locator(`[data-agent-id=${agentId}]`).click()
  await page.getByRole('tab', { name: tab }).click()
}

browserTest('a step names what a detour left missing, and can then be finished', { timeout: 180_000 }, async () => {
  const { page } = await openWindow()
  await startLesson(page, 'Push notifications')
  await getField(page, 'Pace').selectOption('off')
  await clickSend(page)
  await waitForStatus(page, 'That attempt ended without a push notification (expected state: Completed).')
  await getComposer(page).fill('second attempt')
  await enablePush(page)
  await clickSend(page)
  await waitForGoal(page)
  await getLessonPanel(page).getByRole('link', { name: 'The request' }).click()
  await getInspector(page).getByText('second attempt').waitFor()
  await leaveLesson(page)

  await startLesson(page, 'When the agent asks back')
  await clickSend(page)
  await waitForGoal(page)
  await clickNext(page)
  await waitForStep(page, 'When the agent asks back', 2)
  await getInspector(page)
    .getByRole('button', { name: /^Cancel/ })
    .click()
  await waitForStatus(page, 'No task is waiting for an answer')
  await resetStep(page)
  for (const stepNumber of [1, 2]) {
    await waitForStep(page, 'When the agent asks back', stepNumber)
    await clickSend(page)
    await waitForGoal(page)
    await clickNext(page)
  }
  await waitForStep(page, 'When the agent asks back', 3)
  await getComposer(page).fill('Order A1001: one earphone has no sound. Can I exchange it?')
  await clickSend(page)
  await waitForStatus(page, /^That attempt ended without .*this step’s message/)
  await leaveLesson(page)

  await startLesson(page, 'Authentication')
  await clickRun(page)
  await waitForGoal(page)
  await clickNext(page)
  await waitForStep(page, 'Authentication', 2)
  await openAgentTab(page, 'hello', 'Faults')
  await page.getByRole('switch', { name: 'Demand a token' }).click()
  await showSection(page, 'Learn')
  await waitForStatus(page, 'A fault switch that this step needs is off.')
  await clickRun(page)
  await page.locator('.run-state').getByText('Completed').waitFor()
  expect(await getButton(getLessonPanel(page), 'Next lesson').isDisabled()).toBe(true)
  await resetStep(page)
  await clickRun(page)
  await waitForStatus(page, /^That attempt ended without a streaming call/)
})

browserTest('leaving a lesson restores the user’s conversation after a reload, and drops its check', async () => {
  const { page } = await openWindow()
  await openAgentTab(page, 'hello', 'Conversation')
  await getComposer(page).fill('my own message')
  await clickSend(page)
  await getInspector(page).getByText('hello from a2a: my own message').waitFor()
  await getComposer(page).fill('my own draft')

  await startLesson(page, 'Push notifications')
  await enablePush(page)
  await getComposer(page).fill('edited in the lesson')
  await page.reload()
  await waitForStep(page, 'Push notifications', 1)
  expect(await getComposer(page).inputValue()).toBe('edited in the lesson')
  await clickSend(page)
  await waitForGoal(page)
  await leaveLesson(page)
  await getInspector(page).getByText('hello from a2a: my own message').waitFor()
  expect(await getComposer(page).inputValue()).toBe('my own draft')

  await startLesson(page, 'A card is a claim')
  await clickRun(page)
  await waitForGoal(page)
  await getLessonPanel(page).getByRole('link', { name: 'an error' }).click()
  await getInspector(page).getByRole('radio', { name: 'Headers' }).click()
  await getLessonPanel(page).getByRole('link', { name: 'The card' }).click()
  expect(await getInspector(page).locator('[data-selected=true]').innerText()).toContain('"streaming": true')
  await clickNext(page)
  await getButton(page, 'Run the check').click()
  await waitForGoal(page)
  await leaveLesson(page)
  await openAgentTab(page, 'hello', 'Check')
  await getButton(page, 'Run the check').waitFor()
})

browserTest('switching the language translates a lesson’s node and input, but not an edited input', async () => {
  const { page } = await openWindow()
  await startLesson(page, 'A timeout does not mean “not run”')
  await runPaletteCommand(page, 'language zh')
  await page
    .getByRole('region', { name: '画布' })
    .getByText(/（课程）/)
    .waitFor()
  expect(await getComposer(page).inputValue()).toBe('给订单 A1001 退款')

  await runPaletteCommand(page, '第1课')
  const prompt = page.locator('.run-bar textarea')
  await expect.poll(() => prompt.inputValue()).toBe('世界')
  await page.locator('.lesson[aria-busy=false]:not([data-tab])').waitFor()
  await runPaletteCommand(page, 'English')
  await expect.poll(() => prompt.inputValue()).toBe('world')
  await prompt.fill('my own input')
  await runPaletteCommand(page, 'language zh')
  await page.getByText('等待你点击“运行”').waitFor()
  expect(await prompt.inputValue()).toBe('my own input')
})

browserTest('the keyboard moves between panels and sidebar tabs, and a low canvas collapses', async () => {
  const { page } = await openWindow()
  const getFocusedPanel = () => page.evaluate(() => document.activeElement.closest('[data-panel-name]')?.ariaLabel)
  await getField(page, 'Flow input').waitFor()
  await page.keyboard.press('Control+1')
  await page.keyboard.press('ArrowRight')
  await page.getByRole('radio', { name: 'History', checked: true }).waitFor()

  await runPaletteCommand(page, 'lesson 3')
  await waitForStep(page, 'Message, Task, Artifact, Part', 1)
  await page.keyboard.press('Control+Enter')
  await waitForGoal(page)
  await page.keyboard.press('Control+j')
  await page.keyboard.press('Control+3')
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Event log')
  const focusedPanels = []
  for (const key of ['F6', 'F6', 'F6', 'F6', 'Shift+F6']) {
    await page.keyboard.press(key)
    focusedPanels.push(await getFocusedPanel())
  }
  expect(focusedPanels).toEqual(['Inspector', 'Sidebar', 'Canvas', 'Trace panel', 'Canvas'])

  const separator = page.getByRole('separator', { name: 'Resize: Trace panel' })
  await separator.press('Home')
  await page.locator('.node').first().waitFor({ state: 'hidden' })
  expect(await getButton(page, 'Run').isVisible()).toBe(true)
  await separator.press('ArrowDown')
  await page.locator('.node').first().waitFor()
  expect((await page.locator('.canvas-area').boundingBox()).height).toBeGreaterThan(170)
})

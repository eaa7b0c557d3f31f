import { readdirSync, readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { getRows, getRowWithText, getSelectedRow } from '../log/helpers'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField } from '../window/helpers'
import {
  waitForStep,
  getGoalStatus,
  getLessonPanel,
  getLessonList,
  clickRun,
  clickSend,
  enablePush,
  leaveLesson,
  resetStep,
  runPaletteCommand,
  startLesson,
  waitForGoal,
} from './helpers'

/** Creates an action that selects a wrong row, then the row that contains `text`. */
const createRowAction = (text) => async (page) => {
  await getRows(page).first().waitFor()
  await page.getByRole('tree', { name: 'Event log' }).press('Home')
  await getGoalStatus(page).getByText('Not that row').waitFor()
  await getRowWithText(page, text).first().click()
}

async function runAndCancel(page) {
  await clickRun(page)
  await getRowWithText(page, 'artifact-update').waitFor()
  expect(await getGoalStatus(page).innerText()).toBe('Waiting for a request to cancel the task')
  await getButton(page, 'Cancel').click()
}

async function addTokenAndRun(page) {
  await page.getByRole('region', { name: 'Canvas' }).getByText('Hello (lesson)').click()
  await getButton(page, 'Add a credential').click()
  const dialog = page.getByRole('dialog')
  if (!(await getField(dialog, 'Method').isVisible())) await dialog.getByText('Authentication').click()
  await getField(dialog, 'Method').selectOption({ label: 'Bearer token' })
  await getField(dialog, 'Token').fill('open-sesame')
  await getButton(dialog, 'Save').click()
  await clickRun(page)
}

async function sendWithPush(page) {
  await enablePush(page)
  await clickSend(page)
}

const createButtonAction = (name) => (page) => getButton(page, name).click()

/** The action that each step's text asks for, by lesson id. */
const actions = {
  '01-card': [clickRun, clickRun],
  '02-stream': [clickRun, createRowAction('artifact-update')],
  '03-objects': [clickRun],
  '04-send-or-stream': [clickSend, clickSend],
  '05-handoff': [clickRun, clickRun],
  '06-delegation': [clickRun, createRowAction(/After-sales.*SendMessage/)],
  '07-input-required': [clickSend, clickSend, clickSend],
  '08-endings': [runAndCancel, clickRun, clickRun],
  '09-timeout': [clickSend],
  '10-tools': [clickRun, createButtonAction('Send this request')],
  '11-claims': [clickRun, createButtonAction('Run the check')],
  '12-authentication': [clickRun, addTokenAndRun],
  '13-push': [sendWithPush],
  '14-versions': [clickRun, clickRun],
  '15-fault-stream': [clickRun, createRowAction('SendStreamingMessage')],
  '16-fault-empty': [clickRun, createRowAction(/status-update.*Completed/)],
  '17-fault-hidden': [clickRun, createRowAction(/After-sales.*SendMessage/)],
  '18-registry': [createButtonAction('Send this request'), clickRun],
}

/** own-agent.test.ts plays these, whose steps need the learner's agent. */
const ownAgentLessonIds = ['19-first-agent', '20-test-agent']

/** Runs the starter flow Hello, whose traffic matches many steps, and cancels it if a fault keeps it running. */
async function runOtherFlow(page) {
  await runPaletteCommand(page, 'flow.open.hello')
  await page.locator('.canvas-title', { hasText: /^Hello$/ }).waitFor()
  await page.keyboard.press('Control+Enter')
  await getRows(page).first().waitFor()
  await getGoalStatus(page)
    .getByText(/Another flow is open|does not belong to this step/)
    .waitFor()
  await page.keyboard.press('Control+.')
  await page.locator('.run-button', { hasText: 'Run' }).waitFor({ state: 'attached' })
}

/** Whether the first highlighted line starts inside the inspector's scroll area. */
const isFieldInView = (page) =>
  page
    .locator('.record-panel [data-selected=true]')
    .first()
    .evaluate((line) => {
      const { top, bottom } = line.closest('.inspector-scroll').getBoundingClientRect()
      return line.getBoundingClientRect().top >= top && line.getBoundingClientRect().top < bottom - 20
    })

const readLessonTitle = (id) => /^# (.+)/.exec(readFileSync(`resources/lessons/${id}/en.md`, 'utf8'))[1]

browserTest(
  'in presenter mode, every step ignores another flow’s run, can be reset and finished, and shows its linked fields',
  { timeout: 600_000 },
  async () => {
    const ids = Object.keys(actions)
    const allIds = readdirSync('resources/lessons')
    expect(allIds).toEqual([...ids, ...ownAgentLessonIds])
    // Each of the steps opens the palette and runs two flows, whose animations Chromium would render in software.
    const { page } = await openWindow({ reducedMotion: 'reduce' })
    await startLesson(page, readLessonTitle(ids[0]))
    expect(await getField(page, 'Pace').inputValue()).toBe('brisk')
    await getField(page, 'Pace').selectOption('off')
    await getButton(page, 'Present').click()
    const nextButton = getLessonPanel(page).getByRole('button', { name: /^(Next|Next lesson|Finish)$/ })

    for (const id of ids)
      for (const [index, action] of actions[id].entries()) {
        const step = `${id}, step ${index + 1}`
        await waitForStep(page, readLessonTitle(id), index + 1)
        await runOtherFlow(page)
        expect(await nextButton.isDisabled(), step).toBe(true)
        await resetStep(page)
        expect(await getGoalStatus(page).innerText(), step).toMatch(/^Waiting for you to|^Select a row/)
        await action(page)
        await waitForGoal(page)

        const recordLinks = await getLessonPanel(page).locator('.lesson-record-link').all()
        expect(recordLinks.length, step).toBeGreaterThan(0)
        for (const recordLink of recordLinks) {
          await recordLink.click()
          await getSelectedRow(page).waitFor()
          await page.getByRole('heading', { name: 'On the wire' }).waitFor()
          const href = await recordLink.getAttribute('href')
          if (href.includes('/'))
            await expect.poll(() => isFieldInView(page), { message: `${step}, ${href}` }).toBe(true)
        }
        await nextButton.click()
      }

    await getButton(page, 'Stop presenting').click()
    await waitForStep(page, readLessonTitle(ownAgentLessonIds[0]), 1)
    await leaveLesson(page)
    await getLessonList(page).getByText(`${ids.length} of ${allIds.length} done`).waitFor()
  },
)

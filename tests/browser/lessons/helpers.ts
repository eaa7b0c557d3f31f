import { expect } from 'vitest'
import { getButton } from '../window/helpers'

export const getLessonPanel = (page) => page.getByRole('region', { name: 'Lesson', exact: true })
export const getLessonList = (page) => page.getByRole('region', { name: 'Lessons', exact: true })
export const getGoalStatus = (page) => getLessonPanel(page).getByRole('status')
export const showSection = (page, name) =>
  page.getByRole('navigation').getByRole('radio', { name, exact: true }).click()

export async function waitForStep(page, title, step) {
  await getLessonPanel(page).getByRole('heading', { name: title, exact: true }).waitFor()
  await getLessonPanel(page).getByText(`Step ${step} of`).waitFor()
  await expect.poll(() => getLessonPanel(page).getAttribute('aria-busy'), { timeout: 20_000 }).toBe('false')
}

export async function startLesson(page, title) {
  await showSection(page, 'Learn')
  await getLessonList(page).getByRole('button', { name: title }).first().click()
  await waitForStep(page, title, 1)
}

export const waitForGoal = (page) => getGoalStatus(page).getByText('Seen in the trace').waitFor({ timeout: 60_000 })
export const clickRun = (page) => getButton(page, 'Run').click()
export const clickSend = (page) => getButton(page.getByRole('complementary'), 'Send').click()
export const clickNext = (page) => getButton(getLessonPanel(page), 'Next').click()

export async function leaveLesson(page) {
  await getButton(page, 'Leave the lesson').click()
  await getLessonList(page).waitFor()
}

export async function runPaletteCommand(page, query) {
  await page.keyboard.press('Control+k')
  await page.getByRole('dialog').getByRole('combobox').fill(query)
  await page.keyboard.press('Enter')
  await page.getByRole('dialog').waitFor({ state: 'detached' })
}

/** A reset renders a new page, so its end is when the previous page is detached and the lesson is not busy. */
export async function resetStep(page) {
  const previousPage = await page.locator('.lesson-page').elementHandle()
  await getButton(page, 'Reset this step').click()
  await page.waitForFunction((element) => !element.isConnected, previousPage)
  await page.locator('.lesson[aria-busy=false]').waitFor()
}

export async function enablePush(page) {
  await page.getByRole('button', { name: 'One response' }).click()
  await page.getByRole('switch', { name: 'Push notifications' }).click()
  await page.keyboard.press('Escape')
}

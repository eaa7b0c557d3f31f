import { expect } from 'vitest'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField } from '../window/helpers'
import {
  clickNext,
  clickRun,
  clickSend,
  getGoalStatus,
  getLessonList,
  getLessonPanel,
  showSection,
  startLesson,
  waitForGoal,
  waitForStep,
} from './helpers'

async function addReply(dialog, fields) {
  await getButton(dialog, 'Add a reply').click()
  for (const [label, text] of Object.entries(fields))
    await dialog.getByRole('textbox', { name: label, exact: true }).last().fill(text)
}

async function submitDialog(page, action) {
  await getButton(page.getByRole('dialog'), action).click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
}

async function changeFirstReply(page, text) {
  await getButton(page, 'Edit the agent').click()
  await page.getByRole('dialog').getByRole('textbox', { name: 'Reply', exact: true }).first().fill(text)
  await submitDialog(page, 'Save')
}

async function saveAndRunTest(page, expectedSummary) {
  await getButton(page, 'Save and run').click()
  await page.getByRole('dialog', { name: 'Test results' }).getByText(expectedSummary).waitFor()
  await getButton(page.getByRole('dialog'), 'Close').first().click()
}

async function rerunTest(page, expectedSummary) {
  await showSection(page, 'Tests')
  await page.getByRole('list', { name: 'Test files' }).getByRole('button').first().click()
  await saveAndRunTest(page, expectedSummary)
}

browserTest(
  'the learner builds an agent with no model, and then tests, breaks and fixes it',
  { timeout: 240_000 },
  async () => {
    const { page } = await openWindow({ reducedMotion: 'reduce' })
    const dialog = page.getByRole('dialog')
    const waitForStatus = (text) => getGoalStatus(page).getByText(text).waitFor()
    async function goToStep(title, step) {
      await clickNext(page)
      await waitForStep(page, title, step)
    }
    const buildTitle = 'Build your first agent'
    await startLesson(page, buildTitle)
    await getField(page, 'Pace').selectOption('off')
    await getButton(getLessonPanel(page), 'New agent').click()
    await getField(dialog, 'Name').fill('Cafe')
    await getField(dialog, 'Skill').fill('Answers guests')
    await addReply(dialog, { Keywords: 'open', Reply: 'We open at nine.' })
    await submitDialog(page, 'Create agent')
    await getButton(page, 'Use this agent').click()
    await waitForStatus('Waiting for you to press Run')
    await clickRun(page)
    await waitForGoal(page)

    await goToStep(buildTitle, 2)
    await getButton(page, 'Edit the agent').click()
    await addReply(dialog, {
      Keywords: 'book',
      'Follow-up question': 'For which day?',
      Reply: 'Booked for {{answer}}.',
    })
    await submitDialog(page, 'Save')
    await clickSend(page)
    await waitForGoal(page)
    await goToStep(buildTitle, 3)
    await clickSend(page)
    await waitForGoal(page)
    await page.getByRole('complementary').getByText('Booked for Friday.').waitFor()
    await goToStep(buildTitle, 4)

    const testTitle = 'Test your agent'
    await getButton(page, 'Next lesson').click()
    await waitForStep(page, testTitle, 1)
    await getButton(page, 'Run the test').click()
    await waitForStatus('The test passed')
    await goToStep(testTitle, 2)
    await getButton(page, 'Use this agent').click()
    await waitForStatus('Waiting for you to send the message')
    await clickSend(page)
    await waitForGoal(page)
    await goToStep(testTitle, 3)
    await getButton(page, 'Save as test').click()
    await getButton(dialog, 'Save').click()
    await saveAndRunTest(page, '1 passed, 0 failed')
    await waitForStatus('The test passed')

    await goToStep(testTitle, 4)
    expect(await getGoalStatus(page).innerText()).toBe('Waiting for you to run your test')
    await changeFirstReply(page, 'We open at ten.')
    await rerunTest(page, '0 passed, 1 failed')
    await waitForStatus('The test failed, as expected')
    await goToStep(testTitle, 5)
    await changeFirstReply(page, 'We open at nine.')
    await rerunTest(page, '1 passed, 0 failed')
    await getButton(page, 'Finish').click()
    await getLessonList(page)
      .getByText(/^2 of \d+ done$/)
      .waitFor()
  },
)

import { join } from 'node:path'
import axe from 'axe-core'
import { expect } from 'vitest'
import { ORDERS_CSV, TOOL_SERVER_COMMAND, writeTempFiles } from '../../support/custom-agent'
import { requestPage } from '../../support/sharing'
import { startStudentAgent } from '../../support/student-agents'
import { browserTest, openWindow } from '../../support/window'
import { getButton, createCard, getField, waitForAppReady, startHttpServer } from './helpers'
import { selectAgentMenuItem, selectMenuItem } from './helpers'

/** Asserts that the current screen has no serious or critical axe violation, in both themes. */
async function auditAccessibility(page, screen) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
    const seriousViolations = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`))
    expect.soft(seriousViolations, `${screen}, ${colorScheme}`).toEqual([])
  }
}

async function auditEachTab(page, scope) {
  for (const tab of await scope.getByRole('tablist').first().getByRole('tab').all()) {
    await tab.click()
    await auditAccessibility(page, `the ${await tab.innerText()} tab`)
  }
}

const openPage = async () => (await openWindow({ reducedMotion: 'reduce' })).page
const TIMEOUT_MS = 300_000

browserTest(
  'axe reports no serious violation in the workspace, before and after a run',
  async () => {
    const page = await openPage()
    await waitForAppReady(page)
    await auditAccessibility(page, 'the first start')
    await getButton(page, 'Run').click()
    await page.getByRole('status', { name: 'State of the run' }).getByText('Completed').waitFor()
    const trace = page.getByRole('region', { name: 'Trace panel' })
    await trace.getByRole('treeitem').last().click()
    await auditAccessibility(page, 'a record')
    await page.getByRole('radio', { name: 'History' }).click()
    await auditEachTab(page, trace)
  },
  TIMEOUT_MS,
)

browserTest(
  'axe reports no serious violation in an agent’s panels, the palette or presenter mode',
  async () => {
    const page = await openPage()
    await page.getByRole('navigation').locator('[data-agent-id=writer]').click()
    await auditEachTab(page, page.getByRole('complementary', { name: 'Inspector' }))
    await getButton(page.getByRole('navigation'), 'Actions for Writer').click()
    await auditAccessibility(page, 'a menu')
    await page.keyboard.press('Escape')
    await getButton(page, 'Present').click()
    await auditAccessibility(page, 'presenter mode')
    await page.keyboard.press('Control+k')
    await page.getByRole('dialog').waitFor()
    await auditAccessibility(page, 'the palette')
    await page.keyboard.type('keyboard shortcuts')
    await page.keyboard.press('Enter')
    await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor()
    await auditAccessibility(page, 'the shortcuts')
  },
  TIMEOUT_MS,
)

browserTest(
  'axe reports no serious violation in the lessons',
  async () => {
    const page = await openPage()
    await page.getByRole('button', { name: 'Take a lesson' }).click()
    await getButton(page, 'Delegation').waitFor()
    await auditAccessibility(page, 'the list of lessons')
    await getButton(page, 'Delegation').click()
    await page.getByText('Waiting for you to press Run').waitFor()
    await getButton(page, 'Run').click()
    await page.getByText('Seen in the trace').waitFor()
    await auditAccessibility(page, 'a lesson')
  },
  TIMEOUT_MS,
)

browserTest(
  'axe reports no serious violation in the dialogs',
  async () => {
    const agent = await startHttpServer(({ url }) =>
      url.startsWith('/locked') ? [401] : [200, createCard('/', { skills: 1 })],
    )
    const page = await openPage()
    const dialog = page.getByRole('dialog')
    await getButton(page, 'Settings').click()
    await getField(dialog, 'Provider').selectOption('Ollama')
    await auditEachTab(page, dialog)
    await getButton(dialog, 'Cancel').click()

    await getButton(page, 'New agent').click()
    await auditAccessibility(page, 'a new agent')
    await getButton(dialog, 'Cancel').click()

    await getButton(page, 'Connect by URL').click()
    for (const [path, expectedButton] of [
      ['/locked', 'Add credentials'],
      ['/', 'Add agent'],
    ]) {
      await getField(dialog, 'Address').fill(agent.origin + path)
      await getField(dialog, 'Address').press('Enter')
      await getButton(dialog, expectedButton).waitFor()
      await auditAccessibility(page, `connecting to ${path}`)
    }
  },
  TIMEOUT_MS,
)

browserTest(
  'axe reports no serious violation in the forms of one’s own agents',
  async () => {
    const directory = writeTempFiles({ 'orders.csv': ORDERS_CSV })
    const page = await openPage()
    const dialog = page.getByRole('dialog')
    await getButton(page, 'New agent').click()
    for (const name of ['Add a reply', 'Add notes', 'Add a table', 'Add an MCP server'])
      await getButton(dialog, name).click()
    await getField(dialog, 'Table file').fill(join(directory, 'orders.csv'))
    await getField(dialog, 'URL or command').fill(TOOL_SERVER_COMMAND)
    await getButton(dialog, 'List tools').click()
    for (const name of ['Desk lamp', 'Returns the weather in a city.'])
      await dialog.getByRole('cell', { name }).waitFor()
    await getButton(dialog, 'Add an environment variable').click()
    await auditAccessibility(page, 'replies and tools')
    for (const name of ['Agent file', 'Command']) {
      await dialog.getByRole('radio', { name }).click()
      await auditAccessibility(page, `the form “${name}”`)
    }
    await getButton(dialog, 'SDK project…').click()
    await auditAccessibility(page, 'a new project')
  },
  TIMEOUT_MS,
)

browserTest(
  'axe reports no serious violation in sharing, the join page or grading',
  async () => {
    const { page, context } = await openWindow({ reducedMotion: 'reduce' })
    const dialog = page.getByRole('dialog')
    await selectAgentMenuItem(page, 'Hello', 'Share with a class…')
    await getField(dialog, 'Network').selectOption('127.0.0.1')
    await getField(dialog, 'Students’ names').fill('Ada\nBo\nCy')
    await auditAccessibility(page, 'the sharing setup')
    await getButton(dialog, 'Start sharing').click()
    const joinUrl = await dialog.getByText(/^http:/).textContent()
    const joinPage = await context.newPage()
    await joinPage.goto(joinUrl)
    await auditAccessibility(joinPage, 'the list of names')
    await getButton(joinPage, 'Ada').click()
    await joinPage.getByText('Keep this page open').waitFor()
    await auditAccessibility(joinPage, 'a waiting student')
    await dialog.getByRole('button', { name: /^Admit Ada/ }).click()
    await joinPage.getByText('Your token', { exact: true }).waitFor()
    await auditAccessibility(joinPage, 'an admitted student')
    await requestPage(joinUrl, { form: { name: 'Bo' } })
    await dialog.getByText('Same device as another name').waitFor()
    await auditAccessibility(page, 'a sharing session')
    await getButton(dialog, 'Stop sharing').click()

    const [agent, noAgent] = await Promise.all([startStudentAgent(), startHttpServer(() => [404])])
    await selectMenuItem(page, 'More actions', 'Grade a class…')
    await getField(dialog, 'Students').fill(`Ada ${agent.origin}\nBo ${noAgent.origin}\nCy`)
    await auditAccessibility(page, 'the list to grade')
    await getButton(dialog, 'Grade 2 students').click()
    await dialog.getByText('1 of 2 passed').waitFor()
    await auditAccessibility(page, 'the class results')
    await getButton(dialog, 'Feedback for Bo').click()
    await dialog.getByText('Feedback on your A2A agent').waitFor()
    await auditAccessibility(page, 'a student’s feedback')
  },
  TIMEOUT_MS,
)

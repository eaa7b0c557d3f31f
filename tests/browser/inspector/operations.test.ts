import { describe, expect } from 'vitest'
import { createCanvasPage, expectText } from '../canvas/helpers'
import { callAgent, getRowWithText } from '../log/helpers'
import { createTempDirectory, runBaton } from '../../support/cli'
import { createV1CardFields, startStubAgent } from '../../support/stub-agent'
import { browserTest, openWindow } from '../../support/window'
import { getAgentRow, getButton, selectMenuItem, getField } from '../window/helpers'
import { openInspector, getInspector, sendMessage, waitForTurnState } from './helpers'

describe.each([
  ['1.0', 'JSONRPC', 'tasks/pushNotificationConfig/set'],
  ['0.3', 'JSONRPC', 'CreateTaskPushNotificationConfig'],
  ['1.0', 'HTTP+JSON', '/v1/tasks/'],
])('over %s %s', (version, binding, expectedTranslation) => {
  browserTest('a waiting task gets a webhook, which is read, notified, compared and deleted', async () => {
    const { page, host } = await openWindow()
    await getButton(page, 'Connect by URL').click()
    const dialog = page.getByRole('dialog')
    await getField(dialog, 'Address').fill(host.agents['after-sales'])
    await dialog.getByText('Name and overrides').click()
    await getField(dialog, 'Protocol version').selectOption(version)
    await getField(dialog, 'Binding').selectOption(binding)
    await getButton(dialog, 'Connect').click()
    await getButton(dialog, 'Add agent').click()
    const panel = getInspector(page)
    await panel.getByRole('tab', { name: 'Conversation' }).click()
    await sendMessage(panel, 'My earphones are broken')
    await waitForTurnState(panel, 'input-required')

    const openPushConfigs = () => selectMenuItem(page, 'Task actions', 'Push configurations…', panel)
    await openPushConfigs()
    await dialog.getByText('The task has none').waitFor()
    await getButton(dialog, 'Add').click()
    await dialog.getByRole('button', { name: /^Read \w+ again/ }).click()
    await expectText(dialog.getByRole('listitem'), '/push/')
    await page.keyboard.press('Escape')
    await sendMessage(panel, 'Order A1001, one side has no sound')
    await waitForTurnState(panel, 'completed')

    await getButton(panel, 'Push notification').last().click()
    await getButton(panel, 'Compare 0.3 and 1.0').click()
    await expectText(dialog, 'TASK_STATE_')
    await expectText(dialog, 'kind')
    await page.keyboard.press('Escape')
    await getButton(panel, 'Back').click()

    await openPushConfigs()
    await getButton(dialog, 'Add').click()
    await expect.poll(() => dialog.getByRole('listitem').count()).toBe(2)
    await dialog
      .getByRole('button', { name: /^Delete/ })
      .first()
      .click()
    await expect.poll(() => dialog.getByRole('listitem').count()).toBe(1)
    await page.keyboard.press('Escape')
    await panel
      .getByRole('button', { name: /^(Create|POST .*Configs|.*Config\/set)/ })
      .last()
      .click()
    await getButton(panel, 'Compare 0.3 and 1.0').click()
    await expectText(dialog, expectedTranslation)
  })
})

browserTest('the next page of a task list can be fetched', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { panel, host } = await openInspector('Hello', 'Conversation', { env })
  for (let count = 0; count < 12; count++) await runBaton(['send', 'hello', 'hi'], env)
  // The list has only Baton's own tasks, so it leaves out this one.
  await callAgent(`${host.agents.hello}/a2a/jsonrpc`, 'hi')
  await getButton(panel, 'List the agent’s tasks').click()
  await getButton(panel, 'List the next page').click()
  await panel.getByText('2 tasks').waitFor()
  expect(new Set(await panel.locator('.listed-task code').allTextContents()).size).toBe(12)
})

browserTest('a repeated page token ends a task list with an error', async () => {
  const page = { tasks: [{ id: 'job', status: { state: 'TASK_STATE_WORKING' } }], nextPageToken: 'same' }
  const { origin } = await startStubAgent({ ListTasks: (reply) => reply.result(page) }, createV1CardFields)
  const { panel } = await openInspector({ url: origin }, 'Conversation')
  await getButton(panel, 'List the agent’s tasks').click()
  await getButton(panel, 'List the next page').click()
  await expectText(panel.getByRole('alert'), 'nextPageToken "same" twice')
  expect(await getButton(panel, 'List the next page').count()).toBe(1)
})

browserTest('a task of a run is opened in a conversation', async () => {
  const { page } = await openWindow()
  const { runFlow, waitForRunState, inspector, getNode } = createCanvasPage(page)
  await runFlow()
  await waitForRunState('Completed')
  const [researcherOutput, writerOutput] = await Promise.all(
    ['Researcher', 'Writer'].map((name) => getNode(name).locator('.node-output-preview').textContent()),
  )
  expect(researcherOutput.slice(0, 10)).not.toBe(writerOutput.slice(0, 10))
  await getButton(inspector, 'Open this task in a conversation').click()
  await waitForTurnState(inspector, 'completed')
  await getRowWithText(page, 'GetTask').waitFor()
})

browserTest('a conversation shows the tasks that its agent delegated', async () => {
  const { panel } = await openInspector('Customer service', 'Conversation')
  await sendMessage(panel, 'Order A1001, one side has no sound. Can I exchange it?')
  await waitForTurnState(panel, 'completed')
  await getButton(panel, 'Delegated to After-sales').click()
  await panel.getByRole('heading', { name: 'Task · After-sales' }).waitFor()
})

browserTest('a remote agent’s status shows the outcome of the last call', async () => {
  const { page, host } = await openWindow()
  await getButton(page, 'Connect by URL').click()
  await getField(page.getByRole('dialog'), 'Address').fill(host.agents['after-sales'])
  await page.keyboard.press('Enter')
  await getButton(page, 'Add agent').click()
  await expectText(getAgentRow(page, 'after_sales_agent'), 'Answered')
  await selectMenuItem(page, 'Actions for After-sales', 'Stop', getAgentRow(page, 'After-sales'))
  await expectText(getAgentRow(page, 'After-sales'), 'Stopped')
  await getInspector(page).getByRole('button', { name: /again/ }).click()
  await expectText(getAgentRow(page, 'after_sales_agent'), 'Failed')
})

import { expect } from 'vitest'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import { expectText } from '../canvas/helpers'
import {
  createTask,
  openInspector,
  selectTab,
  sendMessage,
  startRemoteAgent,
  waitForTurnState,
} from '../inspector/helpers'
import { getRowWithText } from '../log/helpers'
import { getAgentRow, getButton, getField } from './helpers'

browserTest(
  'the custom agent form keeps its last keystroke when its window is closed, and after a restart',
  async () => {
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page, host, context } = await openWindow({ env })
    const closedPage = await context.newPage()
    await closedPage.goto(host.url)
    await getButton(closedPage, 'New agent').click()
    await getField(closedPage, 'Name').fill('翻译')
    await getField(closedPage, 'Instructions').pressSequentially('请用法语回答。')
    await closedPage.close({ runBeforeUnload: true })
    await getButton(page, 'New agent').click()
    await expect.poll(() => getField(page, 'Instructions').inputValue()).toBe('请用法语回答。')

    await host.stop('SIGKILL')
    await page.goto((await serveBaton(env)).url)
    await getButton(page, 'New agent').click()
    expect(await getField(page, 'Name').inputValue()).toBe('翻译')
    expect(await getField(page, 'Instructions').inputValue()).toBe('请用法语回答。')
  },
)

browserTest('the resend form is restored after a reload, and rejects edits while the connection is lost', async () => {
  const agent = await startRemoteAgent(() => [createTask('completed')])
  const { page, panel, host } = await openInspector(agent, 'Conversation')
  await sendMessage(panel, 'Forecast')
  await waitForTurnState(panel, 'completed')
  const bodyField = getField(page.getByRole('dialog'), 'Body')
  async function openResendForm() {
    await getRowWithText(page, 'message/stream').click()
    await getButton(page, 'Edit and resend').click()
  }
  await openResendForm()
  await bodyField.fill('{"text": "明天')
  await page.reload()
  await openResendForm()
  expect(await bodyField.inputValue()).toBe('{"text": "明天')

  await host.stop()
  await page.getByText('Lost the connection').waitFor()
  await bodyField.fill('rejected')
  expect(await bodyField.inputValue()).toBe('{"text": "明天')
})

browserTest('a message that waits for a slow card cannot be sent again, and text typed meanwhile is kept', async () => {
  let cardFields = {}
  const agent = await startRemoteAgent(
    () => [createTask('completed')],
    () => cardFields,
  )
  const { page, panel } = await openInspector(agent, 'Conversation')
  const pendingCard = Promise.withResolvers()
  cardFields = pendingCard.promise
  await sendMessage(panel, 'first')
  await expectText(panel, 'Reading')
  await getAgentRow(page, 'Hello').click()
  await getAgentRow(page, 'Weather').click()
  await selectTab(panel, 'Conversation')
  await getField(panel, 'Message').press('Enter')
  await getField(panel, 'Message').fill('second')
  pendingCard.resolve({})
  await waitForTurnState(panel, 'completed')
  expect(await getField(panel, 'Message').inputValue()).toBe('second')
  expect(agent.getMessages()).toMatchObject([{ parts: [{ text: 'first' }] }])
})

import { expect } from 'vitest'
import { createFlow } from '../../integration/flow/helpers'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, expectText } from '../canvas/helpers'
import {
  captureDownload,
  createTask,
  createTextPart,
  openInspector,
  selectTab,
  sendMessage,
  startRemoteAgent,
  waitForTurnState,
} from '../inspector/helpers'
import { getAgentRow, getButton, getField } from './helpers'

const expectValue = (locator, value) => expect.poll(() => locator.inputValue()).toBe(value)

/** The new host has another port, so the page has another origin and none of its earlier storage. */
async function restartHost(page, host, env) {
  await host.stop('SIGKILL')
  const newHost = await serveBaton(env)
  await page.goto(newHost.url)
  return newHost
}

async function openConversation(page, agentName) {
  await getAgentRow(page, agentName).click()
  await selectTab(page.locator('.inspector'), 'Conversation')
}

browserTest('a conversation, its interrupted task and its draft are restored after a restart', async () => {
  let taskState = 'working'
  const agent = await startRemoteAgent(
    () => createTask(taskState, { parts: taskState === 'completed' ? [createTextPart('Sunny')] : undefined }),
    () => ({ capabilities: {} }),
  )
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, panel, host, context } = await openInspector(agent, 'Conversation', { env })
  await sendMessage(panel, 'Forecast')
  await waitForTurnState(panel, 'working')
  await getField(panel, 'Message').fill('明天呢')
  await panel
    .locator('input[type=file]')
    .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('abc') })
  await getButton(panel, 'Add a data part').click()
  await getField(panel, 'Data part (JSON)').fill('{"days":')
  await page.reload()
  await expectValue(getField(panel, 'Data part (JSON)'), '{"days":')

  const secondPage = await context.newPage()
  await secondPage.goto(host.url)
  await openConversation(secondPage, 'Weather')
  await expectValue(getField(secondPage, 'Message'), '明天呢')
  await getField(secondPage, 'Data part (JSON)').fill('{"days":2}')
  await expectValue(getField(panel, 'Data part (JSON)'), '{"days":2}')
  await secondPage.close()

  await restartHost(page, host, env)
  taskState = 'completed'
  await openConversation(page, 'Weather')
  await waitForTurnState(panel, 'completed')
  await expectText(panel, 'Sunny')
  expect(agent.getMessages()).toHaveLength(1)

  await getButton(panel, 'Send').click()
  await expect.poll(agent.getMessages).toHaveLength(2)
  expect(agent.getMessages()[1]).toMatchObject({
    contextId: 'c1',
    parts: [{ text: '明天呢' }, { data: { days: 2 } }, { file: { name: 'a.txt', bytes: 'YWJj' } }],
  })
  await page.reload()
  await expectValue(getField(panel, 'Message'), '')
})

browserTest(
  'a breakpoint edit and an answer survive navigation and a restart, and the edit is offered again',
  async () => {
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page, host } = await openWindow({ env })
    const ui = createCanvasPage(page)
    const nodes = {
      a: { type: 'agent', agent: 'hello', label: 'A' },
      b: { type: 'agent', agent: 'after-sales', label: 'B' },
    }
    const flow = { ...createFlow('in>a a>out in>b', { nodes }), name: 'Two agents' }
    flow.edges[0].breakpoint = true
    await ui.importFlow(JSON.stringify(flow))
    await ui.getNode('A').waitFor()
    await ui.prompt.fill('My earphones are broken')
    await ui.runFlow()
    const answerField = getField(ui.getNode('B'), 'Your answer')
    const breakpointField = getField(ui.inspector, 'Text to send')
    await answerField.fill('A10')
    await ui.getButton('Review the request').click()
    await breakpointField.fill('edited')
    await ui.selectElement(ui.getNode('B'))
    await expectValue(getField(ui.inspector, 'Message'), 'A10')
    await ui.getButton('Review the request').click()
    await expectValue(breakpointField, 'edited')
    await page.getByRole('region', { name: 'Flows' }).getByRole('listitem').first().click()
    await page.reload()
    await ui.prompt.waitFor()

    await restartHost(page, host, env)
    await page.getByRole('region', { name: 'Flows' }).getByText('Waiting').waitFor()
    await page.getByRole('radio', { name: 'History' }).click()
    await page.getByRole('list', { name: 'History' }).getByText('Waiting').waitFor()
    await page.getByRole('radio', { name: 'Build' }).click()
    await ui.openFlow('Two agents')
    await expectValue(ui.prompt, 'My earphones are broken')
    await ui.waitForRunState('Not active in this window')
    await ui.getButton('Continue').click()
    await expectValue(answerField, 'A10')
    await answerField.fill('A1001')
    await answerField.press('Enter')
    await ui.getButton('Hide the inspector').click()
    await ui.inspector.waitFor({ state: 'hidden' })
    await ui.getButton('Review the request').click()
    await ui.getButton('Send').click()
    await ui.waitForRunState('Completed')
    await ui.selectElement(ui.getNode('Output'))
    const { name, content } = await captureDownload(page, ui.inspector.getByRole('button', { name: /^Save/ }))
    expect([name, String(content)]).toEqual(['output.md', 'hello from a2a: edited'])

    await ui.selectElement(ui.getNode('A'))
    await ui.getButton('Run again from here').click()
    await expectValue(breakpointField, 'My earphones are broken')
    await ui.getButton('Use my last edit').click()
    await expectValue(breakpointField, 'edited')
  },
)

browserTest('a template, the undo history and a form are kept, and a lost connection rejects edits', async () => {
  const { page, host } = await openWindow()
  const ui = createCanvasPage(page)
  const nodes = { a: { type: 'agent', agent: 'hello', label: 'A' }, b: { type: 'agent', agent: 'hello', label: 'B' } }
  const flow = { ...createFlow('in>a a>b b>out', { nodes }), name: 'Template', example: 'x' }
  flow.edges[1].carries = { kind: 'template', template: 'Quote: {{text}}' }
  await ui.importFlow(JSON.stringify(flow))
  await ui.getNode('A').waitFor()
  await ui.runFlow()
  await ui.waitForRunState('Completed')
  await ui.dragElement(ui.getNode('A').getByRole('button', { name: /^Hand off/ }), ui.getNode('B'))
  await page.getByText('has a template').first().waitFor()
  await expectText(ui.getNode('Hello'), 'hello from a2a: hello from a2a: x')
  expect((await ui.exportFlow()).edges[1].carries).toEqual(flow.edges[1].carries)

  await page.getByRole('region', { name: 'Flows' }).getByRole('listitem').first().click()
  await ui.getNode('A').waitFor({ state: 'detached' })
  await ui.openFlow('Template')
  await ui.getButton('Undo').click()
  await expect.poll(ui.countNodes).toBe(4)

  await ui.selectElement(ui.getEdge('A', 'B'))
  await getField(ui.inspector, 'Carries').selectOption('parts')
  await getField(ui.inspector, 'Carries').selectOption('template')
  await expectValue(getField(ui.inspector, 'Template'), 'Quote: {{text}}')

  const dialog = page.getByRole('dialog')
  async function openDetails() {
    await page.locator('.canvas-title').click()
    await ui.clickMenuItem('Rename')
  }
  await openDetails()
  await getField(dialog, 'Description').fill('Unsaved')
  await page.reload()
  await openDetails()
  await expectValue(getField(dialog, 'Description'), 'Unsaved')
  await getButton(dialog, 'Cancel').click()
  await openDetails()
  await expectValue(getField(dialog, 'Description'), '')
  await getButton(dialog, 'Cancel').click()

  await host.stop()
  await page.getByText('Lost the connection').waitFor()
  await ui.selectElement(ui.getNode('B'))
  await page.keyboard.press('Delete')
  await page.getByText('editing is paused').first().waitFor()
  await ui.prompt.fill('rejected')
  expect([await ui.countNodes(), await ui.prompt.inputValue()]).toEqual([4, 'x'])
})

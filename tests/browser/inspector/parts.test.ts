import { expect } from 'vitest'
import { createExpectedDecision, startRecordedAdkAgent } from '../../support/adk'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, expectText } from '../canvas/helpers'
import { getButton } from '../window/helpers'
import { createTask, createTextPart, openInspector, sendMessage, startRemoteAgent, waitForTurnState } from './helpers'

const refundForm = {
  type: 'object',
  required: ['amount', 'purpose', 'urgent'],
  properties: {
    date: { type: 'string', format: 'date', title: 'Date' },
    amount: { type: 'number', minimum: 1, title: 'Amount', description: 'In euros.' },
    purpose: { type: 'string', title: 'Purpose', pattern: '^\\D+$' },
    tier: { enum: [1, 2], title: 'Tier' },
    urgent: { type: 'boolean', title: 'Urgent' },
    tags: { type: 'array', title: 'Tags', items: { type: 'string' } },
  },
}

function createFormTask(form) {
  const task = createTask('input-required', { statusText: 'replaced' })
  const data = { type: 'form', form, form_data: { date: '2027-01-08' }, instructions: 'Describe the expense.' }
  task.status.message.parts = [{ kind: 'data', data }]
  return task
}

const completedTask = createTask('completed', { parts: [createTextPart('Done')] })
const startBlockingAgent = (getResult) => startRemoteAgent(getResult, () => ({ capabilities: {} }))

browserTest('ADK tool calls are readable, and Approve sends the function response', async () => {
  const agent = await startRecordedAdkAgent()
  const { page, panel } = await openInspector({ url: agent.origin }, 'Conversation')
  await sendMessage(panel, 'Send Ada 100 dollars in euros.')
  await waitForTurnState(panel, 'input-required')
  await expectText(
    panel.getByRole('group', { name: 'Tool calls' }),
    'Tool callget_rate{"currency":"EUR"}Resultget_rate',
  )
  await page.getByText('Let me look up the rate. [get_rate({"currency":"EUR"})]').first().waitFor()
  await getButton(panel, 'Approve').click()
  await waitForTurnState(panel, 'completed')
  expect(await panel.getByRole('article').innerText()).toMatch(
    /get_rate.*May this tool run.*Approved the tool call\s+transfer_money\s+Result\s+transfer_money\s+\{"receipt"/s,
  )
  expect(
    agent
      .getMessages()
      .map(({ parts }) => parts)
      .slice(1),
  ).toEqual([[createExpectedDecision(true)]])
})

browserTest(
  'a form validates, survives a reload and is sent as data, and a broken one falls back to JSON',
  async () => {
    const replies = [createFormTask(refundForm), createFormTask({ properties: { a: { $ref: '#' } } }), completedTask]
    const agent = await startBlockingAgent(() => replies.shift())
    const { page, panel } = await openInspector(agent, 'Conversation')
    await sendMessage(panel, 'Refund')
    await panel.getByLabel('Amount').fill('0.5')
    await getButton(panel, 'Submit').click()
    await panel.getByText('The minimum is 1.').waitFor()
    await panel.getByText('This field is required.').waitFor()
    await panel.getByLabel('Amount').clear()
    await panel.getByLabel('Amount').pressSequentially('12.05')
    await panel.getByLabel('Purpose').fill('42')
    await getButton(panel, 'Submit').click()
    await panel.getByText('The value must match ^\\D+$').waitFor()
    await panel.getByLabel('Purpose').fill('出差')
    await panel.getByLabel('Tier').selectOption({ label: '2' })
    await getButton(panel, 'Add an item').click()
    await panel.getByRole('group', { name: 'Tags' }).getByRole('textbox').fill('train')
    await page.reload()
    await getButton(panel, 'Submit').click()

    await panel.getByText('It refers to itself').waitFor()
    const expectedData = { date: '2027-01-08', amount: 12.05, purpose: '出差', tier: 2, urgent: false, tags: ['train'] }
    expect(agent.getMessages()[1]).toMatchObject({ taskId: 't1', parts: [{ kind: 'data', data: expectedData }] })
    await panel.getByLabel('Answer (JSON)').fill('{"a": ')
    await getButton(panel, 'Submit').click()
    await panel.getByText('This is not JSON').waitFor()
    await panel.getByLabel('Answer (JSON)').fill('{"a": 1}')
    await getButton(panel, 'Submit').click()
    await waitForTurnState(panel, 'completed')
    expect(agent.getMessages()[2].parts).toEqual([{ kind: 'data', data: { a: 1 } }])
  },
)

browserTest(
  'a conversation sends metadata, an edited request and a message without waiting, and gets a task',
  async () => {
    const agent = await startBlockingAgent(({ method, params }) =>
      method === 'tasks/get'
        ? { ...completedTask, id: params.id }
        : createTask('working', { id: params.message.messageId }),
    )
    const { page, panel } = await openInspector(agent, 'Conversation')
    const selectAction = async (name) => {
      await getButton(panel, 'More conversation actions').click()
      await page.getByRole('menuitem', { name }).click()
    }
    await getButton(panel, 'Add metadata').click()
    await panel.getByLabel('Metadata of the message').fill('[1]')
    await panel.getByLabel('Metadata of the text').fill('{"lang": "zh"}')
    await sendMessage(panel, 'First')
    await panel.getByText('must be a JSON object').waitFor()
    await panel.getByLabel('Metadata of the message').fill('{"tenant": "a"}')
    await selectAction('Edit the raw request')
    const body = page.getByRole('dialog').getByLabel('Body')
    await body.fill((await body.inputValue()).replace('First', 'Edited'))
    await getButton(page.getByRole('dialog'), 'Send').click()
    await waitForTurnState(panel, 'completed')
    expect(agent.getMessages()).toMatchObject([
      { metadata: { tenant: 'a' }, parts: [{ text: 'Edited', metadata: { lang: 'zh' } }] },
    ])

    await panel.getByRole('button', { name: /How to send/ }).click()
    await page.getByRole('switch', { name: 'Send without waiting' }).click()
    await page.keyboard.press('Escape')
    await sendMessage(panel, 'Second')
    await waitForTurnState(panel, 'working', 1)
    await selectAction('Get a task by id')
    await page.getByLabel('Task id').fill('stored')
    await page.keyboard.press('Enter')
    await waitForTurnState(panel, 'completed', 2)
    expect(agent.requests.slice(-2).map((request) => request.body.params)).toMatchObject([
      { configuration: { blocking: false } },
      { id: 'stored' },
    ])
  },
)

browserTest('a form that is taller than the conversation opens at its first field', async () => {
  const fields = Array.from({ length: 30 }, (_, index) => [`f${index}`, { type: 'string', title: `Field ${index}` }])
  const agent = await startBlockingAgent(() =>
    createFormTask({ type: 'object', properties: Object.fromEntries(fields) }),
  )
  const { panel } = await openInspector(agent, 'Conversation')
  await sendMessage(panel, 'Refund')
  const isFirstFieldVisible = () =>
    panel.getByLabel('Field 0').evaluate((field) => {
      const { x, y, width, height } = field.getBoundingClientRect()
      return document.elementFromPoint(x + width / 2, y + height / 2) === field
    })
  await expect.poll(isFirstFieldVisible).toBe(true)
})

browserTest('a run takes attachments, edge metadata, a form and an answer with metadata', async () => {
  const replies = [
    createFormTask({ type: 'object', properties: { city: { type: 'string', title: 'City' } } }),
    createTask('input-required', { statusText: 'Which day?' }),
    completedTask,
  ]
  const agent = await startBlockingAgent(() => replies.shift())
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  const nodes = [
    { id: 'input', type: 'input' },
    { id: 'weather', type: 'agent', agent: agent.url, label: 'Weather' },
    { id: 'output', type: 'output' },
  ]
  const edges = [
    { from: 'input', to: 'weather', breakpoint: true },
    { from: 'weather', to: 'output' },
  ]
  await ui.importFlow(JSON.stringify({ version: 1, name: 'Trip', nodes, edges }))
  await ui.selectElement(ui.getEdge('Input', 'Weather'))
  await ui.inspector.getByText('Metadata', { exact: true }).click()
  await ui.inspector.getByLabel('Metadata of the message').fill('{"tenant": "acme"}')
  await ui.inspector.getByLabel('Metadata of each part').fill('{"lang": "zh"}')
  await ui.getButton('Files and data').click()
  await page.getByLabel('Data part (JSON)').fill('{"days": 2}')
  const file = { name: 'plan.txt', mimeType: 'text/plain', buffer: Buffer.from('plan') }
  await page.getByRole('dialog').locator('input[type=file]').setInputFiles(file)
  await page.getByText('plan.txt').waitFor()
  await page.keyboard.press('Escape')
  await ui.runFlow()
  await ui.inspector.getByText('Paused at a breakpoint').waitFor()
  await expectText(ui.inspector.locator('.request-preview'), 'acme')
  await ui.inspector.getByRole('button', { name: /^Send/ }).click()

  await ui.getButton('Fill in the form').click()
  await ui.inspector.getByLabel('City').fill('Oslo')
  await getButton(ui.inspector, 'Submit').click()
  await ui.inspector.getByText('Which day?').waitFor()
  await getButton(ui.inspector, 'Add metadata').click()
  await ui.inspector.getByLabel('Metadata of the message').fill('{"turn": 3}')
  await sendMessage(ui.inspector, 'Monday')
  await ui.waitForRunState('Completed')
  const metadata = { lang: 'zh' }
  expect(agent.getMessages().map((message) => message.metadata)).toEqual([{ tenant: 'acme' }, undefined, { turn: 3 }])
  expect(agent.getMessages().map((message) => message.parts)).toMatchObject([
    [
      { data: { days: 2 }, metadata },
      { file: { name: 'plan.txt' }, metadata },
    ],
    [{ data: { city: 'Oslo' } }],
    [{ text: 'Monday' }],
  ])
})

browserTest('the node and the inspector share the decisions of two confirmations, also after a reload', async () => {
  const question = createTask('input-required', { statusText: 'replaced' })
  question.status.message.parts = ['transfer_money', 'delete_account'].map((name) => ({
    kind: 'data',
    data: { id: name, name: 'adk_request_confirmation', args: { originalFunctionCall: { name, args: {} } } },
    metadata: { adk_type: 'function_call' },
  }))
  const agent = await startBlockingAgent(({ params }) => (params.message?.taskId ? completedTask : question))
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  const nodes = [
    { id: 'input', type: 'input' },
    { id: 'bank', type: 'agent', agent: agent.url, label: 'Bank' },
  ]
  await ui.importFlow(JSON.stringify({ version: 1, name: 'Pay', nodes, edges: [{ from: 'input', to: 'bank' }] }))
  const node = ui.getNode('Bank')
  await node.waitFor()
  await ui.prompt.fill('Pay Ada')
  await ui.runFlow()
  await getButton(node, 'Reject').click()
  await getButton(ui.inspector, 'Undo the previous decision').click()
  await node.getByText('1 of 2: transfer_money').waitFor()
  await getButton(node, 'Approve').click()
  await ui.inspector.getByText('2 of 2: delete_account').waitFor()
  await page.reload()
  await node.getByText('2 of 2: delete_account').waitFor()
  await getButton(node, 'Reject').click()
  await ui.waitForRunState('Completed')
  expect(agent.getMessages()[1].parts.map(({ data }) => [data.id, data.response.confirmed])).toEqual([
    ['transfer_money', true],
    ['delete_account', false],
  ])
})

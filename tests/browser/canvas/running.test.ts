import { expect } from 'vitest'
import { startFakeModel, createDefaultReply } from '../../support/fake-model'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, startPausingModel, expectText, getWriterRequests } from './helpers'

async function openCanvas(env = {}) {
  const { page, host, context } = await openWindow({ env })
  return { page, host, context, ui: createCanvasPage(page) }
}

async function startPausedRun() {
  const model = await startPausingModel()
  const window = await openCanvas(model.env)
  await window.ui.runFlow()
  await expectText(window.ui.getNode('Writer'), 'The first half.')
  return { ...window, model }
}

async function openPastRun(page, title) {
  await page.getByText('History', { exact: true }).click()
  await page.getByRole('button', { name: title }).first().click()
  await page.getByRole('button', { name: 'Back to editing' }).waitFor()
}

browserTest('the edge animates while the Writer streams, and Cancel reaches the model', async () => {
  const { ui, model } = await startPausedRun()
  const animatedEdges = ui.canvas.locator('[data-running]')
  expect(await ui.getEdge('Researcher', 'Writer').locator('[data-running]').count()).toBe(1)
  await ui.getButton('Cancel').click()
  await ui.waitForRunState('Canceled')
  await expectText(ui.getNode('Writer'), 'Canceled')
  await getWriterRequests(model)[0].closed
  expect(await animatedEdges.count()).toBe(0)
})

browserTest('the inspector keeps the user’s selection during a run', async () => {
  const { ui, model } = await startPausedRun()
  await ui.selectElement(ui.getNode('Researcher'))
  model.resume()
  await ui.waitForRunState('Completed')
  expect(await ui.inspector.getByRole('heading').first().textContent()).toBe('Researcher')
})

browserTest('a reload resumes the run and sends nothing twice', async () => {
  const { page, ui, model } = await startPausedRun()
  await page.reload()
  await expectText(ui.getNode('Writer'), 'The first half.')
  model.resume()
  await ui.waitForRunState('Completed')
  await expectText(ui.inspector, 'The first half. The second half.')
  expect(getWriterRequests(model)).toHaveLength(1)
})

browserTest('a second window watches a run, and can continue it only after the first is closed', async () => {
  const { page, host, context, model } = await startPausedRun()
  const second = await context.newPage()
  await second.goto(host.url)
  const other = createCanvasPage(second)
  await openPastRun(second, /How does an A2A task/)
  await other.getButton('Continue').click()
  await second.getByText('Another window is executing this run').first().waitFor()

  await page.close()
  model.resume()
  await expectText(other.getNode('Writer'), 'The second half.')
  await other.getButton('Continue').click()
  await other.waitForRunState('Completed')
  expect(getWriterRequests(model)).toHaveLength(1)
})

browserTest('a breakpoint holds the request until it is edited and sent, or stopped', async () => {
  const { ui } = await openCanvas()
  await ui.openFlow('Hello')
  await ui.selectElement(ui.getEdge('Input', 'Hello'))
  await ui.inspector.getByRole('switch', { name: 'Breakpoint' }).click()
  await ui.runFlow()
  await expectText(ui.getNode('Hello'), 'Paused')
  await ui.inspector.getByLabel('Text to send').fill('edited')
  await expectText(ui.inspector.getByRole('group', { name: 'Request preview' }), '"edited"')
  await ui.getButton('Send').click()
  await expectText(ui.getNode('Hello'), 'hello from a2a: edited')

  await ui.runFlow()
  await ui.getButton('Stop the run').click()
  await ui.waitForRunState('Canceled')
  expect(await ui.getNode('Hello').textContent()).not.toContain('hello from a2a')
})

browserTest('a failure shows its cause, and the step runs again with the upstream results', async () => {
  let isOutOfCredit = true
  const errorResponse = { status: 402, json: { error: { message: 'Insufficient Balance' } } }
  const model = await startFakeModel((body) =>
    isOutOfCredit && body.messages[0].content.includes('You are a writer') ? errorResponse : createDefaultReply(body),
  )
  const { ui } = await openCanvas(model.env)
  await ui.runFlow()
  await ui.waitForRunState('Failed')
  await expectText(ui.getNode('Writer'), 'Failed')
  await expectText(ui.inspector, 'Insufficient Balance')
  const requestCount = model.requests.length
  isOutOfCredit = false
  await ui.getButton('Try this step again').click()
  await ui.waitForRunState('Completed')
  expect(model.requests).toHaveLength(requestCount + 1)
})

browserTest('a refusal repeats the loop, and an approval ends it', async () => {
  const { ui } = await openCanvas()
  await ui.openFlow('Review loop')
  await ui.runFlow()
  const review = ui.getNode('Ready to publish?')
  await review.getByRole('button', { name: 'Refuse' }).click()
  await expectText(ui.inspector.getByLabel('Visit'), 'Visit 2 of 2')
  await expectText(ui.canvas, '1 / 2')
  await review.getByRole('button', { name: 'Approve' }).press('Enter')
  await ui.waitForRunState('Completed')
})

browserTest('a condition set in its panel selects the branch, and the other is skipped', async () => {
  const { ui } = await openCanvas()
  await ui.openFlow('Approve the sources')
  await ui.selectElement(ui.getNode('Several sources?'))
  await ui.inspector.getByLabel('Value').fill('99')
  await ui.runFlow()
  await ui.waitForRunState('Completed')
  await expectText(ui.getNode('Writer'), 'Skipped')
})

browserTest('a long question is shown whole on its node, and a single source takes the No branch', async () => {
  const { page, ui } = await openCanvas()
  await ui.openFlow('Approve the sources')
  await page.getByLabel('Flow input').fill('sourdough')
  await ui.runFlow()
  const researcher = ui.getNode('Researcher')
  const question = researcher.getByText('Nothing in the local library')
  await question.waitFor()
  expect(await question.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0)
  const questionBox = await researcher.boundingBox()
  expect((await ui.getNode('Use these sources?').boundingBox()).x).toBeGreaterThan(questionBox.x + questionBox.width)
  await researcher.getByLabel('Your answer').fill('1')
  await researcher.getByLabel('Your answer').press('Enter')
  await ui.waitForRunState('Completed')
  await expectText(ui.getNode('Writer'), 'Skipped')
})

browserTest('long questions in parallel branches neither overlap nor zoom the flow out', async () => {
  const { ui } = await openCanvas()
  await ui.openFlow('Two angles at once')
  await ui.prompt.fill('sourdough baking temperature for a very wet rye dough')
  await ui.runFlow()
  const nodes = [ui.getNode('The topic'), ui.getNode('Against MCP')]
  for (const node of nodes) await node.getByLabel('Your answer').click()
  const [upperBox, lowerBox] = await Promise.all(nodes.map((node) => node.boundingBox()))
  expect(lowerBox.y).toBeGreaterThan(upperBox.y + upperBox.height)
  expect(upperBox.width).toBeGreaterThan(110)
  expect(await ui.getButton('Undo').isDisabled()).toBe(true)
})

browserTest('the canvas zooms in again when a long question has been answered', async () => {
  const { ui } = await openCanvas()
  await ui.prompt.fill('sourdough baking temperature for a very wet rye dough')
  const getNodeWidth = async () => (await ui.getNode('Researcher').boundingBox()).width
  await ui.runFlow()
  await ui.getNode('Researcher').getByLabel('Your answer').fill('1')
  await expect.poll(getNodeWidth).toBeLessThan(170)
  await ui.getNode('Researcher').getByLabel('Your answer').press('Enter')
  await ui.waitForRunState('Completed')
  await expect.poll(getNodeWidth).toBeGreaterThan(190)
})

browserTest('a delegation is drawn, and its question is answered on the node after a reload', async () => {
  const { page, ui } = await openCanvas()
  await ui.openFlow('Customer service')
  await ui.runFlow()
  const [caller, delegate] = [ui.getNode('Customer service'), ui.getNode('After-sales (delegate)')]
  await expectText(delegate, 'Input required')
  await page.reload()
  await expectText(caller, 'order number')
  expect(await ui.canvas.getByRole('img', { name: 'Customer service delegates to After-sales' }).count()).toBe(1)
  await caller.getByLabel('Your answer').fill('A1001')
  await caller.getByLabel('Your answer').press('Enter')
  await ui.waitForRunState('Completed')
  await expectText(delegate, 'Completed')
  await delegate.click()
  await expect.poll(() => delegate.locator('[data-highlighted]').count()).toBe(1)
})

browserTest('a past run shows the flow that it had, read-only, and follows the replay', async () => {
  const { page, ui } = await openCanvas()
  await ui.runFlow()
  await ui.waitForRunState('Completed')
  await ui.selectElement(ui.getNode('Writer'))
  await page.keyboard.press('Delete')
  await expect.poll(ui.countNodes).toBe(3)

  await openPastRun(page, /How does an A2A task/)
  await expectText(ui.getNode('Writer'), 'Completed')
  await ui.selectElement(ui.getNode('Researcher'))
  await page.keyboard.press('Delete')
  await page.getByRole('slider').press('Home')
  await expect.poll(() => ui.getNode('Writer').textContent()).not.toContain('Completed')
  expect(await ui.countNodes()).toBe(4)

  await ui.getButton('Back to editing').click()
  await expect.poll(ui.countNodes).toBe(3)
})

browserTest('a fault switch is marked on its node, and a stopped agent is started from there', async () => {
  const { page, ui } = await openCanvas()
  await ui.getAgentRow('writer').click()
  await page.getByRole('tab', { name: 'Faults' }).click()
  await page.getByRole('switch', { name: 'Slow down' }).click()
  await expectText(ui.getNode('Writer'), 'Fault: Slow down')

  await ui.getButton('Actions for Researcher').press('Enter')
  await ui.clickMenuItem('Stop')
  await expectText(ui.getNode('Researcher'), 'Not running')
  await ui.getButton('Start it').click()
  await expect.poll(() => ui.getNode('Researcher').textContent()).not.toContain('Not running')
})

browserTest('a trace with no flow keeps the edited flow displayed, with a button that shows its last run', async () => {
  const { page, ui } = await openCanvas()
  await ui.runFlow()
  await ui.waitForRunState('Completed')
  await ui.getAgentRow('hello').click()
  await page.getByRole('tab', { name: /Chat|Conversation/ }).click()
  await ui.inspector.getByRole('textbox').fill('there')
  await ui.inspector.getByRole('textbox').press('Enter')
  await expectText(ui.inspector, 'hello from a2a: there')
  expect(await ui.countNodes()).toBe(4)
  expect(await ui.getNode('Writer').textContent()).not.toContain('Completed')
  await ui.getButton('Show the last run').click()
  await expectText(ui.getNode('Writer'), 'Completed')
})

browserTest('an artifact handed off during a run is sent, and the run continues', async () => {
  const { ui, model } = await startPausedRun()
  await ui
    .getNode('Researcher')
    .getByRole('button', { name: /^Hand off/ })
    .click()
  await ui.clickMenuItem('Hello')
  await ui.getNode('Hello').waitFor()
  model.resume()
  await expectText(ui.getNode('Hello'), 'Completed')
  await expectText(ui.getNode('Writer'), 'The second half.')
  expect(getWriterRequests(model)).toHaveLength(1)
})

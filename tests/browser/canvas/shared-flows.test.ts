import { expect } from 'vitest'
import { copyVersion1DataDirectory } from '../../support/data-directory'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import {
  clickNext,
  clickRun,
  waitForStep,
  getLessonList,
  leaveLesson,
  showSection,
  startLesson,
  waitForGoal,
} from '../lessons/helpers'
import { selectAgentMenuItem } from '../window/helpers'
import { createCanvasPage, expectText } from './helpers'

const pollOptions = { timeout: 20_000 }

/** Opens a second window, of a second Baton process on the same data directory if `isSecondProcess`. */
async function openTwoWindows(isSecondProcess) {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, host, context } = await openWindow({ env })
  const otherPage = await context.newPage()
  await otherPage.goto(isSecondProcess ? (await serveBaton(env)).url : host.url)
  const windows = [page, otherPage].map((each) => ({ page: each, ...createCanvasPage(each) }))
  for (const { countNodes } of windows) await expect.poll(countNodes, pollOptions).toBe(4)
  return windows
}

/** Delays what the page sends to its host, so that its edits are concurrent with another's. Returns a function that sends it. */
async function delayOutgoingMessages(page) {
  await page.evaluate(() => {
    const { send } = WebSocket.prototype
    const { promise, resolve } = Promise.withResolvers()
    window.sendDelayedMessages = resolve
    WebSocket.prototype.send = function (data) {
      void promise.then(() => send.call(this, data))
    }
  })
  return () => page.evaluate(() => window.sendDelayedMessages())
}

async function setLabel(ui, nodeName, label) {
  await ui.selectElement(ui.getNode(nodeName))
  await ui.inspector.getByLabel('Label').fill(label)
}

for (const isSecondProcess of [false, true])
  browserTest(`a new node and a concurrent move are both kept (second process: ${isSecondProcess})`, async () => {
    const [first, second] = await openTwoWindows(isSecondProcess)
    const getWriterY = (ui) => ui.getNode('Writer').evaluate((node) => new DOMMatrix(node.style.transform).f)
    const initialY = await getWriterY(first)
    const sendDelayedMessages = await delayOutgoingMessages(second.page)
    const [x, y] = await second.getCenter(second.getNode('Writer').getByText('Writer').first())
    await second.dragElement([x, y], [x, y + 80])
    await first.getAgentRow('hello').dragTo(first.canvas, { targetPosition: { x: 200, y: 40 } })
    await first.getNode('Hello').waitFor()
    await sendDelayedMessages()

    await second.getNode('Hello').waitFor()
    await expect.poll(() => getWriterY(first), pollOptions).toBeGreaterThan(initialY)
    await second.getButton('Undo').click()
    await expect.poll(() => getWriterY(first), pollOptions).toBe(initialY)
    expect([await first.countNodes(), await second.countNodes()]).toEqual([5, 5])
  })

browserTest('concurrent edits of one label are reported, and the earlier one is kept in a copy', async () => {
  const [first, second] = await openTwoWindows(false)
  const sendDelayedMessages = await delayOutgoingMessages(second.page)
  await setLabel(second, 'Writer', '第二')
  await setLabel(first, 'Writer', 'First')
  await sendDelayedMessages()
  for (const { page, getNode } of [first, second]) {
    const conflictNotice = page.getByText('Two windows changed the same part of “Research and write”')
    // If another Baton has the default ports, the notice about them comes first and the others are collapsed.
    const expandButton = page.getByRole('button', { name: /more notice/ })
    await conflictNotice.or(expandButton).first().waitFor()
    if (await expandButton.isVisible()) await expandButton.click()
    await conflictNotice.waitFor()
    await getNode('第二').waitFor()
  }
  await first.openFlow('Research and write (conflict copy)')
  await first.getNode('First').waitFor()
})

browserTest('a lesson that is finished in each of two windows is marked in both', async () => {
  const windows = await openTwoWindows(true)
  for (const [{ page }, title, stepCount] of [
    [windows[0], 'Message, Task, Artifact, Part', 1],
    [windows[1], 'The card comes first', 2],
  ]) {
    await startLesson(page, title)
    for (let step = 1; step <= stepCount; step++) {
      if (step > 1) await clickNext(page)
      await waitForStep(page, title, step)
      await clickRun(page)
      await waitForGoal(page)
    }
    await leaveLesson(page)
  }
  for (const { page } of windows) {
    await showSection(page, 'Learn')
    await getLessonList(page)
      .getByText(/^2 of \d+ done/)
      .waitFor()
  }
})

browserTest('a new node does not show the result of a deleted one', async () => {
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  await ui.openFlow('Hello')
  await ui.prompt.fill('earlier')
  await ui.runFlow()
  await expectText(ui.getNode('Hello'), 'hello from a2a: earlier')
  await ui.selectElement(ui.getNode('Hello'))
  await page.keyboard.press('Delete')
  await expect.poll(ui.countNodes).toBe(2)
  await ui.getAgentRow('hello').dragTo(ui.canvas)
  expect(await ui.getNode('Hello').textContent()).not.toContain('earlier')
})

browserTest('a multiple selection does not carry over to another flow', async () => {
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  await ui.getNode('Input').focus()
  await page.keyboard.press('ControlOrMeta+a')
  await expect.poll(() => ui.canvas.locator('.selected[aria-roledescription=node]').count()).toBe(4)
  await ui.openFlow('Hello')
  await expect.poll(ui.countNodes).toBe(3)
  expect(await ui.canvas.locator('.selected').count()).toBe(0)
})

browserTest('the confirmations of a removal name the flows and agents that depend on it', async () => {
  const { page } = await openWindow({ env: { BATON_DATA_DIR: copyVersion1DataDirectory() } })
  const ui = createCanvasPage(page)
  const nodes = ['echo', 'order-desk'].map((agent) => ({ id: agent, type: 'agent', agent }))
  await ui.importFlow(JSON.stringify({ version: 1, name: '调用方', nodes, edges: [] }))
  await expect.poll(ui.countNodes).toBe(2)

  await selectAgentMenuItem(page, 'Echo', 'Remove')
  await expectText(page.getByRole('dialog'), 'It is used by the flow “调用方” and the agent “Translator”')
  await ui.getButton('Cancel').click()
  await page
    .getByRole('region', { name: 'Flows' })
    .getByRole('button', { name: 'Actions for Order desk' })
    .press('Enter')
  await ui.clickMenuItem('Delete')
  await expectText(page.getByRole('dialog'), 'is removed too. It is used by the flow “调用方”, which')
})

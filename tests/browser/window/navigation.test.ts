// Navigation between a run, a conversation and the history, across reloads and windows.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { showTraceFile } from '../../../src/host/api/show-trace-file'
import { startWebServer } from '../../../src/host/api/web-server'
import { createCanvasPage, startPausingModel, expectText, getWriterRequests } from '../canvas/helpers'
import {
  openInspector,
  startRemoteAgent,
  sendMessage,
  selectTab,
  createTask,
  waitForTurnState,
} from '../inspector/helpers'
import { callAgent, exportAs, importFile, getRowWithText, createStreamTraceFile } from '../log/helpers'
import { createTempDirectory } from '../../support/cli'
import { startHost } from '../../support/host'
import { browserTest, openWindow } from '../../support/window'
import { getAgentRow, getButton } from './helpers'

const getHistoryItems = (page) => page.getByRole('list', { name: 'History' }).getByRole('listitem')
const showHistory = (page) => page.getByRole('radio', { name: 'History' }).click()

async function deleteNewestTrace(page) {
  await showHistory(page)
  await getHistoryItems(page)
    .first()
    .getByRole('button', { name: /^Actions/ })
    .click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await getButton(page.getByRole('dialog'), 'Delete').click()
}

browserTest('a reload during a stream restores the conversation, and sends nothing twice', async () => {
  const model = await startPausingModel()
  const { page, panel } = await openInspector('Writer', 'Conversation', { env: model.env })
  await sendMessage(panel, 'Tides')
  await expectText(panel, 'The first half.')
  await page.reload()
  await expectText(panel, 'The first half.')
  model.resume()
  await waitForTurnState(panel, 'completed')
  expect(getWriterRequests(model)).toHaveLength(1)
})

browserTest('polling of a task resumes after a reload', async () => {
  let state = 'working'
  const agent = await startRemoteAgent(
    () => createTask(state),
    () => ({ capabilities: {} }),
  )
  const { page, panel } = await openInspector(agent, 'Conversation')
  await sendMessage(panel, 'Oslo')
  await waitForTurnState(panel, 'working')
  await page.reload()
  state = 'completed'
  await waitForTurnState(panel, 'completed')
  expect(agent.getMessages()).toHaveLength(1)
})

browserTest('a trace that the desktop app requests is displayed once, and not after a reload', async () => {
  const host = await startHost()
  const webServer = await startWebServer(host)
  onTestFinished(webServer.close)
  const file = join(createTempDirectory(), 'opened.baton')
  writeFileSync(file, createStreamTraceFile(['from a file']))
  await showTraceFile(host, file)
  const { page } = await openWindow({ host: webServer })
  await getRowWithText(page, 'from a file').waitFor()
  await page.getByRole('button', { name: 'Show the flow' }).click()
  const { runFlow, waitForRunState } = createCanvasPage(page)
  await runFlow()
  await waitForRunState('Completed')
  await page.reload()
  await waitForRunState('Completed')
  expect(await getRowWithText(page, 'from a file').count()).toBe(0)
})

browserTest('a conversation deleted in another window is closed, and the next one is stored', async () => {
  const { page, panel, context, host } = await openInspector('Hello', 'Conversation')
  await sendMessage(panel, 'first')
  await waitForTurnState(panel, 'completed')
  const otherPage = await context.newPage()
  await otherPage.goto(host.url)
  await deleteNewestTrace(otherPage)
  await page.getByText('No exchanges are recorded yet').waitFor()
  await sendMessage(panel, 'second')
  await expectText(getHistoryItems(otherPage), 'second')
})

browserTest('deleting a run in progress cancels it', async () => {
  const model = await startPausingModel()
  const { page } = await openWindow({ env: model.env })
  const { runFlow, getNode } = createCanvasPage(page)
  await runFlow()
  await expectText(getNode('Writer'), 'The first half.')
  await deleteNewestTrace(page)
  await getWriterRequests(model)[0].closed
  await getButton(page, 'Run').waitFor()
})

browserTest('a waiting run of a flow that is not open is marked in the flow list', async () => {
  const { page } = await openWindow()
  const { openFlow, runFlow, waitForRunState } = createCanvasPage(page)
  await openFlow('Approve the sources')
  await runFlow()
  await openFlow('Hello')
  await page.getByRole('region', { name: 'Flows' }).getByText('Waiting').click()
  await waitForRunState('Waiting')
})

browserTest('incoming calls are still displayed after their trace is deleted', async () => {
  const { page, host } = await openWindow()
  for (const messageText of ['first', 'second']) {
    await page.getByText('No exchanges are recorded yet').waitFor()
    await callAgent(`${host.agents.hello}/a2a/jsonrpc`, messageText)
    await getRowWithText(page, `hello from a2a: ${messageText}`).waitFor()
    await deleteNewestTrace(page)
  }
})

browserTest('a stream that ends while the socket is disconnected is received completely', async () => {
  const model = await startPausingModel()
  const { page, panel } = await openInspector('Writer', 'Conversation', { env: model.env })
  let isSocketDown = false
  let socket
  await page.routeWebSocket(/socket/, (route) => {
    if (isSocketDown) return route.close()
    socket = route
    return route.connectToServer()
  })
  await page.reload()
  await getAgentRow(page, 'Writer').click()
  await selectTab(panel, 'Conversation')
  await sendMessage(panel, 'Tides')
  await expectText(panel, 'The first half.')
  isSocketDown = true
  await socket.close()
  await page.getByText('Lost the connection').waitFor()
  model.resume()
  await getWriterRequests(model)[0].closed
  isSocketDown = false
  await waitForTurnState(panel, 'completed')
  await expectText(panel, 'The first half. The second half.')
})

browserTest('a resend does not change an imported trace, and the exported page names its agents', async () => {
  const { page, panel, context } = await openInspector('Hello', 'Conversation')
  await sendMessage(panel, 'first')
  await waitForTurnState(panel, 'completed')
  await importFile(page, await exportAs(page, 'Baton trace'))
  await showHistory(page)
  await getHistoryItems(page).filter({ hasText: 'Imported' }).locator('[aria-current=true]').waitFor()
  const initialExport = await exportAs(page, 'Baton trace')
  await getRowWithText(page, 'SendStreamingMessage').click()
  await getButton(page, 'Edit and resend').click()
  await getButton(page.getByRole('dialog'), 'Send').click()
  await getHistoryItems(page).filter({ hasText: 'Resent' }).locator('[aria-current=true]').waitFor()
  await getHistoryItems(page).filter({ hasText: 'Imported' }).getByRole('button').first().click()
  await getRowWithText(page, 'agent-card').waitFor()
  expect(await exportAs(page, 'Baton trace')).toBe(initialExport)

  const file = join(createTempDirectory(), 'trace.html')
  writeFileSync(file, await exportAs(page, 'Web page'))
  const viewer = await context.newPage()
  await viewer.goto(pathToFileURL(file).href)
  await viewer.getByRole('heading', { name: 'Hello', exact: true }).waitFor()
})

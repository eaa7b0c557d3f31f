import { expect } from 'vitest'
import { browserTest } from '../../support/window'
import { getButton } from '../window/helpers'
import {
  openInspector,
  startRemoteAgent,
  captureDownload,
  sendMessage,
  createTask,
  createTextPart,
  waitForTurnState,
} from './helpers'

const getStreamingFields = () => ({ capabilities: { streaming: true } })

const createStreamEvents = (chunks) => [
  createTask('working'),
  ...chunks.map((chunk, index) => ({
    kind: 'artifact-update',
    taskId: 't1',
    contextId: 'c1',
    append: index > 0,
    artifact: { artifactId: 'a', name: 'report', parts: [createTextPart(chunk)] },
  })),
  { kind: 'status-update', taskId: 't1', contextId: 'c1', status: { state: 'completed' }, final: true },
]

browserTest('agent output executes no script and fetches no resource', async () => {
  const agent = await startRemoteAgent(
    () =>
      createStreamEvents([
        '<img src=x onerror="window.ran=1"> <script>window.ran=1</script>\n\n',
        `[one](javascript:window.ran=1) [two](/socket) [three](${agent.url}/page) ![chart](${agent.url}/pixel.png)`,
      ]),
    getStreamingFields,
  )
  const { page, panel } = await openInspector(agent, 'Conversation')
  await sendMessage(panel, 'Go')
  await waitForTurnState(panel, 'completed')
  await panel.getByText('<script>window.ran=1</script>').waitFor()
  const links = await panel
    .getByRole('link')
    .evaluateAll((anchors) => anchors.map(({ href, target }) => [href, target]))
  expect(links).toEqual([
    [`${agent.url}/page`, '_blank'],
    [`${agent.url}/pixel.png`, '_blank'],
  ])
  expect(await panel.locator('img').count()).toBe(0)
  expect(await page.evaluate('window.ran')).toBeUndefined()
  expect(agent.requests.filter(({ path }) => path === '/pixel.png')).toEqual([])
})

browserTest('a burst of 20,000 chunks is rendered completely, and saved unchanged', async () => {
  const chunks = Array.from({ length: 20_000 }, (_, index) => (index % 50 ? `w${index} ` : `\n\n## Part ${index}\n\n`))
  const { page, panel } = await openInspector(
    await startRemoteAgent(() => createStreamEvents(chunks), getStreamingFields),
    'Conversation',
  )
  await sendMessage(panel, 'Go')
  await waitForTurnState(panel, 'completed')
  // `innerText` omits the blocks outside the viewport, which are not laid out.
  const blocks = panel.locator('.markdown').last().locator('p, h2')
  const getRenderedText = async () => (await blocks.allTextContents()).join(' ').split(/\s+/).join(' ')
  await expect.poll(getRenderedText).toBe(chunks.join('').replaceAll('## ', '').trim().split(/\s+/).join(' '))
  const file = await captureDownload(page, getButton(panel, 'Save as Markdown'))
  expect([file.name, String(file.content)]).toEqual(['report.md', chunks.join('')])
})

browserTest('only the blocks of a 6 MB answer that are near the viewport are in the DOM', async () => {
  const answer = Array.from({ length: 12_000 }, (_, index) => `P${index}. ${'word '.repeat(100)}`).join('\n\n')
  const { panel } = await openInspector(
    await startRemoteAgent(() => createStreamEvents([answer]), getStreamingFields),
    'Conversation',
  )
  await sendMessage(panel, 'Go')
  // Transferring and splitting the answer takes over 20 s on a busy machine.
  await panel.getByText('P11999.').waitFor({ timeout: 45_000 })
  expect(await panel.locator('p').count()).toBeLessThan(1000)
  await panel
    .getByRole('group', { name: /Conversation with/ })
    .evaluate((scroller) => scroller.scrollTo(0, -scroller.scrollHeight / 2))
  await panel
    .getByText(/^P[56]\d{3}\./)
    .first()
    .waitFor()
})

browserTest('a citation opens its source', async () => {
  const { page, panel } = await openInspector('Researcher')
  await panel.getByTitle('Put this in the message box').first().click()
  await page.keyboard.press('Enter')
  await waitForTurnState(panel, 'completed')
  const title = await panel.getByRole('list', { name: 'Sources' }).locator('strong').first().innerText()
  await getButton(panel, 'Source 1').first().click()
  expect(await page.getByRole('dialog', { name: 'Source 1' }).innerText()).toContain(title)
})

import { join } from 'node:path'
import { expect } from 'vitest'
import { createFlow } from '../../integration/flow/helpers'
import { createTempDirectory, occupyPort, serveBaton } from '../../support/cli'
import { readAllFiles, startPeer } from '../../support/host'
import { startRecordingAgent } from '../../support/recording-agent'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, expectText } from './helpers'

const createHelloNode = (label) => ({ type: 'agent', agent: 'hello', label })
const nodes = { ok: { type: 'approval' }, a: createHelloNode('A'), b: createHelloNode('B'), c: createHelloNode('C') }

async function importFlow(ui, flow) {
  await ui.importFlow(JSON.stringify({ ...flow, example: 'x' }))
  // The node count alone can equal that of the starter flow, which is open until the import ends.
  await expectText(ui.title, flow.name)
  await expect.poll(ui.countNodes).toBe(flow.nodes.length)
}

async function startRun(flow) {
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  await importFlow(ui, flow)
  await ui.runFlow()
  return { page, ui }
}

async function runFromNode(ui, name) {
  await ui.getNode(name).click({ button: 'right', position: { x: 12, y: 12 } })
  await ui.clickMenuItem('Run again from here')
}

browserTest('a waiting run uses the edits of the canvas, also after a reload', async () => {
  const { page, ui } = await startRun(createFlow('in>ok ok>a a>b b>out a>c', { nodes }))
  await ui.waitForRunState('Waiting')
  await ui.selectElement(ui.getEdge('A', 'B'))
  await ui.inspector.getByRole('switch', { name: 'Breakpoint' }).click()
  await ui.selectElement(ui.getNode('C'))
  await page.keyboard.press('Delete')
  await ui.getNode('C').waitFor({ state: 'detached' })
  await page.reload()
  await ui.canvas.getByRole('button', { name: 'Approve' }).click()
  await expectText(ui.getNode('B'), 'Paused')
  await ui.selectElement(ui.getNode('B'))
  await ui.getButton('Send').click()
  await ui.waitForRunState('Completed')
  await expectText(ui.getNode('B'), 'hello from a2a: hello from a2a: x')
})

browserTest('queued runs survive a reload and a refusal, and use the input that is shown', async () => {
  const { page, ui } = await startRun(createFlow('in>a in>b in>ok ok>out', { nodes }))
  await ui.waitForRunState('Waiting')
  await ui.prompt.fill('new')
  await runFromNode(ui, 'A')
  await runFromNode(ui, 'B')
  await ui.waitForRunState('Queued: 2')
  await page.reload()
  await ui.canvas.getByRole('button', { name: 'Refuse' }).click()
  await expectText(ui.getNode('A'), 'hello from a2a: new')
  await expectText(ui.getNode('B'), 'hello from a2a: new')
})

browserTest('Run again from here continues a run that a restart has paused, and is queued after it', async () => {
  const agent = await startRecordingAgent('Slow')
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, host } = await openWindow({ env })
  const ui = createCanvasPage(page)
  const slow = { type: 'agent', agent: agent.origin, label: 'Slow' }
  await importFlow(ui, createFlow('in>slow slow>a a>out', { nodes: { ...nodes, slow } }))
  await ui.runFlow()
  await ui.getNode('Slow').locator('[data-state=working]').waitFor()
  await expect.poll(() => readAllFiles(join(env.BATON_DATA_DIR, 'drafts'))).toContain('unfinished-run')
  await host.stop()
  await page.goto((await serveBaton(env)).url)
  await ui.getButton('Continue').waitFor()
  await runFromNode(ui, 'A')
  await ui.waitForRunState('Queued: 1')
  agent.complete('done')
  await expectText(ui.getNode('A'), 'hello from a2a: done')
  await ui.waitForRunState('Completed')
  expect(agent.events).toEqual([{ message: 'x' }])
})

/** Starts an agent whose task never ends, and which ignores the first cancel request. */
async function startSlowAgent() {
  let cancelCount = 0
  const { origin } = await startPeer((request, response) => {
    response.setHeader('content-type', 'application/json')
    if (request.method === 'GET')
      return response.end(JSON.stringify({ name: 'Slow', url: origin, protocolVersion: '0.3.0', capabilities: {} }))
    const { id, method } = JSON.parse(request.body)
    if (method === 'tasks/cancel') cancelCount++
    if (method === 'tasks/cancel' && cancelCount === 1) return
    const status = { state: cancelCount > 1 ? 'canceled' : 'working' }
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: { kind: 'task', id: 't', contextId: 'c', status } }))
  })
  return { origin, getCancelCount: () => cancelCount }
}

browserTest('Cancel shows that it was pressed, and is completed after a reload', async () => {
  const { origin, getCancelCount } = await startSlowAgent()
  const slow = { type: 'agent', agent: origin, label: 'Slow' }
  const { page, ui } = await startRun(createFlow('in>slow slow>out', { nodes: { slow } }))
  await expectText(ui.getNode('Slow'), 'Working')
  await ui.getButton('Cancel').click()
  await ui.getButton('Canceling').waitFor()
  await expect.poll(getCancelCount).toBe(1)
  await page.reload()
  await ui.waitForRunState('Canceled')
  expect(getCancelCount()).toBe(2)
})

browserTest('an answer to a stopped agent is sent again to the waiting task', async () => {
  // On its default port, the stopped agent could be replaced by that of a parallel test.
  await occupyPort(8081)
  const flow = createFlow('in>after-sales after-sales>out')
  const { page, ui } = await startRun(flow)
  const node = ui.getNode('After-sales')
  await expectText(node, 'order number')
  await page
    .getByRole('list', { name: 'Agents' })
    .getByRole('button', { name: 'Actions for After-sales' })
    .press('Enter')
  await ui.clickMenuItem('Stop')
  await expectText(node, 'Not running')
  await node.getByLabel('Your answer').fill('Order A1001: one side of my earphones has no sound.')
  await node.getByLabel('Your answer').press('Enter')
  await expectText(node, 'The answer was not delivered.')
  await ui.getButton('Start it').click()
  await ui.getButton('Start it').waitFor({ state: 'detached' })
  await ui.getButton('Send the answer again').click()
  await ui.waitForRunState('Completed')
})

browserTest('two delegates of one agent are drawn side by side', async () => {
  const { page } = await openWindow()
  const ui = createCanvasPage(page)
  await importFlow(ui, createFlow('in>hello in>researcher hello>out researcher>out'))
  await page.locator('.canvas-title').click()
  await ui.clickMenuItem('Publish as an agent')
  await ui.getAgentRow('test').waitFor()
  await importFlow(ui, { ...createFlow('in>test test>out'), name: 'Caller' })
  await ui.prompt.fill('What does an Agent Card tell a client?')
  await ui.runFlow()
  await ui.waitForRunState('Completed')
  const [first, second] = await Promise.all(
    ['Hello (delegate)', 'Researcher (delegate)'].map((name) => ui.getNode(name).boundingBox()),
  )
  expect(Math.abs(first.x - second.x)).toBeGreaterThan(first.width)
})

import { expect } from 'vitest'
import { startFakeModel, createDefaultReply } from '../../support/fake-model'

/** The parts of the window that the canvas tests use, by role and label. */
export function createCanvasPage(page) {
  const canvas = page.getByRole('application', { name: 'Flow canvas' })
  const title = page.locator('.canvas-title')
  const getNode = (name) => canvas.getByRole('group', { name, exact: true })
  const getButton = (name) => page.getByRole('button', { name, exact: true })
  const clickMenuItem = (name) => page.getByRole('menuitem', { name }).click()
  const getCenter = async (locator) => {
    await locator.hover({ trial: true })
    const { x, y, width, height } = await locator.boundingBox()
    return [x + width / 2, y + height / 2]
  }
  const dragElement = async (from, to) => {
    const end = Array.isArray(to) ? to : await getCenter(to)
    await page.mouse.move(...(Array.isArray(from) ? from : await getCenter(from)))
    await page.mouse.down()
    await page.mouse.move(...end, { steps: 8 })
    await page.mouse.up()
  }
  return {
    canvas,
    getNode,
    getButton,
    clickMenuItem,
    getCenter,
    dragElement,
    title,
    inspector: page.locator('.inspector'),
    prompt: page.getByRole('textbox', { name: 'Flow input' }),
    getEdge: (from, to) => getNode(`${from} to ${to}`),
    countNodes: () => canvas.locator('[aria-roledescription=node]').count(),
    getAgentRow: (id) => page.locator(`[data-agent-id="${id}"]:not([data-node])`),
    selectElement: (locator) => locator.press('Enter'),
    drawEdge: (from, to, handle = 'out') =>
      dragElement(getNode(from).locator(`[data-handleid=${handle}]`), getNode(to)),
    openFlow: (name) => page.getByRole('region', { name: 'Flows' }).getByText(name, { exact: true }).click(),
    runFlow: () => getButton('Run').click(),
    waitForRunState: (state) => page.getByRole('status', { name: 'State of the run' }).getByText(state).waitFor(),
    async importFlow(text) {
      const chooser = page.waitForEvent('filechooser')
      await getButton('Import a flow').click()
      await (await chooser).setFiles({ name: 'flow.json', mimeType: 'application/json', buffer: Buffer.from(text) })
    },
    /** The open flow, as its menu exports it. */
    async exportFlow() {
      await title.click()
      const download = page.waitForEvent('download')
      await clickMenuItem('Export as JSON')
      return JSON.parse((await (await (await download).createReadStream()).toArray()).join(''))
    },
  }
}

/** Returns the file of a flow whose nodes, of the given `types`, form one row. */
export function formatRowFlow(types) {
  const nodes = types.map((type, index) => ({
    id: `n${index}`,
    type,
    agent: type === 'agent' ? 'hello' : undefined,
    position: { x: index * 280, y: 0 },
  }))
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: `n${index}`, to: id }))
  return JSON.stringify({ version: 1, name: 'Row', nodes, edges })
}

export const expectText = (locator, text) => expect.poll(() => locator.textContent()).toContain(text)

export const getWriterRequests = (model) =>
  model.requests.filter(({ body }) => body.messages[0].content.includes('You are a writer'))

/** Starts a fake model that pauses the Writer's stream until `resume` is called. */
export async function startPausingModel() {
  const { promise: resumed, resolve: resume } = Promise.withResolvers()
  async function* generateDraft() {
    yield '# Draft\n\nThe first half. '
    await resumed
    yield 'The second half.'
  }
  const model = await startFakeModel((body) =>
    body.messages[0].content.includes('You are a writer') ? generateDraft() : createDefaultReply(body),
  )
  return { ...model, resume }
}

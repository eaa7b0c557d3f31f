// Compares the real system with the model. Each comparison polls, so none depends on how long a transition takes.
import { expect } from 'vitest'
import { expectText } from '../canvas/helpers'
import { getField } from '../window/helpers'
import { AGENT_IDS } from './window-model'

const TEXT_LOST = 'a typed text is lost'

const expectValue = (field, expected, message = TEXT_LOST) =>
  expect.poll(() => field.inputValue(), { message }).toBe(expected)

const readAttributes = (locator, name) =>
  locator.evaluateAll((elements, attribute) => elements.map((element) => element.getAttribute(attribute)), name)

async function checkStep(model, { ui, getAnswerField }, id) {
  const node = ui.getNode(id)
  const step = model.run?.steps.get(id)
  await expect
    .poll(() => node.locator('[data-node]').getAttribute('data-step'), { message: `the state of node ${id}` })
    .toBe(step?.state ?? null)
  // The task's own state appears once the trace has its id, which the window needs to follow it after a restart.
  if (step?.state === 'running') await node.locator('[data-state=working]').waitFor()
  if (step?.state === 'waiting') await expectValue(getAnswerField(id), step.answerDraft ?? '')
  if (step?.state === 'completed') await expectText(node, step.output)
}

async function checkFlow(model, driver) {
  const { page, ui } = driver
  await expectValue(ui.prompt, model.prompt)
  await expect.poll(ui.countNodes).toBe(model.edges.size + 1)
  if (model.run?.isPaused) return ui.getButton('Continue').waitFor()
  for (const id of model.edges.keys()) await checkStep(model, driver, id)
  const runStatus = page.getByRole('status', { name: 'State of the run' })
  await expect
    .poll(() => readAttributes(runStatus.locator('[data-state]'), 'data-state'), { message: 'the state of the run' })
    .toEqual(model.run ? [model.runState] : [])
  const queuedCount = model.run?.queue.length ?? 0
  await expect.poll(async () => Number(/Queued: (\d+)/.exec(await runStatus.textContent())?.[1] ?? 0)).toBe(queuedCount)
  await ui.getButton(model.isRunActive ? 'Cancel' : 'Run').waitFor()
}

async function checkConversation({ conversation }, { ui, messageField }) {
  await expectValue(messageField, conversation.draft)
  await expect
    .poll(() => readAttributes(ui.inspector.getByRole('article').locator('.badge[data-state]'), 'data-state'))
    .toEqual(conversation.turnStates)
}

/** Checks what every agent has received, and what the current view displays without a click. */
export async function checkInvariants(model, driver) {
  const getEvents = () => Object.fromEntries(AGENT_IDS.map((id) => [id, driver.agents[id].events]))
  await expect.poll(getEvents, { message: 'the agents must receive what was shown, once' }).toEqual(model.events)
  if (model.view === 'flow') await checkFlow(model, driver)
  if (model.view === 'conversation') await checkConversation(model, driver)
}

/** Selects the edge to node `id`, and checks its settings. */
export async function inspectEdge(model, { ui, selectEdge }, id) {
  const { template, breakpoint = false } = model.edges.get(id)
  await selectEdge(id)
  await ui.inspector.getByRole('heading', { name: `→ ${id}` }).waitFor()
  await expect.poll(() => ui.inspector.getByRole('switch', { name: 'Breakpoint' }).isChecked()).toBe(breakpoint)
  await expectValue(getField(ui.inspector, 'Carries'), template ? 'template' : 'text')
  if (template) await expectValue(getField(ui.inspector, 'Template'), template)
}

/** Selects the held node `id`, and checks its text and the preview of its request. */
export async function inspectBreakpoint(model, { ui, selectNode }, id) {
  await selectNode(id)
  await ui.inspector.getByRole('heading', { name: id, exact: true }).waitFor()
  await expectValue(getField(ui.inspector, 'Text to send'), model.getBreakpointText(id))
  await expectText(ui.inspector.locator('.request-preview'), model.getBreakpointText(id))
}

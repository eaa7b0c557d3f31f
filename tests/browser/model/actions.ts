// What a user or an agent can do. Each action changes both the real system and the model, and has these fields:
// - `listTargets(model)` returns the ids that it applies to. With none, the action is skipped.
// - `view` is the view that it needs, and `weight` is its relative frequency.
// - `isDeferred` marks a menu item, which acts in a timer after the menu has closed. A reload must not precede that.
import { getField } from '../window/helpers'
import { inspectBreakpoint, inspectEdge } from './invariants'

const listIf = (condition) => (condition ? ['window'] : [])

const listNodesInState = (state) => (model) =>
  model.isRunExecuting ? model.listNodes((step) => step?.state === state) : []

/** An agent continues to work while its run is paused. */
const listWorkingAgents = (model) => model.listNodes((step) => step?.state === 'running' && !step.nextState)

/** The window saves the first keystroke at once and throttles the rest, so the last one is still unsaved on return. */
async function typeText(field, text) {
  await field.fill(text.slice(0, -1))
  await field.pressSequentially(text.slice(-1))
  return text
}

const editActions = {
  typePrompt: {
    view: 'flow',
    listTargets: () => ['window'],
    async run(model, { ui }) {
      model.prompt = await typeText(ui.prompt, model.createText('topic'))
    },
  },
  typeTemplate: {
    view: 'flow',
    weight: 2,
    listTargets: (model) => [...model.edges.keys()],
    async run(model, driver, id) {
      await inspectEdge(model, driver, id)
      await getField(driver.ui.inspector, 'Carries').selectOption('template')
      const template = `{{text}} / {{input}} / ${model.createText('template')}`
      model.edges.get(id).template = await typeText(getField(driver.ui.inspector, 'Template'), template)
    },
  },
  toggleBreakpoint: {
    view: 'flow',
    weight: 3,
    listTargets: (model) => [...model.edges.keys()],
    async run(model, driver, id) {
      await inspectEdge(model, driver, id)
      await driver.ui.inspector.getByRole('switch', { name: 'Breakpoint' }).click()
      model.edges.get(id).breakpoint = !model.edges.get(id).breakpoint
    },
  },
  deleteNode: {
    view: 'flow',
    listTargets: (model) => (model.isRunActive && model.edges.size > 2 ? ['B', 'C'] : []),
    async run(model, { page, selectNode }, id) {
      await selectNode(id)
      await page.keyboard.press('Delete')
      model.edges.delete(id)
    },
  },
}

const runActions = {
  startRun: {
    view: 'flow',
    weight: 5,
    listTargets: (model) => listIf(!model.isRunActive),
    async run(model, { ui }) {
      await ui.runFlow()
      // A run exists once the host has granted its claim, which a reload must not precede.
      await ui.getNode('A').locator('[data-step=running], [data-step=held]').waitFor()
      model.startRun('A', model.prompt)
    },
  },
  runFromNode: {
    view: 'flow',
    weight: 2,
    isDeferred: true,
    listTargets(model) {
      if (model.run?.steps.get('A').state !== 'completed') return []
      return model.listNodes((step, id) => step.state !== 'held' && !model.run.queue.some(({ from }) => from === id))
    },
    async run(model, { ui }, id) {
      await ui.getNode(id).click({ button: 'right', position: { x: 12, y: 12 } })
      await ui.clickMenuItem('Run again from here')
      model.run.queue.push({ from: id, input: model.prompt })
      model.run.isPaused = false
    },
  },
  continueRun: {
    view: 'flow',
    weight: 5,
    listTargets: (model) => listIf(model.run?.isPaused),
    async run(model, { ui }) {
      await ui.getButton('Continue').click()
      model.run.isPaused = false
    },
  },
  cancelRun: {
    view: 'flow',
    listTargets: (model) => listIf(model.isRunExecuting),
    async run(model, { ui }) {
      await ui.getButton('Cancel').click()
      model.run.queue = []
      for (const id of model.edges.keys()) model.cancelStep(id)
    },
  },
  typeAtBreakpoint: {
    view: 'flow',
    weight: 5,
    listTargets: listNodesInState('held'),
    async run(model, driver, id) {
      await inspectBreakpoint(model, driver, id)
      const field = getField(driver.ui.inspector, 'Text to send')
      model.run.steps.get(id).editedText = await typeText(field, model.createText('edit'))
    },
  },
  releaseBreakpoint: {
    view: 'flow',
    weight: 5,
    listTargets: listNodesInState('held'),
    async run(model, driver, id) {
      await inspectBreakpoint(model, driver, id)
      await driver.ui.getButton('Send').click()
      model.sendStep(id, model.getBreakpointText(id))
    },
  },
  typeAnswer: {
    view: 'flow',
    weight: 5,
    listTargets: listNodesInState('waiting'),
    async run(model, { getAnswerField }, id) {
      model.run.steps.get(id).answerDraft = await typeText(getAnswerField(id), model.createText('answer'))
    },
  },
  sendAnswer: {
    view: 'flow',
    weight: 5,
    listTargets: (model) => (model.isRunExecuting ? model.listNodes((step) => step?.answerDraft) : []),
    async run(model, { getAnswerField }, id) {
      await getAnswerField(id).press('Enter')
      model.events[id].push({ answer: model.run.steps.get(id).answerDraft })
      model.run.steps.set(id, { state: 'running' })
    },
  },
  completeTask: {
    weight: 6,
    listTargets: listWorkingAgents,
    run(model, { agents }, id) {
      const output = model.createText('result')
      agents[id].complete(output)
      Object.assign(model.run.steps.get(id), { nextState: 'completed', output })
    },
  },
  askQuestion: {
    weight: 3,
    listTargets: listWorkingAgents,
    run(model, { agents }, id) {
      agents[id].ask()
      model.run.steps.get(id).nextState = 'waiting'
    },
  },
}

const isChatWorking = ({ conversation }) => conversation.turnStates.at(-1) === 'working'

const conversationActions = {
  typeMessage: {
    view: 'conversation',
    listTargets: () => ['Chat'],
    async run(model, { messageField }) {
      model.conversation.draft = await typeText(messageField, model.createText('message'))
    },
  },
  sendMessage: {
    view: 'conversation',
    weight: 2,
    listTargets: (model) => listIf(model.conversation.draft && !isChatWorking(model)),
    async run({ conversation, events }, { ui }) {
      await ui.getButton('Send').click()
      // A reload during the card request keeps the draft and sends nothing.
      await ui.inspector.getByRole('article').nth(conversation.turnStates.length).waitFor()
      events.Chat.push({ message: conversation.draft })
      conversation.draft = ''
      conversation.turnStates.push('working')
    },
  },
  completeMessage: {
    weight: 2,
    listTargets: (model) => listIf(isChatWorking(model)),
    run(model, { agents }) {
      agents.Chat.complete(model.createText('reply'))
      model.conversation.turnStates.splice(-1, 1, 'completed')
    },
  },
}

const windowActions = {
  navigate: {
    weight: 2,
    listTargets: (model) => ['flow', 'other-flow', 'conversation'].filter((view) => view !== model.view),
    async run(model, { showView }, view) {
      await showView(view)
      model.view = view
    },
  },
  restartHost: {
    view: 'flow',
    listTargets: () => ['window'],
    async run(model, driver) {
      await editActions.typePrompt.run(model, driver)
      await driver.restartHost(model.prompt)
      await driver.ui.prompt.waitFor()
      if (model.isRunActive) model.run.isPaused = true
      else model.run = undefined
    },
  },
}

export const actions = { ...editActions, ...runActions, ...conversationActions, ...windowActions }

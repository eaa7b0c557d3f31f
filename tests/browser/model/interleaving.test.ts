// A failure prints its seed and the commands that ran. `SEED=n` replays it, because the commands depend only on the seed.
import * as fc from 'fast-check'
import { browserTest } from '../../support/window'
import { actions } from './actions'
import { checkInvariants, inspectBreakpoint, inspectEdge } from './invariants'
import { startWindowDriver } from './window-driver'
import { WindowModel } from './window-model'

const SEQUENCE_COUNT = 2
const MAX_COMMAND_COUNT = 200
const TIMEOUT_MS = 15 * 60_000

async function ensureView(model, driver, view) {
  if (model.view === view) return
  await actions.navigate.run(model, driver, view)
  await checkInvariants(model, driver)
}

class ActionCommand {
  #target

  /** With `shouldReload`, the page is reloaded directly after the action, without waiting for its effects. */
  constructor(name, targetIndex, shouldReload) {
    Object.assign(this, { name, targetIndex, shouldReload })
  }

  check(model) {
    return actions[this.name].listTargets(model).length > 0
  }

  async run(model, driver) {
    const action = actions[this.name]
    const targets = action.listTargets(model)
    this.#target = targets[this.targetIndex % targets.length]
    await ensureView(model, driver, action.view ?? model.view)
    await action.run(model, driver, this.#target)
    model.advanceRun()
    if (this.shouldReload) {
      if (action.isDeferred) await checkInvariants(model, driver)
      await driver.page.reload()
      // The selection is not restored, and an empty conversation has no trace to restore.
      if (model.view === 'conversation') await driver.showView('conversation')
    }
    await checkInvariants(model, driver)
  }

  toString() {
    return `${this.name}(${this.#target})${this.shouldReload ? ' + reload' : ''}`
  }
}

/** Checks the values that are displayed only after a click. */
async function inspectAllFields(model, driver) {
  await ensureView(model, driver, 'conversation')
  await ensureView(model, driver, 'flow')
  for (const id of model.edges.keys()) await inspectEdge(model, driver, id)
  for (const id of actions.releaseBreakpoint.listTargets(model)) await inspectBreakpoint(model, driver, id)
  await checkInvariants(model, driver)
}

const commandArbitrary = fc
  .tuple(
    fc.oneof(...Object.entries(actions).map(([name, { weight = 1 }]) => ({ weight, arbitrary: fc.constant(name) }))),
    fc.nat(5),
    fc.nat(4).map((value) => value === 4),
  )
  .map((parameters) => new ActionCommand(...parameters))

browserTest(
  'in any order of edits, runs, navigation, reloads and restarts, typed text is kept and agents receive what is shown, once',
  // This test exists to find races, so an intermittent failure must fail the run.
  { timeout: TIMEOUT_MS, retry: 0 },
  async () => {
    const sequenceArbitrary = fc.commands([commandArbitrary], { maxCommands: MAX_COMMAND_COUNT, size: 'max' })
    const property = fc.asyncProperty(sequenceArbitrary, async (commands) => {
      const [model, driver] = [new WindowModel(), await startWindowDriver()]
      await checkInvariants(model, driver)
      await fc.asyncModelRun(() => ({ model, real: driver }), commands)
      await inspectAllFields(model, driver)
      await driver.stop()
    })
    // Shrinking would start a host and a browser for each of hundreds of candidates.
    await fc.assert(property, { numRuns: SEQUENCE_COUNT, endOnFailure: true, unbiased: true })
  },
)

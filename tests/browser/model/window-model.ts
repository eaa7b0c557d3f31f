// The expected state of the window, for one conversation and the flow Input → A, A → B, A → C. It uses no product code.

export const NODE_IDS = ['A', 'B', 'C']
export const AGENT_IDS = [...NODE_IDS, 'Chat']

const isActive = (step) => ['held', 'running', 'waiting'].includes(step?.state)

export class WindowModel {
  /** `flow`, `other-flow` or `conversation`. */
  view = 'flow'
  prompt = 'example'
  /** The incoming edge of each node that exists, as `{ template, breakpoint }`. */
  edges = new Map(NODE_IDS.map((id) => [id, {}]))
  /** `{ input, steps, queue, scope, isPaused }`. A run is paused from a restart until the user continues it. */
  run = undefined
  conversation = { draft: '', turnStates: [] }
  /** By agent id, the expected `events` of its recording agent. */
  events = Object.fromEntries(AGENT_IDS.map((id) => [id, []]))
  #textCount = 0

  /** Returns a text that differs from every earlier one, so that a stale value cannot match. */
  createText(prefix) {
    this.#textCount++
    return `${prefix} ${this.#textCount} 文本`
  }

  get isRunActive() {
    return [...(this.run?.steps.values() ?? [])].some(isActive)
  }

  get isRunExecuting() {
    return this.isRunActive && !this.run.isPaused
  }

  get runState() {
    const states = [...this.run.steps].filter(([id]) => this.run.scope.includes(id)).map(([, { state }]) => state)
    if (states.includes('running')) return 'working'
    if (this.isRunActive) return 'waiting'
    return states.includes('canceled') ? 'canceled' : 'completed'
  }

  listNodes(predicate) {
    return [...this.edges.keys()].filter((id) => predicate(this.run?.steps.get(id), id))
  }

  /** Returns the text that the edge to node `id` carries. */
  getEdgeText(id) {
    const text = id === 'A' ? this.run.input : this.run.steps.get('A').output
    const { template = '{{text}}' } = this.edges.get(id)
    return template.replace('{{text}}', text).replace('{{input}}', this.run.input)
  }

  getBreakpointText(id) {
    return this.run.steps.get(id).editedText ?? this.getEdgeText(id)
  }

  startRun(from, input, queue = []) {
    const scope = from === 'A' ? NODE_IDS : [from]
    const keptSteps = [...(this.run?.steps ?? [])].filter(([id]) => !scope.includes(id))
    this.run = { input, scope, queue, steps: new Map(keptSteps) }
  }

  sendStep(id, message) {
    this.run.steps.set(id, { state: 'running' })
    this.run.queue = this.run.queue.filter(({ from }) => from !== id)
    this.events[id].push({ message })
  }

  cancelStep(id) {
    const step = this.run.steps.get(id)
    if (!isActive(step)) return
    const hasUnfinishedTask = step.state !== 'held' && step.nextState !== 'completed'
    if (hasUnfinishedTask) this.events[id].push('cancel')
    this.run.steps.set(id, { state: 'canceled' })
  }

  /** Applies the transitions that need no user action. */
  advanceRun() {
    const { run } = this
    if (!run || run.isPaused) return
    for (const [id, step] of run.steps) {
      if (!this.edges.has(id)) {
        this.cancelStep(id)
        run.steps.delete(id)
      } else if (step.nextState) run.steps.set(id, { state: step.nextState, output: step.output })
    }
    run.queue = run.queue.filter(({ from }) => this.edges.has(from))
    const hasInput = (id) => id === 'A' || run.steps.get('A')?.state === 'completed'
    for (const id of this.listNodes((step, id) => !step && run.scope.includes(id) && hasInput(id))) {
      if (this.edges.get(id).breakpoint) run.steps.set(id, { state: 'held' })
      else this.sendStep(id, this.getEdgeText(id))
    }
    if (this.isRunActive || run.queue.length === 0) return
    const [{ from, input }, ...queue] = run.queue
    this.startRun(from, input, queue)
    this.advanceRun()
  }
}

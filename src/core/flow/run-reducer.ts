// Reduces a trace's run records to the state of its latest run.
import { isJsonEqual } from '../common/three-way-merge'
import type { Part } from '../protocol/model'
import { getEdgeKey, type Flow } from '../trace/format/flow-schema'
import type { RunEditRecord, RunRecord, StepRecord } from '../trace/format/run-record'
import { getFlowGraph, type FlowGraph } from './graph'
import type { RunState, RunStep } from './run-progress'
import { isFailureHandled } from './edge-status'
import { findStep } from './step-index'

export interface RunStart {
  flow: Flow
  input: Part[]
  from?: string
}

/** Returns the state in which a run starts. With `from`, it has the reusable steps of `previousRun`. */
export function createRunState({ flow, input, from }: RunStart, previousRun: RunState | undefined): RunState {
  const run: RunState = {
    flow,
    input,
    steps: previousRun?.steps ?? [],
    current: new Map(),
    loopCounts: new Map(),
    detachedSteps: [],
    queue: previousRun?.queue.filter((queuedRun) => queuedRun.from !== from) ?? [],
  }
  if (from === undefined) return run
  const graph = getFlowGraph(flow)
  run.pendingStartNode = from
  run.rerunNodes = graph.getDescendants([from])
  run.scope = graph.getAncestors(run.rerunNodes)
  for (const [node, step] of previousRun?.current ?? []) {
    if (!graph.nodes.has(node) || run.rerunNodes.has(node)) continue
    const hasOldInput = graph.nodes.get(node)?.type === 'input' && !isJsonEqual(step.input, input)
    const hasResult = step.state === 'completed' || (step.state === 'failed' && isFailureHandled(graph, node))
    if ((hasResult && !hasOldInput) || !run.scope.has(node)) run.current.set(node, step)
  }
  return run
}

export const isLoopStep = (graph: FlowGraph, { edges: [key] }: Pick<RunStep, 'edges'>): boolean =>
  graph.loops.some(({ edge }) => getEdgeKey(edge) === key)

function hasSameSources(step: RunStep, previousGraph: FlowGraph, graph: FlowGraph): boolean {
  if (isLoopStep(previousGraph, step)) return isLoopStep(graph, step)
  const getSourceKeys = ({ getIncomingEdges }: FlowGraph): string[] => getIncomingEdges(step.node).map(getEdgeKey)
  return isJsonEqual(getSourceKeys(previousGraph), getSourceKeys(graph))
}

function applyEdit(run: RunState, { flow, hasErrors }: RunEditRecord, seq: number): void {
  const previousGraph = getFlowGraph(run.flow)
  const graph = getFlowGraph(flow)
  Object.assign(run, { flow, hasErrors, editSeq: seq })
  run.queue = run.queue.filter(({ from }) => graph.nodes.has(from))
  if (run.rerunNodes && run.scope) {
    run.rerunNodes = graph.getDescendants(run.rerunNodes)
    run.scope = run.scope.union(graph.getAncestors(run.rerunNodes))
  }

  // Undoing the deletion of a node restores its result, so that its message is not sent again.
  const restoredSteps = run.detachedSteps.filter(
    ({ node, state }) => graph.nodes.has(node) && !previousGraph.nodes.has(node) && state === 'completed',
  )
  run.detachedSteps = run.detachedSteps.filter((step) => !restoredSteps.includes(step))
  for (const step of run.current.values()) {
    // A held step has sent nothing, so it is scheduled again if its node has been connected differently.
    const isRewired = step.state === 'held' && !hasSameSources(step, previousGraph, graph)
    if (graph.nodes.has(step.node) && !isRewired) continue
    run.current.delete(step.node)
    run.detachedSteps.push(step)
  }
  for (const step of restoredSteps) run.current.set(step.node, step)
}

function addStep(run: RunState, { step: id, node, edges = [] }: StepRecord, seq: number): RunStep {
  const graph = getFlowGraph(run.flow)
  const [key] = edges
  if (key && isLoopStep(graph, { edges })) {
    run.loopCounts.set(key, (run.loopCounts.get(key) ?? 0) + 1)
    for (const descendant of graph.getDescendants([node])) run.current.delete(descendant)
  }
  const step: RunStep = { id, node, state: 'held', input: [], after: [], edges, seq, changedSeq: seq }
  if (node === run.pendingStartNode) run.pendingStartNode = undefined
  run.steps.push(step)
  run.current.set(node, step)
  return step
}

function applyStepRecord(run: RunState, step: RunStep, record: StepRecord, seq: number): void {
  const node = getFlowGraph(run.flow).nodes.get(step.node)
  const isStarting = step.state === 'held' && record.state !== 'held' && record.state !== 'canceled'
  if (isStarting) {
    step.agent = node?.type === 'agent' ? node.agent : undefined
    run.queue = run.queue.filter(({ from }) => from !== step.node)
  }
  const isAnswerUndelivered = record.state === 'waiting' && record.problem
  if (!isAnswerUndelivered) {
    step.answer = record.answer
    step.answerMetadata = record.answer && record.metadata
  }
  step.state = record.state
  step.changedSeq = seq
  step.input = record.input ?? step.input
  if (record.input) step.metadata = record.metadata
  step.after = record.after ?? step.after
  step.branch = record.branch
  step.problem = record.problem
}

/** Changes `run` in place and returns it. A `run` record returns a new state, which shares the steps of `run`. */
export function reduceRunRecord(run: RunState | undefined, record: RunRecord, seq: number): RunState | undefined {
  if (record.type === 'run') return createRunState(record, run)
  if (!run) return undefined
  switch (record.type) {
    case 'run-edit':
      applyEdit(run, record, seq)
      break
    case 'run-queue':
      run.queue.push(record)
      break
    case 'run-cancel':
      run.isCancelRequested = true
      run.queue = []
      break
    case 'step':
      applyStepRecord(run, findStep(run, record.step) ?? addStep(run, record, seq), record, seq)
      break
    case 'run-end':
      run.endState = record.state
  }
  return run
}

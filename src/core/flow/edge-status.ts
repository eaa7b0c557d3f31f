// Decides whether an edge delivers input, from the step of the node that it leaves.
import type { TaskState } from '../protocol/model'
import { getEdgeKey, type FlowEdge } from '../trace/format/flow-schema'
import { getFlowGraph, type FlowGraph } from './graph'
import { isStepActive, type RunProgress, type RunStep } from './run-progress'
import { getPredecessorSteps } from './step-index'

/** Returns the states that `node` tests if it is a condition on the task state, or that those after a join test. */
function getTestedStates(graph: FlowGraph, node: string): TaskState[] {
  const states: TaskState[] = []
  const nodeIds = new Set([node])
  for (const id of nodeIds) {
    const candidate = graph.nodes.get(id)
    if (candidate?.type === 'condition' && candidate.when.on === 'state') states.push(candidate.when.is)
    if (candidate?.type === 'join') for (const { to } of graph.getOutgoingEdges(id)) nodeIds.add(to)
  }
  return states
}

/** Returns the states that conditions test on the task of `node`, directly after it or after joins. */
export const getHandledStates = (graph: FlowGraph, node: string): TaskState[] =>
  graph.getOutgoingEdges(node).flatMap(({ to }) => getTestedStates(graph, to))

/** Any condition on the task's state handles a failure, because it has a branch for every other state. */
export const isFailureHandled = (graph: FlowGraph, node: string): boolean => getHandledStates(graph, node).length > 0

/** Returns `steps`, with each completed join replaced by the steps that it received. */
export function expandJoinSteps(run: RunProgress, steps: RunStep[]): RunStep[] {
  const { nodes } = getFlowGraph(run.flow)
  const isJoin = ({ node, state }: RunStep): boolean => state === 'completed' && nodes.get(node)?.type === 'join'
  const expandedSteps = new Set(steps)
  for (const step of expandedSteps)
    if (isJoin(step)) for (const predecessor of getPredecessorSteps(run, step)) expandedSteps.add(predecessor)
  return [...expandedSteps].filter((step) => !isJoin(step))
}

export const hasLoopsLeft = (run: RunProgress, edge: FlowEdge): boolean =>
  (run.loopCounts.get(getEdgeKey(edge)) ?? 0) < (edge.maxLoops ?? Infinity)

export type EdgeStatus = 'pending' | 'taken' | 'skipped'

/** A join passes on the failure of a branch, so that only a condition on the task state receives it. */
const hasFailure = (run: RunProgress, step: RunStep): boolean =>
  expandJoinSteps(run, [step]).some(({ state }) => state !== 'completed')

/** An edge from a node that has no step is pending. Only the scheduler knows whether that node is skipped. */
export function getEdgeStatus(run: RunProgress, edge: FlowEdge): EdgeStatus {
  const step = run.current.get(edge.from)
  if (!step || isStepActive(step)) return 'pending'
  if (!hasFailure(run, step)) return !step.branch || step.branch === (edge.branch ?? 'yes') ? 'taken' : 'skipped'
  const graph = getFlowGraph(run.flow)
  if (!isFailureHandled(graph, edge.from)) return 'pending'
  return getTestedStates(graph, edge.to).length > 0 ? 'taken' : 'skipped'
}

// Computes the next state of a step from its node's type, for the transitions that need no request.
import { getProblemText } from '../common/problem'
import { isJsonEqual } from '../common/three-way-merge'
import { getEdgeKey, type FlowEdge, type FlowNode } from '../trace/format/flow-schema'
import { textPart } from '../protocol/model'
import { getTimestamp } from '../trace/format/record'
import type { StepRecord } from '../trace/format/run-record'
import type { RecordingTransport } from '../trace/recording/transport'
import { evaluateCondition } from './condition'
import { getFlowGraph } from './graph'
import { buildMessageMetadata, buildNodeInput } from './handoff'
import type { RunProgress, RunStep } from './run-progress'
import { getPredecessorSteps } from './step-index'
import { getStepOutput } from './run-snapshot'
import { expandJoinSteps, hasLoopsLeft } from './edge-status'

export type StepUpdate = Omit<StepRecord, 'type' | 't' | 'step' | 'node'>

function getBranchEdges({ flow }: RunProgress, node: string, branch: RunStep['branch']): FlowEdge[] {
  const graph = getFlowGraph(flow)
  const edges = [...graph.getOutgoingEdges(node), ...graph.loops.map(({ edge }) => edge)]
  return edges.filter((edge) => edge.from === node && (edge.branch ?? 'yes') === branch)
}

/** If every edge of the matching branch has reached `maxLoops`, records a finding and returns the other branch. */
function selectBranch(
  transport: RecordingTransport,
  run: RunProgress,
  node: FlowNode & { type: 'condition' },
  step: Pick<RunStep, 'input' | 'after'>,
): RunStep['branch'] {
  const testedSteps = expandJoinSteps(run, getPredecessorSteps(run, step))
  const states = testedSteps.map((testedStep) => getStepOutput(testedStep).state)
  const branch = evaluateCondition(node.when, step.input, states) ? 'yes' : 'no'
  const edges = getBranchEdges(run, node.id, branch)
  if (edges.length === 0 || edges.some((edge) => hasLoopsLeft(run, edge))) return branch
  const text = {
    en: `The loop at "${node.id}" reached its limit of ${edges[0]?.maxLoops} iterations, so the flow took the other branch.`,
    zh: `“${node.id}”处的循环已达到 ${edges[0]?.maxLoops} 轮的上限，流程改走另一个分支。`,
  }
  transport.write({ type: 'finding', t: getTimestamp(), finding: { rule: 'loop-bound', severity: 'warning', text } })
  return branch === 'yes' ? 'no' : 'yes'
}

/** The state of a step that has received its input. Every node but an agent or an approval completes immediately. */
export function getInitialStepUpdate(
  transport: RecordingTransport,
  run: RunProgress,
  node: FlowNode,
  step: Pick<RunStep, 'input' | 'after'>,
): StepUpdate {
  if (node.type === 'agent') return { state: 'running' }
  if (node.type === 'approval') return { state: 'waiting' }
  const branch = node.type === 'condition' ? selectBranch(transport, run, node, step) : undefined
  return { state: 'completed', branch }
}

/** The first record of a step of `node`, which receives its input through `edges`. */
export function getStartUpdate(
  transport: RecordingTransport,
  run: RunProgress,
  node: FlowNode,
  edges: FlowEdge[],
): StepUpdate {
  const links = { after: edges.flatMap(({ from }) => run.current.get(from)?.id ?? []), edges: edges.map(getEdgeKey) }
  try {
    const input = node.type === 'input' ? run.input : buildNodeInput(run, edges)
    const fields = { ...links, input, metadata: buildMessageMetadata(run.flow, edges) }
    if (edges.some((edge) => edge.breakpoint)) return { ...fields, state: 'held' }
    return { ...fields, ...getInitialStepUpdate(transport, run, node, fields) }
  } catch (error) {
    return { ...links, state: 'failed', problem: getProblemText(error) }
  }
}

/** Rebuilds the input of a held step from the edited flow. Returns undefined if the edit does not change the step. */
export function getHeldStepUpdate(run: RunProgress, step: RunStep): StepUpdate | undefined {
  const edges = run.flow.edges.filter((edge) => step.edges.includes(getEdgeKey(edge)))
  // A new loop iteration has removed its predecessor from `current`.
  const current = new Map(getPredecessorSteps(run, step).map((predecessor) => [predecessor.node, predecessor]))
  try {
    const input = buildNodeInput({ ...run, current }, edges)
    const metadata = buildMessageMetadata(run.flow, edges)
    const isUnchanged = isJsonEqual(input, step.input) && isJsonEqual(metadata, step.metadata)
    return step.problem || !isUnchanged ? { state: 'held', input, metadata } : undefined
  } catch (error) {
    // The user may still be typing, so the step does not fail.
    return { state: 'held', problem: getProblemText(error) }
  }
}

/** Whether the approval `node` has a `no` edge that the run can still take. */
export const canContinueAfterRefusal = (run: RunProgress, node: string): boolean =>
  getBranchEdges(run, node, 'no').some((edge) => hasLoopsLeft(run, edge))

/** A refusal that the run cannot continue from cancels the step. */
export function getApprovalUpdate(run: RunProgress, node: FlowNode, isApproved: boolean, comment = ''): StepUpdate {
  if (isApproved) return { state: 'completed', branch: 'yes' }
  const answer = comment.trim() ? [textPart(comment.trim())] : undefined
  return { state: canContinueAfterRefusal(run, node.id) ? 'completed' : 'canceled', branch: 'no', answer }
}

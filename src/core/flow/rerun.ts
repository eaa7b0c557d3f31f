import { Problem } from '../common/problem'
import type { Flow } from '../trace/format/flow-schema'
import { getFlowGraph } from './graph'
import type { RunState } from './run-progress'
import { createRunState, type RunStart } from './run-reducer'
import { Scheduler } from './scheduler'

export function createSkippedNodeProblem(flow: Flow, nodeId: string): Problem {
  const name = getFlowGraph(flow).nodes.get(nodeId)?.label ?? nodeId
  return new Problem(
    {
      en: `“${name}” has no input, because the run took no branch that leads to it. Run again from the condition or approval before it, or connect it to a node that has run.`,
      zh: `“${name}”没有输入，因为这次运行没有经过通向它的分支。请从它前面的条件或审批节点重新运行，或把它连到已运行的节点。`,
    },
    'invalid',
  )
}

/** Throws a `Problem` if the results of `previousRun` give `start.from` no input, so that the run would send nothing. */
export function assertNodeCanRun(start: RunStart, previousRun: RunState | undefined): void {
  const { flow, from } = start
  if (from === undefined) return
  const run = createRunState(start, previousRun)
  // Whether a branch is taken depends on the node that chose it, and not on a new input.
  for (const [node, step] of previousRun?.current ?? [])
    if (getFlowGraph(flow).nodes.get(node)?.type === 'input' && node !== from) run.current.set(node, step)
  if (new Scheduler(run).skipped.has(from)) throw createSkippedNodeProblem(flow, from)
}

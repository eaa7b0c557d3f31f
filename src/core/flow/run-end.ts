// Decides how a run ends.
import type { Finding } from '../protocol/rules/finding'
import { createFinding } from '../protocol/rules/registry'
import type { RunEndRecord } from '../trace/format/run-record'
import { getFlowGraph } from './graph'
import { isInScope, type RunProgress } from './run-progress'
import { isOutputMissing } from './run-snapshot'
import { isFailureHandled } from './edge-status'

export interface RunEnd {
  state: RunEndRecord['state']
  /** The cause of a failure that is not the failure of a step. */
  finding?: Finding
}

/** Lists the branch that each condition and approval took, because one of them led away from the output. */
function createMissingOutputFinding({ current }: RunProgress): Finding {
  const branches = [...current.values()].flatMap(({ node, branch }) => (branch ? `${node} → ${branch}` : []))
  return createFinding('output-not-reached', { branches: branches.join(', ') || { en: 'none', zh: '无' } })
}

/** `run` must have no active step and no node that is ready. */
export function getRunEnd(run: RunProgress): RunEnd {
  const graph = getFlowGraph(run.flow)
  const steps = [...run.current.values()].filter(({ node }) => isInScope(run, node) && !isFailureHandled(graph, node))
  if (steps.some(({ state }) => state === 'failed')) return { state: 'failed' }
  if (steps.some(({ state }) => state === 'canceled')) return { state: 'canceled' }
  return isOutputMissing(run) ? { state: 'failed', finding: createMissingOutputFinding(run) } : { state: 'completed' }
}

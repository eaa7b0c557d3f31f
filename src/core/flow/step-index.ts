// Finds a run's steps without a scan. `steps` only grows, so its index is extended on each use.
import { addToGroup } from '../common/grouping'
import type { RunProgress, RunStep } from './run-progress'

interface StepIndex {
  stepCount: number
  stepById: Map<string, RunStep>
  stepsByNode: Map<string, RunStep[]>
}

const indexCache = new WeakMap<RunStep[], StepIndex>()

function getStepIndex({ steps }: RunProgress): StepIndex {
  const index: StepIndex = indexCache.get(steps) ?? { stepCount: 0, stepById: new Map(), stepsByNode: new Map() }
  indexCache.set(steps, index)
  for (const step of steps.slice(index.stepCount)) {
    index.stepById.set(step.id, step)
    addToGroup(index.stepsByNode, step.node, step)
  }
  index.stepCount = steps.length
  return index
}

export const findStep = (run: RunProgress, id: string): RunStep | undefined => getStepIndex(run).stepById.get(id)

export const getNodeSteps = (run: RunProgress, node: string): RunStep[] => getStepIndex(run).stepsByNode.get(node) ?? []

/** In the order in which the steps started. */
export const getPredecessorSteps = (run: RunProgress, { after }: Pick<RunStep, 'after'>): RunStep[] =>
  [...new Set(after)].flatMap((id) => findStep(run, id) ?? []).sort((a, b) => a.seq - b.seq)

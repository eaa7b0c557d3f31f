// Computes the state of a run at a given seq, from the run records and the task histories.
import { getPartsText, textPart, type Artifact, type Part, type TaskState } from '../protocol/model'
import { getTaskSnapshot } from '../trace/task-snapshot'
import type { Trace } from '../trace/trace'
import type { Flow, FlowNode } from '../trace/format/flow-schema'
import { getFlowGraph } from './graph'
import { formatReviewComment } from './review-comment'
import { copyStep, getLiveRunStatus, RunTracker, type LiveRun, type RunStatus } from './live-run'
import { isInScope, type RunStep, type RunProgress, type RunState } from './run-progress'

export interface RunSnapshot extends RunState {
  state: RunStatus
  /** The nodes that will not run. */
  skipped: Set<string>
  /** The text of the output nodes or, if the flow has none, of the nodes with no outgoing edge. */
  text: string
}

export const hasEnded = ({ state }: Pick<RunSnapshot, 'state'>): boolean =>
  state !== 'working' && state !== 'input-required'

export interface StepOutput {
  state: TaskState
  text: string
  parts: Part[]
  artifacts: Artifact[]
}

/** An agent step's output is its task's result. Any other step's output is its input, and a refusal's comment. */
export function getStepOutput(step: RunStep, lastSeq = Infinity): StepOutput {
  if (step.task) return getTaskSnapshot(step.task, lastSeq)
  if (step.state === 'failed' || step.state === 'canceled')
    return { state: step.state, text: step.problem?.en ?? '', parts: [], artifacts: [] }
  const comment = step.branch === 'no' && step.answer && getPartsText(step.answer)
  const parts = comment ? [...step.input, textPart(formatReviewComment(comment))] : step.input
  return { state: 'completed', text: getPartsText(parts), parts, artifacts: [] }
}

function getFinalNodes(flow: Flow): FlowNode[] {
  const outputs = flow.nodes.filter((node) => node.type === 'output')
  if (outputs.length > 0) return outputs
  return flow.nodes.filter(({ id }) => getFlowGraph(flow).getOutgoingEdges(id).length === 0)
}

export function getFinalSteps({ flow, current }: RunProgress): RunStep[] {
  return getFinalNodes(flow)
    .flatMap(({ id }) => current.get(id) ?? [])
    .filter((step) => step.state === 'completed')
}

/** True if the run's scope contains a node that gives the flow's result, and no such node has completed. */
export function isOutputMissing(run: RunProgress): boolean {
  const expectsOutput = getFinalNodes(run.flow).some(({ id }) => isInScope(run, id))
  return expectsOutput && getFinalSteps(run).length === 0
}

const trackerCache = new WeakMap<Trace, RunTracker>()

/** A tracker cannot go back, so an earlier `lastSeq` is reduced from the start by a temporary one. */
function getLiveRun(trace: Trace, lastSeq: number): LiveRun | undefined {
  const tracker = trackerCache.get(trace) ?? new RunTracker(trace)
  trackerCache.set(trace, tracker)
  return (tracker.hasPassed(lastSeq) ? new RunTracker(trace) : tracker).advance(lastSeq)
}

/** Equals `getRunSnapshot(trace)?.state`, but copies nothing, so it can be called after every record. */
export function getRunStatus(trace: Trace): RunStatus | undefined {
  const liveRun = getLiveRun(trace, Infinity)
  return liveRun && getLiveRunStatus(liveRun)
}

/** True from a request to cancel the run until it has ended. Like `getRunStatus`, it copies nothing. */
export function isCancelPending(trace: Trace): boolean {
  const liveRun = getLiveRun(trace, Infinity)
  return !!liveRun?.run.isCancelRequested && !hasEnded({ state: getLiveRunStatus(liveRun) })
}

function createRunSnapshot(trace: Trace, lastSeq: number): RunSnapshot | undefined {
  const liveRun = getLiveRun(trace, lastSeq)
  if (!liveRun) return undefined
  const { run, scheduler } = liveRun
  const stepCopies = new Map(run.steps.map((step) => [step, copyStep(trace, step, lastSeq)]))
  const getCopy = (step: RunStep): RunStep => stepCopies.get(step) as RunStep
  const runCopy: RunState = {
    ...run,
    steps: [...stepCopies.values()],
    current: new Map(run.current.entries().map(([node, step]) => [node, getCopy(step)])),
    detachedSteps: run.detachedSteps.map(getCopy),
    loopCounts: new Map(run.loopCounts),
    queue: [...run.queue],
  }
  const texts = getFinalSteps(runCopy).map((step) => getStepOutput(step, lastSeq).text)
  return { ...runCopy, skipped: new Set(scheduler.skipped), state: getLiveRunStatus(liveRun), text: texts.join('\n\n') }
}

const snapshotCache = new WeakMap<Trace, { lastSeq: number; snapshot: RunSnapshot | undefined }>()

/** Caches the latest snapshot of each trace, because every node on the canvas requests the same `cursorSeq`. */
export function getRunSnapshot(trace: Trace, cursorSeq = Infinity): RunSnapshot | undefined {
  const lastSeq = Math.min(cursorSeq, trace.records.length - 1)
  if (snapshotCache.get(trace)?.lastSeq !== lastSeq)
    snapshotCache.set(trace, { lastSeq, snapshot: createRunSnapshot(trace, lastSeq) })
  return snapshotCache.get(trace)?.snapshot
}

// Executes a flow. Each transition is computed from the trace and written to it, so a run can resume after a reload.
import type { AgentAddress } from '../client/connection/agent-address'
import { isJsonEqual } from '../common/three-way-merge'
import type { Flow, FlowNode } from '../trace/format/flow-schema'
import { createExchangeId, getTimestamp } from '../trace/format/record'
import type { RecordingTransport } from '../trace/recording/transport'
import { acceptsAnswer } from './agent-step'
import { findOriginalAgent } from './agent-urls'
import { getFlowGraph } from './graph'
import { copyStep, getLiveRunStatus, isStepDetached, type LiveRun } from './live-run'
import { assertNodeCanRun, createSkippedNodeProblem } from './rerun'
import type { RunController } from './run-controller'
import { getRunEnd, type RunEnd } from './run-end'
import { isInScope, type RunState, type RunStep } from './run-progress'
import type { RunStart } from './run-reducer'
import { getRunSnapshot, hasEnded, type RunSnapshot } from './run-snapshot'
import { RunWriter } from './run-writer'
import { findStep } from './step-index'
import { StepJobs } from './step-jobs'
import {
  getApprovalUpdate,
  getHeldStepUpdate,
  getInitialStepUpdate,
  getStartUpdate,
  type StepUpdate,
} from './step-update'
import { assertValidFlow, validateFlow } from './validation'

export interface RunOptions {
  /** Supplies the keys in agents' URLs to a resumed run, whose record masks them. */
  sourceFlow?: Flow
  /** Makes a step wait for the user as soon as its task is `auth-required`, even if the stream stays open. */
  returnsOnAuthRequired?: boolean
}

const createStepIds = (node: string): Pick<RunStep, 'id' | 'node'> => ({
  id: `${node}#${createExchangeId().slice(-6)}`,
  node,
})

const omitPositions = (flow: Flow): Flow => ({
  ...flow,
  nodes: flow.nodes.map(({ position: _position, ...node }) => node),
})

/** Starts a run in `transport.trace` or, without `start`, resumes the run that the trace already contains. */
export function executeFlow(
  transport: RecordingTransport,
  locateAgent: (agent: string) => Promise<AgentAddress> | AgentAddress,
  start?: RunStart,
  { sourceFlow, returnsOnAuthRequired }: RunOptions = {},
): RunController {
  const previousRun = getRunSnapshot(transport.trace)
  /** The flow of the latest record that was written, which may not have reached the trace. */
  let latestFlow = start?.flow ?? (previousRun as RunSnapshot).flow
  let unmaskedFlow = start?.flow ?? sourceFlow
  /** The number of run records that `advanceRun` has acted on. */
  let handledRecordCount = 0
  const writer = new RunWriter(transport, advanceRun)
  const jobs = new StepJobs({
    transport,
    locateAgent,
    returnsOnAuthRequired,
    getAgentReference: ({ node, agent = '' }) => findOriginalAgent(node, agent, unmaskedFlow),
    getGraph: () => getFlowGraph(latestFlow),
    onOutcome: (step, outcome) => writer.updateStep(step, outcome),
  })

  function advanceStep(run: RunState, step: RunStep): void {
    if (run.isCancelRequested || isStepDetached(run, step)) return jobs.cancel(copyStep(transport.trace, step))
    if (step.state === 'running') return jobs.execute(copyStep(transport.trace, step))
    const isOutdated = step.state === 'held' && !run.hasErrors && step.changedSeq < (run.editSeq ?? 0)
    const update = isOutdated && getHeldStepUpdate(run, step)
    if (update) writer.updateStep(step, update)
  }

  function endRun({ run, scheduler }: LiveRun): void {
    const startNode = run.pendingStartNode
    // A queued run's node can be skipped by a branch that was taken after the run was queued.
    if (startNode !== undefined && scheduler.skipped.has(startNode) && !run.isCancelRequested) {
      const problem = createSkippedNodeProblem(run.flow, startNode).text
      return writer.updateStep(createStepIds(startNode), { state: 'failed', problem })
    }
    const { state, finding }: RunEnd = run.isCancelRequested ? { state: 'canceled' } : getRunEnd(run)
    if (finding) transport.write({ type: 'finding', t: getTimestamp(), finding })
    writer.write({ type: 'run-end', t: getTimestamp(), state })
  }

  function startQueuedRun({ queue: [queuedRun], hasErrors }: RunState): void {
    if (!queuedRun || hasErrors) return
    writer.write({ type: 'run', t: getTimestamp(), flow: latestFlow, input: queuedRun.input, from: queuedRun.from })
  }

  /** Returns the active steps that the records since the previous call can have affected. */
  function takeAffectedSteps({ run, activeSteps }: LiveRun): RunStep[] {
    const records = transport.trace.runRecords.slice(handledRecordCount).map(({ record }) => record)
    handledRecordCount += records.length
    if (!records.every((record) => record.type === 'step')) return [...activeSteps]
    const changedSteps = new Set(records.flatMap(({ step }) => findStep(run, step) ?? []))
    return [...changedSteps].filter((step) => activeSteps.has(step))
  }

  function advanceRun(): void {
    const liveRun = writer.getSyncedRun()
    if (!liveRun) return
    const { run, scheduler, activeSteps } = liveRun
    if (run.endState) return startQueuedRun(run)
    const belongsToRun = (step: RunStep): boolean => isInScope(run, step.node) || isStepDetached(run, step)
    const hasActiveSteps = activeSteps.values().some(belongsToRun)
    const readyNodes = run.isCancelRequested || run.hasErrors ? [] : scheduler.getReadyNodes()
    for (const step of takeAffectedSteps(liveRun).filter(belongsToRun)) advanceStep(run, step)
    for (const { node, edges } of readyNodes)
      writer.updateStep(createStepIds(node.id), getStartUpdate(transport, run, node, edges))
    const awaitsCorrection = run.hasErrors && !run.isCancelRequested
    if (!hasActiveSteps && readyNodes.length === 0 && !awaitsCorrection) endRun(liveRun)
  }

  /** Applies the update only if step `id` still satisfies `isApplicable`, so a repeated action has no effect. */
  function applyUserAction(
    id: string,
    isApplicable: (step: RunStep) => boolean,
    getUpdate: (run: RunState, step: RunStep, node: FlowNode) => StepUpdate | false,
  ): void {
    void writer.withSyncedRun(({ run }) => {
      const step = findStep(run, id)
      if (!step || isStepDetached(run, step) || !isApplicable(copyStep(transport.trace, step))) return
      const node = getFlowGraph(run.flow).nodes.get(step.node)
      const fields = node && !run.isCancelRequested && getUpdate(run, step, node)
      if (fields) writer.updateStep(step, fields)
    })
  }

  function isFinished(): boolean {
    const liveRun = writer.getSyncedRun()
    return liveRun !== undefined && hasEnded({ state: getLiveRunStatus(liveRun) })
  }

  if (start) {
    assertValidFlow(start.flow)
    assertNodeCanRun(start, previousRun)
    writer.writeWithInput({ type: 'run', t: getTimestamp(), ...start })
  } else queueMicrotask(advanceRun)

  return {
    done: writer.waitForRun(hasEnded),
    waitUntilPaused: () => writer.waitForRun((run) => run.state !== 'working'),
    submitAnswer: (id, answer, metadata) =>
      applyUserAction(id, acceptsAnswer, () => {
        jobs.detach(id)
        return { state: 'running', answer, metadata }
      }),
    releaseBreakpoint: (id, input, metadata) =>
      applyUserAction(
        id,
        ({ state }) => state === 'held',
        (run, step, node) => ({
          input,
          metadata: metadata ?? step.metadata,
          ...getInitialStepUpdate(transport, run, node, { ...step, input }),
        }),
      ),
    submitApproval: (id, isApproved, comment) =>
      applyUserAction(
        id,
        ({ state }) => state === 'waiting',
        (run, _step, node) => node.type === 'approval' && getApprovalUpdate(run, node, isApproved, comment),
      ),
    editFlow(flow) {
      if (isFinished() || isJsonEqual(omitPositions(flow), omitPositions(latestFlow))) return
      latestFlow = flow
      unmaskedFlow = flow
      const hasErrors = validateFlow(flow).some(({ severity }) => severity === 'error')
      writer.write({ type: 'run-edit', t: getTimestamp(), flow, hasErrors: hasErrors || undefined })
    },
    queueRun(from, input) {
      assertNodeCanRun({ flow: latestFlow, input, from }, getRunSnapshot(transport.trace))
      writer.writeWithInput({ type: 'run-queue', t: getTimestamp(), from, input })
    },
    cancel() {
      const run = writer.getSyncedRun()?.run
      const isRepeated = run?.isCancelRequested && run.queue.length === 0
      if (isRepeated || isFinished()) return
      writer.write({ type: 'run-cancel', t: getTimestamp() })
      jobs.abortAll()
    },
  }
}

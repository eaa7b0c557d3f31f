// Applies a trace's run records one at a time, so that the cost of a step does not depend on the size of the flow.
import type { RunRecord } from '../trace/format/run-record'
import { countThroughSeq } from '../trace/seq'
import type { TaskHistory } from '../trace/task-history'
import type { Trace } from '../trace/trace'
import { getFlowGraph } from './graph'
import { isStepActive, type RunState, type RunStep } from './run-progress'
import { isLoopStep, reduceRunRecord } from './run-reducer'
import { Scheduler } from './scheduler'
import { findStep } from './step-index'

/** `input-required` when every active step is waiting for the user, or the user must correct the flow. */
export type RunStatus = 'working' | 'input-required' | 'completed' | 'failed' | 'canceled'

/** Changes in place as its tracker advances. Use `getRunSnapshot` for a value that can be kept. */
export interface LiveRun {
  run: RunState
  scheduler: Scheduler
  /** The active steps among `run.current` and `run.detachedSteps`. */
  activeSteps: Set<RunStep>
}

export const isStepDetached = (run: RunState, step: RunStep): boolean => run.current.get(step.node) !== step

export function getLiveRunStatus({ run, scheduler, activeSteps }: LiveRun): RunStatus {
  if (run.endState && run.queue.length === 0) return run.endState
  const isBusy =
    activeSteps.values().some((step) => step.state === 'running' || isStepDetached(run, step)) ||
    (!run.hasErrors && scheduler.hasReadyNodes())
  const needsUser = activeSteps.size > 0 || run.hasErrors
  return needsUser && !isBusy && !run.isCancelRequested ? 'input-required' : 'working'
}

/** An answer that was not delivered has its own history, with no task id, and the step still belongs to its task. */
function findStepTask(trace: Trace, { id, state }: RunStep, lastSeq: number): TaskHistory | undefined {
  const exchanges = trace.stepExchanges.get(id) ?? []
  const lastTask = exchanges.findLast(({ seq, task }) => seq <= lastSeq && task)?.task
  if (state === 'completed' || state === 'failed') return lastTask
  return exchanges.findLast(({ seq, task }) => seq <= lastSeq && task?.id)?.task ?? lastTask
}

/** Returns a copy that later records do not change. In a `LiveRun`, a step's `task` is that of its latest record. */
export const copyStep = (trace: Trace, step: RunStep, lastSeq = Infinity): RunStep => ({
  ...step,
  task: findStepTask(trace, step, lastSeq),
})

const createLiveRun = (run: RunState): LiveRun => ({
  run,
  scheduler: new Scheduler(run),
  activeSteps: new Set([...run.current.values(), ...run.detachedSteps].filter(isStepActive)),
})

/** False if `record` only starts a node that was expected to run, or changes an active step. */
function invalidatesSchedule({ run, scheduler }: LiveRun, record: RunRecord): boolean {
  if (record.type !== 'step') return true
  const { step: id, node, edges = [] } = record
  const step = findStep(run, id)
  if (step) return !isStepActive(step) || isStepDetached(run, step)
  return run.current.has(node) || scheduler.skipped.has(node) || isLoopStep(getFlowGraph(run.flow), { edges })
}

export class RunTracker {
  readonly #trace: Trace
  #recordCount = 0
  #run: RunState | undefined
  /** Undefined from a record that invalidates it until the end of `advance`. */
  #liveRun: LiveRun | undefined

  constructor(trace: Trace) {
    this.#trace = trace
  }

  /** True if a record after `lastSeq` has been applied. */
  hasPassed(lastSeq: number): boolean {
    return (this.#trace.runRecords[this.#recordCount - 1]?.seq ?? -Infinity) > lastSeq
  }

  /** Applies the remaining run records through `lastSeq`. Returns undefined if no run has started. */
  advance(lastSeq = Infinity): LiveRun | undefined {
    const { runRecords } = this.#trace
    const endIndex = countThroughSeq(runRecords, lastSeq, ({ seq }) => seq)
    for (const { seq, record } of runRecords.slice(this.#recordCount, endIndex)) this.#applyRecord(record, seq)
    this.#liveRun ??= this.#run && createLiveRun(this.#run)
    return this.#liveRun
  }

  #applyRecord(record: RunRecord, seq: number): void {
    this.#recordCount++
    if (this.#liveRun && invalidatesSchedule(this.#liveRun, record)) this.#liveRun = undefined
    this.#run = reduceRunRecord(this.#run, record, seq)
    const step = this.#run && record.type === 'step' && findStep(this.#run, record.step)
    if (!step) return
    step.task = findStepTask(this.#trace, step, seq)
    this.#liveRun?.scheduler.updateNode(step.node)
    if (isStepActive(step)) this.#liveRun?.activeSteps.add(step)
    else this.#liveRun?.activeSteps.delete(step)
  }
}

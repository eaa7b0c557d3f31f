import type { JsonObject } from '../common/json'
import type { Part } from '../protocol/model'
import type { Flow } from '../trace/format/flow-schema'
import type { RunSnapshot } from './run-snapshot'

/** The user's actions on a run. Each is written to the trace before it has an effect, so a reload cannot lose it. */
export interface RunController {
  /** Resolves when the run and every queued run have ended. */
  done: Promise<RunSnapshot>
  /** Resolves when the run has ended, or when every active step is waiting for the user. */
  waitUntilPaused(): Promise<RunSnapshot>
  /** Answers a step whose task is waiting. */
  submitAnswer(step: string, parts: Part[], metadata?: JsonObject): void
  /** The `comment` of a refusal is appended to the text that the `no` edge carries. */
  submitApproval(step: string, isApproved: boolean, comment?: string): void
  /** Resumes a step that is held at a breakpoint, with `parts` as its input. `metadata` replaces that of its edges. */
  releaseBreakpoint(step: string, parts: Part[], metadata?: JsonObject): void
  /** Applies `flow` to the steps that have not started, and cancels the active step of a deleted node. */
  editFlow(flow: Flow): void
  /**
   * Runs the node `from` and its descendants again after this run, unless this run has yet to start that node and does.
   * Throws a `Problem` if the node would be skipped.
   */
  queueRun(from: string, input: Part[]): void
  /** Cancels the run and discards the queued runs. */
  cancel(): void
}

// Writes a run's records. A record reaches the trace later than `write` returns, so readers first wait for it.
import { getProblemText } from '../common/problem'
import { getTimestamp } from '../trace/format/record'
import type { RunRecord } from '../trace/format/run-record'
import type { RecordingTransport } from '../trace/recording/transport'
import { createInputCounter } from './input-limits'
import { RunTracker, type LiveRun, type RunStatus } from './live-run'
import type { RunStep } from './run-progress'
import { getRunSnapshot, getRunStatus, type RunSnapshot } from './run-snapshot'
import type { StepUpdate } from './step-update'

export class RunWriter {
  readonly #transport: RecordingTransport
  readonly #countInput: ReturnType<typeof createInputCounter>
  readonly #onWritten: () => void
  /** Not shared, so that a listener of the trace cannot advance the run while a transition is being written. */
  readonly #tracker: RunTracker
  #writtenCount: number
  #isCallbackPending = false

  /** Calls `onWritten` once the records that were written have reached the trace. */
  constructor(transport: RecordingTransport, onWritten: () => void) {
    this.#transport = transport
    this.#countInput = createInputCounter(transport.trace)
    this.#onWritten = onWritten
    this.#tracker = new RunTracker(transport.trace)
    this.#writtenCount = transport.trace.runRecords.length
  }

  get #isSynced(): boolean {
    return this.#transport.trace.runRecords.length >= this.#writtenCount
  }

  /** Returns undefined while a written record has not reached the trace. */
  getSyncedRun(): LiveRun | undefined {
    return this.#isSynced ? this.#tracker.advance() : undefined
  }

  /** Calls `action` with a run that includes every written record. */
  async withSyncedRun(action: (liveRun: LiveRun) => void): Promise<void> {
    do await this.#transport.trace.waitUntil(() => this.#isSynced)
    while (!this.#isSynced)
    action(this.getSyncedRun() as LiveRun)
  }

  async waitForRun(predicate: (run: { state: RunStatus }) => boolean): Promise<RunSnapshot> {
    const { trace } = this.#transport
    await Promise.resolve()
    // Only a run's own records can change its state, and most records are chunks.
    let evaluatedRecordCount = -1
    await trace.waitUntil(() => {
      if (!this.#isSynced || trace.runRecords.length === evaluatedRecordCount) return false
      evaluatedRecordCount = trace.runRecords.length
      return predicate({ state: getRunStatus(trace) as RunStatus })
    })
    return getRunSnapshot(trace) as RunSnapshot
  }

  write(record: RunRecord): void {
    this.#writtenCount++
    this.#transport.write(record)
    if (this.#isCallbackPending) return
    this.#isCallbackPending = true
    // Deferred, because the host may add a record to the trace before the rest of the transition has been written.
    void this.withSyncedRun(() => {
      this.#isCallbackPending = false
      this.#onWritten()
    })
  }

  /** Throws a `Problem` instead if the record's input exceeds a limit. */
  writeWithInput(record: Extract<RunRecord, { type: 'run' | 'run-queue' }>): void {
    this.#countInput(record)
    this.write(record)
  }

  /** Fails the step instead if `fields` has an input that exceeds a limit. */
  updateStep({ id, node }: Pick<RunStep, 'id' | 'node'>, fields: StepUpdate): void {
    let update = fields
    try {
      this.#countInput(fields)
    } catch (error) {
      update = { after: fields.after, edges: fields.edges, state: 'failed', problem: getProblemText(error) }
    }
    this.write({ type: 'step', t: getTimestamp(), step: id, node, ...update })
  }
}

// Commits the writes of several small traces together, because a commit costs more than the writes of one trace.
import { setImmediate as waitForNextTurn } from 'node:timers/promises'
import type { IndexDatabase } from './index-database'

/** A cost is in bytes read and characters written. Both limits keep a turn of the event loop at about 10 ms. */
const MAX_BATCH_COST = 2 ** 18
const MAX_TURN_COST = 2 ** 16

/** Runs in a transaction, which may be retried. Returns true if it must run again in the next transaction. */
type IndexWrite = () => boolean

export class WriteBatch {
  readonly #database: IndexDatabase
  #writes: IndexWrite[] = []
  #cost = 0
  #turnCost = 0

  constructor(database: IndexDatabase) {
    this.#database = database
  }

  addWrite(write: IndexWrite): void {
    this.#writes.push(write)
  }

  /** Commits the batch, or lets the event loop run, if its cost has reached the maximum for that. */
  async addCost(cost: number): Promise<void> {
    this.#cost += cost
    this.#turnCost += cost
    if (this.#turnCost < MAX_TURN_COST) return
    if (this.#cost >= MAX_BATCH_COST) await this.commit()
    this.#turnCost = 0
    await waitForNextTurn()
  }

  async commit(): Promise<void> {
    this.#cost = 0
    do this.#writes = await this.#database.runTransaction(() => this.#writes.filter((write) => write()))
    while (this.#writes.length > 0)
  }
}

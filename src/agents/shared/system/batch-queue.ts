import { setImmediate } from 'node:timers/promises'

/** A queue whose one reader receives all the items of an event loop iteration together. */
export class BatchQueue<T> {
  #items: T[] = []
  #isClosed = false
  #wakeReader: (() => void) | undefined

  push(item: T): void {
    this.#items.push(item)
    if (this.#items.length === 1) this.#wakeReader?.()
  }

  close(): void {
    this.#isClosed = true
    this.#wakeReader?.()
  }

  /** Waits for at least one item. Returns an empty array only when the queue is closed and has no item left. */
  async readBatch(): Promise<T[]> {
    if (this.#items.length === 0 && !this.#isClosed)
      await new Promise<void>((resolve) => {
        this.#wakeReader = resolve
      })
    if (!this.#isClosed) await setImmediate()
    const items = this.#items
    this.#items = []
    return items
  }

  async *readBatches(): AsyncGenerator<T[], void, undefined> {
    for (let batch = await this.readBatch(); batch.length > 0; batch = await this.readBatch()) yield batch
  }
}

import { TransientMap } from './transient-map'

/** A set for large objects that are added and soon removed, such as the open requests of a server. */
export class TransientSet<Value extends object> {
  readonly #values = new TransientMap<number, Value>()
  #nextKey = 0

  /** Returns a function that removes `value`. */
  add(value: Value): () => void {
    const key = this.#nextKey
    this.#nextKey++
    this.#values.set(key, value)
    return () => this.#values.delete(key)
  }

  [Symbol.iterator](): IterableIterator<Value> {
    return this.#values.values()
  }
}

/**
 * A map for large objects that are added and soon removed, such as the running tasks of a server.
 *
 * V8 replaces the table of a `Map` whenever it fills with removed entries, and frees the old table only in a full
 * garbage collection. Until then, everything that it refers to survives the frequent minor collections, which copy it.
 * Here the table refers only to a cell, which is emptied on removal.
 */
export class TransientMap<Key, Value extends object> {
  readonly #cells = new Map<Key, { value?: Value }>()

  get(key: Key): Value | undefined {
    return this.#cells.get(key)?.value
  }

  has(key: Key): boolean {
    return this.#cells.has(key)
  }

  set(key: Key, value: Value): void {
    const cell = this.#cells.get(key)
    if (cell) cell.value = value
    else this.#cells.set(key, { value })
  }

  delete(key: Key): void {
    const cell = this.#cells.get(key)
    if (cell) cell.value = undefined
    this.#cells.delete(key)
  }

  *values(): IterableIterator<Value> {
    for (const { value } of this.#cells.values()) if (value) yield value
  }
}

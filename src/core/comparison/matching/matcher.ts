import { findCommonIndexes } from './align-lists'

/** Pairs the items of two lists in several passes. Each pass pairs only items that are still unpaired. */
export class Matcher<Item> {
  /** The right item of each paired left item. */
  readonly pairs = new Map<Item, Item>()
  readonly #pairIndexes = new Map<Item, number>()
  readonly #left: Item[]
  readonly #right: Item[]

  constructor(left: Item[], right: Item[]) {
    this.#left = left
    this.#right = right
  }

  listUnpaired(): { left: Item[]; right: Item[] } {
    const isUnpaired = (item: Item): boolean => !this.#pairIndexes.has(item)
    return { left: this.#left.filter(isUnpaired), right: this.#right.filter(isUnpaired) }
  }

  /** Does nothing if either item is already paired. */
  addPair(left: Item | undefined, right: Item | undefined): void {
    if (left === undefined || right === undefined || this.#pairIndexes.has(left) || this.#pairIndexes.has(right)) return
    this.#pairIndexes.set(left, this.pairs.size).set(right, this.pairs.size)
    this.pairs.set(left, right)
  }

  /** Pairs items with equal keys: first those that keep the order of the existing pairs, then the others. */
  matchByKey(getKey: (item: Item) => string): void {
    const getSequenceKey = (item: Item): string =>
      this.#pairIndexes.has(item) ? `pair ${this.#pairIndexes.get(item)}` : `key ${getKey(item)}`
    for (const [leftIndex, rightIndex] of findCommonIndexes(
      this.#left.map(getSequenceKey),
      this.#right.map(getSequenceKey),
    ))
      this.addPair(this.#left[leftIndex], this.#right[rightIndex])
    const { left, right } = this.listUnpaired()
    const candidatesByKey = Map.groupBy(right.toReversed(), getKey)
    for (const item of left) this.addPair(item, candidatesByKey.get(getKey(item))?.pop())
  }
}

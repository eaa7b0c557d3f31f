import { diffArrays } from 'diff'
import type { Pair } from '../model/turn'

export function zipLists<Item>(left: Item[], right: Item[]): Pair<Item>[] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => ({
    left: left[index],
    right: right[index],
  }))
}

/** Limits the work by edits and not by time, so that an alignment does not depend on the machine's load. */
const MAX_EDIT_LENGTH = 1000

/** Returns the indexes of a longest common subsequence, or none if the lists differ in more than `MAX_EDIT_LENGTH` keys. */
export function findCommonIndexes(leftKeys: string[], rightKeys: string[]): [left: number, right: number][] {
  const indexes: [number, number][] = []
  let leftIndex = 0
  let rightIndex = 0
  for (const { added, removed, count } of diffArrays(leftKeys, rightKeys, { maxEditLength: MAX_EDIT_LENGTH }) ?? []) {
    if (!added && !removed)
      for (let offset = 0; offset < count; offset++) indexes.push([leftIndex + offset, rightIndex + offset])
    if (!added) leftIndex += count
    if (!removed) rightIndex += count
  }
  return indexes
}

/** Pairs the indexes of the items that differ, so that an inserted item does not shift the items after it. */
export function pairDifferingIndexes(leftKeys: string[], rightKeys: string[]): Pair<number>[] {
  const listIndexes = (start: number, end: number): number[] =>
    Array.from({ length: end - start }, (_, offset) => start + offset)
  const anchors = [...findCommonIndexes(leftKeys, rightKeys), [leftKeys.length, rightKeys.length] as const]
  const pairs = anchors.flatMap(([leftEnd, rightEnd], index) => {
    const [leftStart, rightStart] = anchors[index - 1] ?? [-1, -1]
    return zipLists(listIndexes(leftStart + 1, leftEnd), listIndexes(rightStart + 1, rightEnd))
  })
  return pairs.filter(({ left = -1, right = -1 }) => leftKeys[left] !== rightKeys[right])
}

import { useState } from 'react'

/**
 * For a list that renders a range of items from `startIndex`. Returns the offset that makes an item's index its React
 * key. While the range moves by less than `jumpDistance`, an item keeps its element. After a jump, the new items take
 * over the elements, because updating an element is cheaper than creating one. The item at `anchorIndex` takes over
 * the element of the previous anchor.
 */
export function useRecycledKeyOffset(startIndex: number, jumpDistance: number, anchorIndex = startIndex): number {
  const [previous, setPrevious] = useState({ startIndex, anchorIndex, keyOffset: 0 })
  if (startIndex === previous.startIndex && anchorIndex === previous.anchorIndex) return previous.keyOffset
  const isJump = startIndex !== previous.startIndex && Math.abs(startIndex - previous.startIndex) >= jumpDistance
  const keyOffset = isJump ? previous.keyOffset + previous.anchorIndex - anchorIndex : previous.keyOffset
  setPrevious({ startIndex, anchorIndex, keyOffset })
  return keyOffset
}

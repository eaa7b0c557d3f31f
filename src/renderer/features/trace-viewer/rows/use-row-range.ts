// Decides which rows of a virtual list are in the DOM.
import { useEffect, useState } from 'react'
import { useRecycledKeyOffset } from '../../../components/use-recycled-keys'

/** Rows are added and removed in pages, with one extra page on each side of the viewport. */
const ROWS_PER_PAGE = 4
/** Jumps within this interval are one gesture, such as a drag of the scrollbar or of the replay's slider. */
const JUMP_INTERVAL_MS = 150

/** The offsets from the first visible row at which an anchor is searched, nearest first. */
const ANCHOR_OFFSETS = [0, 1, -1, 2, -2, 3, -3]

export interface RowRange {
  start: number
  /** Exclusive. */
  end: number
}

/** `keyOffset` changes at each jump. */
function useIsJumping(keyOffset: number): boolean {
  const [jumps, setJumps] = useState({ keyOffset, count: 0 })
  if (jumps.keyOffset !== keyOffset) setJumps({ keyOffset, count: jumps.count + 1 })
  useEffect(() => {
    if (jumps.count === 0) return
    const timer = setTimeout(() => setJumps({ ...jumps, count: 0 }), JUMP_INTERVAL_MS)
    return () => clearTimeout(timer)
  }, [jumps])
  return jumps.count > 1
}

/**
 * Returns the first row of a group near the top of `range`. Calls of one operation have the same sequence of rows, so
 * after a jump that aligns two such rows, most elements keep their icons and badges and change only their text.
 */
function findAnchorIndex({ start }: RowRange, startsGroup: (index: number) => boolean): number {
  return ANCHOR_OFFSETS.map((offset) => start + offset).find(startsGroup) ?? start
}

/**
 * Extends `visibleRange` within `bounds`, so that scrolling reveals rows that are already rendered. During repeated
 * jumps it is not extended, because the extra rows would be replaced before they are seen.
 */
export function useRowRange(
  visibleRange: RowRange,
  bounds: RowRange,
  startsGroup: (index: number) => boolean,
): RowRange & { keyOffset: number } {
  const keyOffset = useRecycledKeyOffset(
    visibleRange.start,
    visibleRange.end - visibleRange.start,
    findAnchorIndex(visibleRange, startsGroup),
  )
  const isJumping = useIsJumping(keyOffset)
  const start = isJumping ? visibleRange.start : (Math.floor(visibleRange.start / ROWS_PER_PAGE) - 1) * ROWS_PER_PAGE
  const end = isJumping ? visibleRange.end : (Math.ceil(visibleRange.end / ROWS_PER_PAGE) + 1) * ROWS_PER_PAGE
  return { start: Math.max(start, bounds.start), end: Math.min(end, bounds.end), keyOffset }
}

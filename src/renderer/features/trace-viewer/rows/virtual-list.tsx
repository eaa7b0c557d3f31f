// A virtual list of equal-height rows, with keyboard navigation, that scrolls to new rows. Every trace tab uses it.
import { ArrowDown } from 'lucide-react'
import { memo, useEffect, useEffectEvent, useId, useLayoutEffect, useRef, useState } from 'react'
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { useRemPixels } from '../../../state/workspace/presenter-mode'
import { Button } from '../../../components'
import './virtual-list.css'
import { useLogText } from '../common/messages'
import { useRowRange } from './use-row-range'

/** Browsers cap an element's height (Chromium at 2^25 device pixels), so a taller list scales its scroll offset. */
const MAX_SCROLL_HEIGHT = 6_000_000

interface VirtualListProps {
  label: string
  count: number
  rowRem: number
  /** The attributes and content of a row. */
  getRowProps(index: number): ComponentProps<'div'> | undefined
  /** Whether a row is the first of a group, such as the rows of one call. `index` can be out of range. */
  startsGroup?(index: number): boolean
  active?: number
  onActiveChange(index: number): void
  /** The active row is scrolled into view whenever this changes. */
  revealKey: unknown
  /** The list scrolls to its end whenever this changes, unless the user has scrolled up. */
  followKey: unknown
  startsAtEnd?: boolean
  onKeyDown?(event: KeyboardEvent): void
}

interface VirtualRowProps extends Pick<VirtualListProps, 'getRowProps' | 'onActiveChange'> {
  index: number
  height: number
  /** Set for the active row. */
  activeId?: string
}

/** Memoised, so that scrolling renders only the rows that it adds. */
const VirtualRow = memo(function VirtualRow(props: VirtualRowProps): ReactNode {
  const { index, height, activeId, getRowProps, onActiveChange } = props
  const { style, ...row } = getRowProps(index) ?? {}
  return (
    <div
      role="treeitem"
      id={activeId}
      aria-selected={activeId !== undefined}
      style={{ ...style, height }}
      onClick={() => onActiveChange(index)}
      {...row}
    />
  )
})

const isAtEnd = (list: HTMLElement): boolean => list.scrollHeight - list.clientHeight - list.scrollTop < 2

export function VirtualList(props: VirtualListProps): ReactNode {
  const { label, count, getRowProps, active, onActiveChange, revealKey, followKey, startsAtEnd = false } = props
  const t = useLogText()
  const activeId = useId()
  const list = useRef<HTMLDivElement>(null)
  const [hasUnseenRows, setHasUnseenRows] = useState(false)
  const [scroll, setScroll] = useState({ top: 0, height: 0, isAtEnd: startsAtEnd, followKey })
  const { height } = scroll
  const rowHeight = props.rowRem * useRemPixels()
  const slotCount = Math.min(count, Math.floor(MAX_SCROLL_HEIGHT / rowHeight))
  const scrollRange = Math.max(slotCount * rowHeight - height, 1)
  /** The number of content pixels per pixel of `scrollTop`. */
  const scrollRatio = 1 + ((count - slotCount) * rowHeight) / scrollRange

  // The list is about to scroll to its end. Rendering the last rows now avoids rendering two sets of rows.
  const offset = scroll.isAtEnd && scroll.followKey !== followKey ? scrollRange : Math.min(scroll.top, scrollRange)
  const skippedRowCount = Math.round((offset / scrollRange) * (count - slotCount))
  const { start, end, keyOffset } = useRowRange(
    {
      start: skippedRowCount + Math.floor(offset / rowHeight),
      end: skippedRowCount + Math.ceil((offset + height) / rowHeight),
    },
    { start: skippedRowCount, end: skippedRowCount + slotCount },
    props.startsGroup ?? (() => true),
  )

  function readScroll(element: HTMLElement): void {
    // React would otherwise render after this frame, which would be blank.
    flushSync(() => {
      setScroll({ top: element.scrollTop, height: element.clientHeight, isAtEnd: isAtEnd(element), followKey })
      if (isAtEnd(element)) setHasUnseenRows(false)
    })
  }

  function handleScroll(element: HTMLElement): void {
    // An event that `adjustScroll` caused must not end the following of rows that have been added since.
    if (element.scrollTop !== scroll.top) readScroll(element)
  }

  const previousRevealKey = useRef<unknown>(undefined)
  const adjustScroll = useEffectEvent((element: HTMLElement) => {
    const hasGrown = followKey !== scroll.followKey
    if (scroll.isAtEnd && (hasGrown || element.clientHeight !== height)) element.scrollTop = element.scrollHeight
    if (revealKey !== previousRevealKey.current && active !== undefined) {
      const top = active * rowHeight
      const minScrollTop = top + rowHeight - element.clientHeight
      // A scaled offset moves by whole rows, so only centring guarantees that the row is visible.
      element.scrollTop =
        scrollRatio > 1
          ? (top + minScrollTop) / 2 / scrollRatio
          : Math.min(Math.max(element.scrollTop, minScrollTop), top)
    }
    if (hasGrown && !isAtEnd(element)) setHasUnseenRows(true)
    previousRevealKey.current = revealKey
    readScroll(element)
  })
  // A new observer is notified after the next layout and before its paint, so the commit forces no layout.
  useLayoutEffect(() => {
    const element = list.current!
    const observer = new ResizeObserver(() => adjustScroll(element))
    observer.observe(element)
    return () => observer.disconnect()
  }, [followKey, revealKey, count, rowHeight])

  useEffect(() => {
    if (scrollRatio === 1) return
    const element = list.current!
    const handleWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || !event.deltaY) return
      event.preventDefault()
      element.scrollTop += Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / scrollRatio)
    }
    element.addEventListener('wheel', handleWheel, { passive: false })
    return () => element.removeEventListener('wheel', handleWheel)
  }, [scrollRatio])

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.max(Math.floor(height / rowHeight) - 1, 1)
    const keyOffsets = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }
    const rowOffset = keyOffsets[event.key as keyof typeof keyOffsets]
    if (!rowOffset) return props.onKeyDown?.(event)
    event.preventDefault()
    onActiveChange(Math.min(Math.max((active ?? (rowOffset > 0 ? -1 : count)) + rowOffset, 0), count - 1))
  }

  const rowIndexes = Array.from({ length: end - start }, (_, position) => start + position)
  return (
    <div className="row-list">
      <div
        ref={list}
        role="tree"
        tabIndex={0}
        aria-label={label}
        aria-activedescendant={active !== undefined && rowIndexes.includes(active) ? activeId : undefined}
        onKeyDown={onKeyDown}
        onScroll={(event) => handleScroll(event.currentTarget)}
      >
        <div style={{ height: slotCount * rowHeight, paddingTop: (start - skippedRowCount) * rowHeight }}>
          {rowIndexes.map((index) => (
            <VirtualRow
              key={index + keyOffset}
              {...{ index, getRowProps, onActiveChange }}
              height={rowHeight}
              activeId={index === active ? activeId : undefined}
            />
          ))}
        </div>
      </div>
      {hasUnseenRows && (
        <Button size="small" icon={ArrowDown} onClick={() => list.current?.scrollTo(0, MAX_SCROLL_HEIGHT)}>
          {t('latest')}
        </Button>
      )}
    </div>
  )
}

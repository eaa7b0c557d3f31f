// The arrow keys move the focus between the map's nodes and labels.
import type { KeyboardEvent } from 'react'
import type { Point } from '../../../state/flows/node-layout'

const ITEM_SELECTOR = '.map-node:enabled, .map-edge > button'

const directions: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

export function getItemCenter(item: Element): Point {
  const { x, y, width, height } = (item.querySelector('.map-node-tile') ?? item).getBoundingClientRect()
  return { x: x + width / 2, y: y + height / 2 }
}

export function moveMapFocus(event: KeyboardEvent<HTMLElement>): void {
  const direction = directions[event.key]
  if (!direction || !(event.target instanceof Element) || !event.target.matches(ITEM_SELECTOR)) return
  event.preventDefault()
  const origin = getItemCenter(event.target)
  const candidates = [...event.currentTarget.querySelectorAll<HTMLElement>(ITEM_SELECTOR)].flatMap((item) => {
    const { x, y } = getItemCenter(item)
    const forwardDistance = (x - origin.x) * direction.x + (y - origin.y) * direction.y
    const lateralDistance = Math.abs((x - origin.x) * direction.y + (y - origin.y) * direction.x)
    return forwardDistance > 1 && item.checkVisibility() ? { item, cost: forwardDistance + 3 * lateralDistance } : []
  })
  candidates.toSorted((left, right) => left.cost - right.cost)[0]?.item.focus()
}

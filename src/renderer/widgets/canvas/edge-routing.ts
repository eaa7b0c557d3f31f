// A back edge, or an edge that would intersect a node, is routed along a horizontal segment below the nodes.
import type { Point } from '../../state/flows/node-layout'

export interface Rect extends Point {
  width: number
  height: number
}

/** Handles are this far below a node's top. */
export const HANDLE_OFFSET_Y = 22
const CLEARANCE = 20
const CORNER_RADIUS = 12

const getBottom = (box: Rect): number => box.y + box.height

/** Returns the y coordinate of the detour's horizontal segment, or undefined if the edge needs no detour. */
export function findDetourY(from: Rect, to: Rect, boxes: Rect[]): number | undefined {
  const start = from.x + from.width
  const isBackEdge = to.x < start
  const [left, right] = isBackEdge ? [to.x, start] : [start, to.x]
  const [top, bottom] = [Math.min(from.y, to.y) + HANDLE_OFFSET_Y, Math.max(from.y, to.y) + HANDLE_OFFSET_Y]
  const obstacles = boxes.filter(
    (box) => box.x >= left && box.x + box.width <= right && box.y < bottom && box.y + box.height > top,
  )
  if (isBackEdge && to.y > getBottom(from) + CLEARANCE)
    return (Math.max(...[from, ...obstacles].map(getBottom).filter((y) => y < to.y)) + to.y) / 2
  const intersectsEdge = (box: Rect): boolean => {
    const y = from.y + HANDLE_OFFSET_Y + ((to.y - from.y) * (box.x + box.width / 2 - left)) / (right - left)
    return box.y < y && y < box.y + box.height
  }
  const bypassedBoxes = isBackEdge ? [from, to, ...obstacles] : obstacles.filter(intersectsEdge)
  return bypassedBoxes.length > 0 ? Math.max(...bypassedBoxes.map(getBottom)) + CLEARANCE : undefined
}

/** Returns the SVG path between two handles by way of `detourY`, and the midpoint of its horizontal segment. */
export function getDetourPath(from: Point, to: Point, detourY: number): [path: string, x: number, y: number] {
  const [exitX, entryX] = [from.x + CLEARANCE, to.x - CLEARANCE - 4]
  const corners = [
    { x: exitX, y: from.y },
    { x: exitX, y: detourY },
    { x: entryX, y: detourY },
    { x: entryX, y: to.y },
  ]
  return [getRoundedPath(from, corners, to), (exitX + entryX) / 2, detourY]
}

/** Returns the SVG path of a polyline with rounded corners. */
export function getRoundedPath(from: Point, corners: Point[], to: Point): string {
  const formatCurvePoint = (corner: Point, other: Point): string => {
    const ratio = Math.min(0.5, CORNER_RADIUS / (Math.hypot(other.x - corner.x, other.y - corner.y) || 1))
    return `${corner.x + (other.x - corner.x) * ratio} ${corner.y + (other.y - corner.y) * ratio}`
  }
  const segments = corners.map(
    (corner, index) =>
      `L${formatCurvePoint(corner, corners[index - 1] ?? from)}Q${corner.x} ${corner.y} ${formatCurvePoint(corner, corners[index + 1] ?? to)}`,
  )
  return `M${from.x} ${from.y}${segments.join('')}L${to.x} ${to.y}`
}

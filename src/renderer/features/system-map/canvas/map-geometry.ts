// Converts the grid's cells to pixels, routes the edges between the nodes, and finds a free position for each label.
import { addToGroup } from '../../../../core/common/grouping'
import { layoutGrid, type GridCell } from '../../../../core/trace/system-map/grid-layout'
import type { MapEdge, MapNode, MapNodeKind } from '../../../../core/trace/system-map/system-graph'
import type { Point } from '../../../state/flows/node-layout'
import { getRoundedPath } from '../../../widgets/canvas/edge-routing'

/** A node is an icon tile above a name. */
export const NODE_SIZE = { width: 124, height: 100 }
const TILE_SIZE = 56
const CELL_SIZE = { width: 214, height: 132 }
const LABEL_SIZE = { width: 108, height: 42 }
/** A detour runs this far above its target's tile. */
const DETOUR_OFFSET = 28
/** A detour to another row turns this far from its source's tile, so that it clears the labels. */
const DETOUR_INSET = 20
/** From this edge count on, detours share their lanes, so a label would not show which edge it belongs to. */
export const LARGE_MAP_EDGE_COUNT = 24
const ARROW_LENGTH = 10
/** The positions to try for a label, as the parameter of the curve. */
const CURVE_PARAMETERS = [0.5, 0.58, 0.42, 0.66, 0.34]

export interface EdgeGeometry {
  edge: MapEdge
  path: string
  arrowPath: string
  label: Point
  /** The label would overlap an earlier one or be ambiguous, so it is displayed only on demand. */
  isLabelHidden: boolean
}

export interface MapGeometry {
  /** `position` is the top left corner. `kind` is copied, because that of `party` can change. */
  nodes: { party: MapNode; kind: MapNodeKind; position: Point }[]
  edges: EdgeGeometry[]
}

interface Route extends Pick<EdgeGeometry, 'path' | 'arrowPath'> {
  labelCandidates: Point[]
}

const getTileCenter = ({ column, row }: GridCell): Point => ({
  x: column * CELL_SIZE.width + NODE_SIZE.width / 2,
  y: row * CELL_SIZE.height + TILE_SIZE / 2,
})

/** A curve to the left side of a tile in the next column. */
function routeCurve(from: Point, to: Point): Route {
  const [startX, endX] = [from.x + TILE_SIZE / 2, to.x - TILE_SIZE / 2 - ARROW_LENGTH]
  const x = (from.x + to.x) / 2 - 2
  const curvePoints = CURVE_PARAMETERS.map((t) => ({ x, y: from.y + (to.y - from.y) * t * t * (3 - 2 * t) }))
  // A label just above the lower row covers neither a name of the upper row nor a label of the lower row.
  const gapPoint = { x, y: Math.max(from.y, to.y) - LABEL_SIZE.height }
  return {
    path: `M${startX} ${from.y}C${x} ${from.y} ${x} ${to.y} ${endX} ${to.y}`,
    arrowPath: `M${endX - 1} ${to.y - 5.5}l${ARROW_LENGTH} 5.5l-${ARROW_LENGTH} 5.5z`,
    labelCandidates: from.y === to.y ? curvePoints : [gapPoint, ...curvePoints],
  }
}

/** A path between the rows to the top of any other tile. */
function routeDetour(from: Point, to: Point): Route {
  const isForward = to.x > from.x
  const tileTop = to.y - TILE_SIZE / 2
  // A back edge is offset, so that it does not coincide with a forward edge.
  const y = tileTop - DETOUR_OFFSET - (isForward ? 0 : 8)
  const end = { x: to.x - 10, y: tileTop - ARROW_LENGTH }
  const isSameRow = from.y === to.y
  const start = isSameRow ? { x: from.x + 10, y: tileTop + 2 } : { x: from.x + TILE_SIZE / 2, y: from.y }
  const exitX = isSameRow ? start.x : start.x + DETOUR_INSET
  const corners = [...(isSameRow ? [] : [{ x: exitX, y: from.y }]), { x: exitX, y }, { x: end.x, y }]
  // The centres of the columns that the path passes, from the target backwards.
  const columnStep = isForward ? -CELL_SIZE.width : CELL_SIZE.width
  const columnCount = Math.max((from.x - to.x) / columnStep - 1, 0)
  const columnXs = Array.from({ length: columnCount }, (_, index) => to.x + (index + 1) * columnStep)
  return {
    path: getRoundedPath(start, corners, end),
    arrowPath: `M${end.x - 5.5} ${end.y - 1}l5.5 ${ARROW_LENGTH}l5.5 -${ARROW_LENGTH}z`,
    labelCandidates: [...columnXs, (exitX + end.x) / 2].map((x) => ({ x, y })),
  }
}

/** Earlier edges choose first, so a new edge moves no label. */
export function computeMapGeometry(nodes: readonly MapNode[], edges: readonly MapEdge[]): MapGeometry {
  const cells = layoutGrid(nodes, edges)
  const labelsByBucket = new Map<number, Point[]>()
  const getBucket = ({ x }: Point): number => Math.floor(x / LABEL_SIZE.width)
  const isFree = (point: Point): boolean =>
    [-1, 0, 1]
      .flatMap((offset) => labelsByBucket.get(getBucket(point) + offset) ?? [])
      .every(({ x, y }) => Math.abs(x - point.x) >= LABEL_SIZE.width - 2 || Math.abs(y - point.y) >= LABEL_SIZE.height)

  const edgeGeometries = edges.map((edge, index): EdgeGeometry => {
    const [from, to] = [cells.get(edge.from)!, cells.get(edge.to)!]
    const isDetour = to.column !== from.column + 1
    const route = isDetour ? routeDetour : routeCurve
    const { labelCandidates, ...paths } = route(getTileCenter(from), getTileCenter(to))
    const freePoint = isDetour && index >= LARGE_MAP_EDGE_COUNT ? undefined : labelCandidates.find(isFree)
    if (freePoint) addToGroup(labelsByBucket, getBucket(freePoint), freePoint)
    return { edge, ...paths, label: freePoint ?? labelCandidates[0]!, isLabelHidden: !freePoint }
  })
  const nodeGeometries = nodes.map((party) => {
    const { column, row } = cells.get(party.id)!
    return { party, kind: party.kind, position: { x: column * CELL_SIZE.width, y: row * CELL_SIZE.height } }
  })
  return { nodes: nodeGeometries, edges: edgeGeometries }
}

import { Graph, layout } from '@dagrejs/dagre'
import type { Flow, FlowEdge, FlowNode } from '../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../core/flow/graph'

export type Point = NonNullable<FlowNode['position']>

const nodeWidths: Partial<Record<FlowNode['type'], number>> = { condition: 180, input: 44, output: 44, join: 44 }
export const getNodeWidth = (type: FlowNode['type']): number => nodeWidths[type] ?? 216

/** All nodes are laid out with this height, so that the top edges and the handles in a row are aligned. */
const ROW_HEIGHT = 200
const NODE_GAP = { x: 52, y: 24 }

/** Dagre takes seconds on a few thousand crossing edges. Above this count, only one incoming edge per node is used. */
const MAX_LAYOUT_EDGES = 300

export const getNodePosition = (node: FlowNode): Point => node.position ?? { x: 0, y: 0 }

/** The area that a flow has on the canvas of a 1280x720 window. Only its aspect ratio matters. */
const CANVAS_SIZE = { width: 800, height: 240 }

/** Breaks a single row into the number of rows that fits the canvas at the largest zoom. */
function wrapRow(nodes: FlowNode[]): FlowNode[] {
  if (new Set(nodes.map((node) => getNodePosition(node).y)).size !== 1) return nodes
  const rowPitch = ROW_HEIGHT + NODE_GAP.y
  const sortedNodes = nodes.toSorted((a, b) => getNodePosition(a).x - getNodePosition(b).x)
  const width = getNodePosition(sortedNodes.at(-1) as FlowNode).x
  // On a low canvas a node is about half of `ROW_HEIGHT` tall.
  const getZoom = (rowCount: number): number =>
    Math.min(CANVAS_SIZE.width / (width / rowCount), CANVAS_SIZE.height / ((rowCount - 1) * rowPitch + ROW_HEIGHT / 2))
  let rowCount = 1
  while (getZoom(rowCount + 1) > getZoom(rowCount)) rowCount++

  const positions = new Map<FlowNode, Point>()
  const rows = Map.groupBy(sortedNodes, (_, index) => Math.floor((index * rowCount) / nodes.length))
  for (const [rowIndex, rowNodes] of rows) {
    const rowStart = getNodePosition(rowNodes[0] as FlowNode).x
    const indent = rowIndex === 0 ? 0 : getNodeWidth('input') + NODE_GAP.x
    for (const node of rowNodes)
      positions.set(node, { x: getNodePosition(node).x - rowStart + indent, y: rowIndex * rowPitch })
  }
  return nodes.map((node) => ({ ...node, position: positions.get(node) }))
}

/** Lays every node out, left to right. A long chain continues on further rows. */
export function layoutFlow(flow: Flow): Flow {
  const graph = new Graph()
  graph.setGraph({ rankdir: 'LR', ranksep: NODE_GAP.x, nodesep: NODE_GAP.y })
  // Dagre keys plain objects by these names, so a node's own id, which may be `constructor`, is not used.
  const layoutIds = new Map(flow.nodes.map((node, index) => [node.id, `n${index}`]))
  flow.nodes.forEach((node, index) =>
    graph.setNode(`n${index}`, { width: getNodeWidth(node.type), height: ROW_HEIGHT }),
  )
  for (const edge of getLayoutEdges(flow)) {
    const [from, to] = [layoutIds.get(edge.from), layoutIds.get(edge.to)]
    if (from && to) graph.setEdge(from, to, {})
  }
  layout(graph)
  // Dagre puts the first branch at the bottom.
  const { height = 0 } = graph.graph()
  const nodes = flow.nodes.map((node, index) => {
    const { x = 0, y = 0 } = graph.node(`n${index}`)
    return {
      ...node,
      position: { x: Math.round(x - getNodeWidth(node.type) / 2), y: Math.round(height - y - ROW_HEIGHT / 2) },
    }
  })
  return { ...flow, nodes: wrapRow(nodes) }
}

/** Omits the edges that skip a column. They are routed below the nodes, so they must not displace any node. */
function getLayoutEdges(flow: Flow): FlowEdge[] {
  const graph = getFlowGraph(flow)
  const columns = new Map<string, number>()
  const getColumn = (id: string): number => columns.get(id) ?? 0
  const edges = graph.topologicalOrder.flatMap(({ id }) => {
    columns.set(id, Math.max(0, ...graph.getIncomingEdges(id).map(({ from }) => getColumn(from) + 1)))
    return graph.getIncomingEdges(id).filter(({ from }) => getColumn(from) + 1 === getColumn(id))
  })
  return edges.length <= MAX_LAYOUT_EDGES ? edges : [...new Map(edges.map((edge) => [edge.to, edge])).values()]
}

/** Gives a position to each node that has none, below those that have one. */
export function assignMissingPositions(flow: Flow): Flow {
  const unpositionedNodes = flow.nodes.filter((node) => !node.position)
  if (unpositionedNodes.length === 0) return flow
  const top = Math.max(
    0,
    ...flow.nodes.flatMap(({ position }) => (position ? position.y + ROW_HEIGHT + NODE_GAP.y : [])),
  )
  const positions = new Map(
    layoutFlow({ ...flow, nodes: unpositionedNodes }).nodes.map((node) => [node.id, getNodePosition(node)]),
  )
  const nodes = flow.nodes.map((node) => {
    const layoutPosition = positions.get(node.id)
    return layoutPosition ? { ...node, position: { x: layoutPosition.x, y: layoutPosition.y + top } } : node
  })
  return { ...flow, nodes }
}

/** Returns the first position at or below `preferred` where an agent node overlaps none of `nodes`. */
export function findFreePosition(nodes: readonly FlowNode[], preferred: Point): Point {
  const x = Math.round(preferred.x)
  const tops = nodes
    .filter(
      (node) =>
        getNodePosition(node).x < x + getNodeWidth('agent') && x < getNodePosition(node).x + getNodeWidth(node.type),
    )
    .map((node) => getNodePosition(node).y)
    .toSorted((a, b) => a - b)
  return {
    x,
    y: tops.reduce(
      (y, top) => (Math.abs(top - y) < ROW_HEIGHT ? top + ROW_HEIGHT + NODE_GAP.y : y),
      Math.round(preferred.y),
    ),
  }
}

/** Returns a free position to the right of `node`. */
export function findPositionAfter(flow: Flow, node: FlowNode): Point {
  const { x, y } = getNodePosition(node)
  return findFreePosition(flow.nodes, { x: x + getNodeWidth(node.type) + NODE_GAP.x, y })
}

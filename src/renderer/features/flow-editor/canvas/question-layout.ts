// A question makes its node taller than the row that the flow reserves for it. The flow's own positions are not changed.
import type { Dimensions } from '@xyflow/react'
import type { FlowNode } from '../../../../core/trace/format/flow-schema'
import { getNodePosition, getNodeWidth, type Point } from '../../../state/flows/node-layout'

const MIN_GAP_Y = 16

function isInSameColumn(node: FlowNode, otherNode: FlowNode): boolean {
  const [left, otherLeft] = [getNodePosition(node).x, getNodePosition(otherNode).x]
  return left < otherLeft + getNodeWidth(otherNode.type) && otherLeft < left + getNodeWidth(node.type)
}

/** Whether another node is above or below `node`. */
export const isStacked = (node: FlowNode, nodes: readonly FlowNode[]): boolean =>
  nodes.some((otherNode) => otherNode !== node && isInSameColumn(node, otherNode))

/** Returns a lower position for each node that a waiting node would cover, directly or by displacing another. */
export function getDisplacedPositions(
  nodes: readonly FlowNode[],
  waitingNodeIds: readonly string[],
  sizes: ReadonlyMap<string, Dimensions>,
): Map<string, Point> {
  const positions = new Map<string, Point>()
  if (waitingNodeIds.length === 0) return positions
  const obstacles: { node: FlowNode; bottom: number }[] = []
  for (const node of nodes.toSorted((a, b) => getNodePosition(a).y - getNodePosition(b).y)) {
    const { x, y } = getNodePosition(node)
    const obstaclesAbove = obstacles.filter((obstacle) => isInSameColumn(obstacle.node, node))
    const top = Math.max(y, ...obstaclesAbove.map(({ bottom }) => bottom + MIN_GAP_Y))
    if (top > y) positions.set(node.id, { x, y: top })
    if (top > y || waitingNodeIds.includes(node.id))
      obstacles.push({ node, bottom: top + (sizes.get(node.id)?.height ?? 0) })
  }
  return positions
}

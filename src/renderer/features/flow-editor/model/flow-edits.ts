// Each change that the editor can make, as a function from one flow to the next.
import {
  getEdgeKey,
  FLOW_VERSION,
  type Flow,
  type FlowEdge,
  type FlowNode,
} from '../../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../../core/flow/graph'
import { parseStepReference, TEMPLATE_FIELD } from '../../../../core/flow/handoff'
import { getNodePosition, type Point } from '../../../state/flows/node-layout'

type DistributiveOmit<T, Key extends PropertyKey> = T extends unknown ? Omit<T, Key> : never
export type NodeDraft = DistributiveOmit<FlowNode, 'id' | 'position'>

export const DEFAULT_MAX_LOOPS = 3

/**
 * Returns an id such as `writer-3fa85f64`. A counter would repeat the id of a deleted node, which past runs and templates
 * still refer to, or that of a node that another window is adding.
 */
function createNodeId(prefix: string): string {
  return `${prefix.replace(/-[0-9a-f]{8}$/, '').slice(0, 40)}-${crypto.randomUUID().slice(0, 8)}`
}

export function createNode(draft: NodeDraft, position: Point): FlowNode {
  const prefix = draft.type === 'agent' ? draft.agent.replace(/[^\p{L}\p{N}_-]+/gu, '-') : draft.type
  return { id: createNodeId(prefix), ...draft, position }
}

export const addNode = (flow: Flow, node: FlowNode): Flow => ({ ...flow, nodes: [...flow.nodes, node] })

export const updateNode = (flow: Flow, id: string, change: Partial<NodeDraft>): Flow => ({
  ...flow,
  nodes: flow.nodes.map((node) => (node.id === id ? ({ ...node, ...change } as FlowNode) : node)),
})

/** Also removes the translated label, so that `label` applies in both languages. */
export function setNodeLabel(flow: Flow, id: string, label: string): Flow {
  const nodes = flow.nodes.map((node) => (node.id === id ? { ...node, label: label || undefined } : node))
  const { [id]: _translated, ...labels } = flow.zh?.labels ?? {}
  return { ...flow, nodes, zh: flow.zh && { ...flow.zh, labels } }
}

export const moveNodes = (flow: Flow, positions: ReadonlyMap<string, Point>): Flow => ({
  ...flow,
  nodes: flow.nodes.map((node) => {
    const newPosition = positions.get(node.id)
    return newPosition ? { ...node, position: { x: Math.round(newPosition.x), y: Math.round(newPosition.y) } } : node
  }),
})

export const isBackEdge = (flow: Flow, { from, to }: FlowEdge): boolean =>
  getFlowGraph(flow).getDescendants([to]).has(from)

/** Adds the edge unless it exists. The edge has `maxLoops` if and only if it closes a cycle. */
export function connectNodes(flow: Flow, { maxLoops = DEFAULT_MAX_LOOPS, ...edge }: FlowEdge): Flow {
  if (flow.edges.some((other) => getEdgeKey(other) === getEdgeKey(edge))) return flow
  return { ...flow, edges: [...flow.edges, isBackEdge(flow, edge) ? { ...edge, maxLoops } : edge] }
}

export type EdgeSettings = Pick<FlowEdge, 'carries' | 'breakpoint' | 'maxLoops' | 'metadata' | 'partMetadata'>

export const updateEdge = (flow: Flow, key: string, change: EdgeSettings): Flow => ({
  ...flow,
  edges: flow.edges.map((edge) => (getEdgeKey(edge) === key ? { ...edge, ...change } : edge)),
})

/** Changes an edge's endpoints. It keeps its settings and its index, which determines the order of a join's inputs. */
export function reconnectEdge(flow: Flow, key: string, endpoints: Pick<FlowEdge, 'from' | 'to' | 'branch'>): Flow {
  const index = flow.edges.findIndex((edge) => getEdgeKey(edge) === key)
  const otherEdges = flow.edges.toSpliced(index, 1)
  const reconnectedEdge = connectNodes({ ...flow, edges: otherEdges }, { ...flow.edges[index], ...endpoints }).edges[
    otherEdges.length
  ]
  return index >= 0 && reconnectedEdge ? { ...flow, edges: flow.edges.with(index, reconnectedEdge) } : flow
}

/** `selectedIds` holds node ids and edge keys. Removing a node also removes its edges. */
export const removeElements = (flow: Flow, selectedIds: ReadonlySet<string>): Flow => ({
  ...flow,
  nodes: flow.nodes.filter((node) => !selectedIds.has(node.id)),
  edges: flow.edges.filter((edge) => ![getEdgeKey(edge), edge.from, edge.to].some((id) => selectedIds.has(id))),
})

/** Returns the nodes in `selectedIds` and the edges between them as a flow, which is the clipboard format. */
export const extractSubflow = (flow: Flow, selectedIds: ReadonlySet<string>): Flow => ({
  version: FLOW_VERSION,
  name: flow.name,
  nodes: flow.nodes.filter((node) => selectedIds.has(node.id)),
  edges: flow.edges.filter((edge) => selectedIds.has(edge.from) && selectedIds.has(edge.to)),
})

/** Adds a copy of `subflow` with new ids, offset until no copied node has the same position as an existing one. */
export function insertSubflow(flow: Flow, subflow: Flow): Flow {
  const newIds = new Map(subflow.nodes.map(({ id }) => [id, createNodeId(id)]))
  const getNewId = (id: string): string => newIds.get(id) ?? id

  const occupiedPositions = new Set(flow.nodes.map(getNodePosition).map(({ x, y }) => `${x} ${y}`))
  let offset = 0
  while (subflow.nodes.map(getNodePosition).some(({ x, y }) => occupiedPositions.has(`${x + offset} ${y + offset}`)))
    offset += 48

  const nodes = subflow.nodes.map((node) => {
    const { x, y } = getNodePosition(node)
    return { ...node, id: getNewId(node.id), position: { x: x + offset, y: y + offset } }
  })
  const edges = subflow.edges.map((edge): FlowEdge => {
    const copy = { ...edge, from: getNewId(edge.from), to: getNewId(edge.to) }
    if (edge.carries?.kind !== 'template') return copy
    const template = edge.carries.template.replace(TEMPLATE_FIELD, (match, field: string) => {
      const node = newIds.get(parseStepReference(field) ?? '')
      return node ? `{{steps.${node}}}` : match
    })
    return { ...copy, carries: { kind: 'template', template } }
  })
  return { ...flow, nodes: [...flow.nodes, ...nodes], edges: [...flow.edges, ...edges] }
}

// Merges two concurrent edits of one flow, by node id and edge key.
import { limits } from '../common/limits'
import { isJsonEqual, mergeJson, type MergeOptions } from '../common/three-way-merge'
import { getEdgeKey, type Flow, type FlowNode } from '../trace/format/flow-schema'

export interface FlowMerge {
  flow: Flow
  /** True if `flow` lacks a change of `remote`, because `local` contradicts it. */
  hasConflict: boolean
}

const ATOMIC_FIELDS = new Set(['position', 'when', 'carries', 'metadata', 'partMetadata'])

const getNodeId = ({ id }: FlowNode): string => id

const indexByKey = <T>(items: T[], getKey: (item: T) => string): Map<string, T> =>
  new Map(items.map((item) => [getKey(item), item]))

const hasDuplicateKeys = ({ nodes, edges }: Flow): boolean =>
  indexByKey(nodes, getNodeId).size < nodes.length || indexByKey(edges, getEdgeKey).size < edges.length

/** Keeps the order of `remote`, and puts each other key after its predecessor in `local`. Edge order is a join's input order. */
function mergeKeyOrder(local: string[], remote: string[]): string[] {
  const keys = [...remote]
  const remoteKeys = new Set(remote)
  for (const [index, key] of local.entries())
    if (!remoteKeys.has(key)) keys.splice(keys.indexOf(local[index - 1] ?? '') + 1, 0, key)
  return keys
}

function mergeLists<T>(
  lists: [base: T[], local: T[], remote: T[]],
  getKey: (item: T) => string,
  options: MergeOptions,
): T[] {
  const [base, local, remote] = lists.map((items) => indexByKey(items, getKey)) as [
    Map<string, T>,
    Map<string, T>,
    Map<string, T>,
  ]
  return mergeKeyOrder([...local.keys()], [...remote.keys()]).flatMap(
    (key) => mergeJson(base.get(key), local.get(key), remote.get(key), options) ?? [],
  )
}

/** Resolves each edge that one edit added to a node that the other edit removed, in favor of `local`. */
function resolveDanglingEdges(merged: Flow, local: Flow, remote: Flow): FlowMerge {
  const nodes = indexByKey(merged.nodes, getNodeId)
  const localNodes = indexByKey(local.nodes, getNodeId)
  const remoteNodes = indexByKey(remote.nodes, getNodeId)
  const localEdges = indexByKey(local.edges, getEdgeKey)
  for (const id of merged.edges
    .filter((edge) => localEdges.has(getEdgeKey(edge)))
    .flatMap(({ from, to }) => [from, to])) {
    const localNode = localNodes.get(id)
    if (localNode && !nodes.has(id)) nodes.set(id, localNode)
  }
  const isRemoved = (id: string): boolean => !nodes.has(id) && (localNodes.has(id) || remoteNodes.has(id))
  const edges = merged.edges.filter(({ from, to }) => !isRemoved(from) && !isRemoved(to))
  const hasConflict = nodes.size > merged.nodes.length || edges.length < merged.edges.length
  return { flow: { ...merged, nodes: [...nodes.values()], edges }, hasConflict }
}

/** The editor assigns a position to each node that has none in the file. That is not an edit, so `flow` gets the same. */
export function copyMissingPositions(flow: Flow, source: Flow): Flow {
  if (flow.nodes.every(({ position }) => position)) return flow
  const sourceNodes = indexByKey(source.nodes, getNodeId)
  const nodes = flow.nodes.map((node) => ({ ...node, position: node.position ?? sourceNodes.get(node.id)?.position }))
  return { ...flow, nodes }
}

/** Applies to `remote` the changes from `base` to `local`. Where both changed one value, the result has the local one. */
export function mergeFlows(base: Flow, local: Flow, remote: Flow): FlowMerge {
  if (isJsonEqual(remote, base) || isJsonEqual(remote, local)) return { flow: local, hasConflict: false }
  if (isJsonEqual(local, base)) return { flow: remote, hasConflict: false }
  const unmergedResult = { flow: local, hasConflict: true }
  if ([base, local, remote].some(hasDuplicateKeys)) return unmergedResult

  let hasConflict = false
  const options: MergeOptions = {
    atomicFields: ATOMIC_FIELDS,
    onConflict() {
      hasConflict = true
    },
  }
  const getAttributes = (flow: Flow): Flow => ({ ...flow, nodes: [], edges: [] })
  const merged = {
    ...mergeJson(getAttributes(base), getAttributes(local), getAttributes(remote), options),
    nodes: mergeLists([base.nodes, local.nodes, remote.nodes], getNodeId, options),
    edges: mergeLists([base.edges, local.edges, remote.edges], getEdgeKey, options),
  }
  const resolved = resolveDanglingEdges(merged, local, remote)
  if (resolved.flow.nodes.length > limits.flowNodes) return unmergedResult
  return { flow: resolved.flow, hasConflict: hasConflict || resolved.hasConflict }
}

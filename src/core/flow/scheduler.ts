// Computes which nodes can start. It depends only on the trace's records, so a run can resume after a reload.
import type { FlowEdge, FlowNode } from '../trace/format/flow-schema'
import { getEdgeStatus, hasLoopsLeft, type EdgeStatus } from './edge-status'
import { getFlowGraph, type FlowGraph, type FlowLoop } from './graph'
import { isInScope, isStepActive, type RunProgress } from './run-progress'

export interface ReadyNode {
  node: FlowNode
  /** The edges that deliver input. */
  edges: FlowEdge[]
}

/**
 * An edge that has stopped being pending keeps its status while steps only start and end, so each edge is resolved
 * once. Any other change to `run` needs a new scheduler.
 */
export class Scheduler {
  readonly #run: RunProgress
  readonly #graph: FlowGraph
  /** For each node that is neither started, ready nor skipped: its incoming edges that may still be pending. */
  readonly #unresolvedEdges = new Map<string, FlowEdge[]>()
  readonly #topologicalIndexes = new Map<string, number>()
  readonly #readyNodes = new Map<string, ReadyNode>()

  /** The nodes that will not run: those on a branch that was not taken, and disconnected ones. */
  readonly skipped = new Set<string>()

  constructor(run: RunProgress) {
    this.#run = run
    this.#graph = getFlowGraph(run.flow)
    for (const [index, { id }] of this.#graph.topologicalOrder.entries()) {
      this.#topologicalIndexes.set(id, index)
      if (!run.current.has(id)) this.#unresolvedEdges.set(id, [...this.#graph.getIncomingEdges(id)])
    }
    this.#evaluateNodes([...this.#unresolvedEdges.keys()])
  }

  /** Call it after a step of `node` has started or ended. `node` must not be in `skipped`. */
  updateNode(node: string): void {
    this.#unresolvedEdges.delete(node)
    this.#readyNodes.delete(node)
    this.#evaluateNodes(this.#getDependentNodes(node))
  }

  /** Returns the nodes with no pending incoming edge, in topological order, and then the start of a repeating loop. */
  getReadyNodes(): ReadyNode[] {
    const getIndex = ({ node }: ReadyNode): number => this.#topologicalIndexes.get(node.id) as number
    const readyNodes = [...this.#readyNodes.values()].sort((a, b) => getIndex(a) - getIndex(b))
    const loop = this.#findRepeatingLoop()
    if (!loop) return readyNodes
    const rerunNodes = this.#graph.getDescendants([loop.edge.to])
    const otherNodes = readyNodes.filter(({ node }) => !rerunNodes.has(node.id))
    if (rerunNodes.values().some((node) => isStepActive(this.#run.current.get(node)))) return otherNodes
    return [...otherNodes, { node: this.#graph.nodes.get(loop.edge.to) as FlowNode, edges: [loop.edge] }]
  }

  hasReadyNodes(): boolean {
    return this.#findRepeatingLoop() ? this.getReadyNodes().length > 0 : this.#readyNodes.size > 0
  }

  /** Marks each of `nodeIds` as ready or skipped if it has no pending edge, and continues after the skipped ones. */
  #evaluateNodes(nodeIds: string[]): void {
    for (const id of nodeIds) {
      const unresolvedEdges = this.#unresolvedEdges.get(id)
      if (!unresolvedEdges) continue
      unresolvedEdges.length = unresolvedEdges.findLastIndex((edge) => this.#isPending(edge)) + 1
      if (unresolvedEdges.length > 0) continue
      this.#unresolvedEdges.delete(id)
      const node = this.#graph.nodes.get(id) as FlowNode
      const edges = this.#graph.getIncomingEdges(id).filter((edge) => this.#getEdgeStatus(edge) === 'taken')
      if (edges.length === 0 && node.type !== 'input') {
        this.skipped.add(id)
        nodeIds.push(...this.#getDependentNodes(id))
      } else if (isInScope(this.#run, id)) this.#readyNodes.set(id, { node, edges })
    }
  }

  /** Returns the successors of `node` and, if it is the last node of a loop, those of the loop's body. */
  #getDependentNodes(node: string): string[] {
    const bodyNodes = this.#graph.loops.flatMap(({ edge, body }) => (edge.from === node ? [...body] : []))
    return [node, ...bodyNodes].flatMap(this.#graph.getOutgoingEdges).map(({ to }) => to)
  }

  #getEdgeStatus(edge: FlowEdge): EdgeStatus {
    return this.skipped.has(edge.from) ? 'skipped' : getEdgeStatus(this.#run, edge)
  }

  #isPending(edge: FlowEdge): boolean {
    return this.#getEdgeStatus(edge) === 'pending' || this.#isBlockedByLoop(edge)
  }

  #shouldRepeatLoop({ edge }: FlowLoop): boolean {
    return isInScope(this.#run, edge.to) && this.#getEdgeStatus(edge) === 'taken' && hasLoopsLeft(this.#run, edge)
  }

  #findRepeatingLoop(): FlowLoop | undefined {
    return this.#graph.loops.find((loop) => this.#shouldRepeatLoop(loop))
  }

  /** A node after a loop runs once, with the results of the last iteration. */
  #isBlockedByLoop({ from, to }: FlowEdge): boolean {
    const enclosingLoops = this.#graph.loops.filter(({ body }) => body.has(from))
    const isInsideLoop = enclosingLoops.some(({ body }) => body.has(to))
    return enclosingLoops
      .filter((loop) => !loop.body.has(to) && (!isInsideLoop || loop.edge.from === from))
      .some((loop) => this.#getEdgeStatus(loop.edge) === 'pending' || this.#shouldRepeatLoop(loop))
  }
}

// Who calls whom in a trace. The graph only grows, and each entry has the seq that added it, so it can be read at any seq.
import { addToGroup } from '../../common/grouping'
import { isSendOperation } from '../../protocol/operations'
import type { Exchange } from '../exchange'
import { isCauseInferred } from '../exchange-summary'
import { parties, type TrafficProtocol } from '../format/record'
import type { TaskHistory } from '../task-history'
import type { Trace } from '../trace'
import { findLastThroughSeq } from '../seq'
import { isSendExchange } from '../task-index'
import { getCallStatus, isFailedStatus } from './call-status'

/** A `caller` has received no call. Any other node has the protocol of the calls that it receives. */
export type MapNodeKind = TrafficProtocol | 'caller'

export interface MapNode {
  id: string
  seq: number
  kind: MapNodeKind
  /** The primary calls that the party received. */
  receivedCalls: Exchange[]
}

export interface CallLog {
  calls: Exchange[]
  /** `totalMs` is the sum of the durations of all calls that had ended at `seq`. */
  ends: { seq: number; totalMs: number }[]
  failures: { seq: number; exchange: Exchange }[]
  inferredCalls: Exchange[]
}

export interface MapEdge {
  key: string
  seq: number
  from: string
  to: string
  /** Messages, push notifications, model calls, tool calls and plain HTTP requests. */
  primary: CallLog
  /** Cards, task operations and MCP's session requests, which would distort the count and the latency. */
  auxiliary: CallLog
}

const MCP_CONTENT_METHOD = /^(tools\/call|resources\/read|prompts\/get)\b/

export function isPrimaryCall({
  call,
  request,
  label,
}: Pick<Exchange, 'call' | 'label'> & { request: { protocol: TrafficProtocol } }): boolean {
  if (call) return isSendOperation(call.operation) || call.operation === 'notify'
  return request.protocol !== 'mcp' || MCP_CONTENT_METHOD.test(label)
}

export const getEdgeKey = ({ caller, callee }: Exchange): string => JSON.stringify([caller, callee])

const createCallLog = (): CallLog => ({ calls: [], ends: [], failures: [], inferredCalls: [] })

export class SystemGraph {
  readonly #trace: Trace
  readonly #nodesById = new Map<string, MapNode>()
  readonly #edgesByKey = new Map<string, MapEdge>()
  readonly #edgesByParty = new Map<string, MapEdge[]>()
  readonly #failedCalls = new Set<Exchange>()
  /** The callee that each open card request was added with. */
  readonly #cardCallees = new Map<Exchange, string>()
  #nextSeq = 0

  /** Increases when a node or an edge is added, and when a node's kind changes. */
  structureVersion = 0
  hasInferredCalls = false

  /** Both are in order of first appearance. */
  readonly nodes: MapNode[] = []
  readonly edges: MapEdge[] = []

  constructor(trace: Trace) {
    this.#trace = trace
  }

  /** Reads the records that were added since the previous call. */
  update(): void {
    const trace = this.#trace
    for (; this.#nextSeq < trace.records.length; this.#nextSeq++) {
      const seq = this.#nextSeq
      const exchange = trace.records[seq]?.type === 'chunk' ? undefined : trace.getExchangeAt(seq)
      if (exchange?.seq === seq) this.#addCall(exchange)
      else if (exchange?.endSeq === seq) this.#endCall(exchange, seq)
    }
  }

  /** Whether a card has shown its request's callee to be another party, after that request was added. */
  isStale(): boolean {
    return this.#cardCallees.entries().some(([exchange, callee]) => exchange.callee !== callee)
  }

  getNode(id: string): MapNode | undefined {
    return this.#nodesById.get(id)
  }

  getEdge(key: string): MapEdge | undefined {
    return this.#edgesByKey.get(key)
  }

  /** Returns the incoming and the outgoing edges. */
  getPartyEdges(id: string): readonly MapEdge[] {
    return this.#edgesByParty.get(id) ?? []
  }

  #addNode(id: string, seq: number): MapNode {
    const existingNode = this.#nodesById.get(id)
    if (existingNode) return existingNode
    const node: MapNode = { id, seq, kind: 'caller', receivedCalls: [] }
    this.#nodesById.set(id, node)
    this.nodes.push(node)
    return node
  }

  #getCallLog(exchange: Exchange): CallLog {
    const { caller: from, callee: to, seq } = exchange
    const key = getEdgeKey(exchange)
    let edge = this.#edgesByKey.get(key)
    if (!edge) {
      edge = { key, seq, from, to, primary: createCallLog(), auxiliary: createCallLog() }
      this.#edgesByKey.set(key, edge)
      this.edges.push(edge)
      this.structureVersion++
      for (const id of new Set([from, to])) addToGroup(this.#edgesByParty, id, edge)
    }
    return isPrimaryCall(exchange) ? edge.primary : edge.auxiliary
  }

  #addCall(exchange: Exchange): void {
    const { caller, callee, seq, request, call } = exchange
    this.#addNode(caller, seq)
    const node = this.#addNode(callee, seq)
    // A webhook does not make its owner an agent, and a health check does not make an agent a plain server.
    const definesKind = callee !== parties.client && call?.operation !== 'notify'
    if (definesKind && node.kind !== request.protocol && (node.kind === 'caller' || node.kind === 'http' || call)) {
      node.kind = request.protocol
      this.structureVersion++
    }
    if (call?.operation === 'card') this.#cardCallees.set(exchange, callee)
    if (isPrimaryCall(exchange)) node.receivedCalls.push(exchange)
    const log = this.#getCallLog(exchange)
    log.calls.push(exchange)
    if (isCauseInferred(exchange)) log.inferredCalls.push(exchange)
    this.hasInferredCalls ||= isCauseInferred(exchange)
  }

  #endCall(exchange: Exchange, seq: number): void {
    this.#cardCallees.delete(exchange)
    const { ends } = this.#getCallLog(exchange)
    const durationMs = (exchange.end?.t ?? 0) - exchange.request.t
    ends.push({ seq, totalMs: (ends.at(-1)?.totalMs ?? 0) + durationMs })
    this.#countFailure(exchange, seq)
    // A poll or a push notification can report the failure of a send that has already returned.
    if (exchange.task && isFailedTask(exchange.task, seq)) {
      const send = exchange.task.exchanges.findLast((other) => other.seq < seq && isSendExchange(other))
      if (send) this.#countFailure(send, seq)
    }
  }

  #countFailure(exchange: Exchange, seq: number): void {
    if (this.#failedCalls.has(exchange) || !isFailedStatus(getCallStatus(this.#trace, exchange, seq))) return
    this.#failedCalls.add(exchange)
    this.#getCallLog(exchange).failures.push({ seq, exchange })
  }
}

function isFailedTask({ path }: TaskHistory, seq: number): boolean {
  const state = findLastThroughSeq(path, seq)?.state
  return !!state && isFailedStatus({ kind: 'state', state })
}

const graphs = new WeakMap<Trace, SystemGraph>()

/** Returns the up-to-date graph of `trace`. The cost is that of the records added since the previous call. */
export function getSystemGraph(trace: Trace): SystemGraph {
  let graph = graphs.get(trace)
  if (!graph || graph.isStale()) {
    graph = new SystemGraph(trace)
    graphs.set(trace, graph)
  }
  graph.update()
  return graph
}

// Validates a flow's graph before it runs.
import { Problem } from '../common/problem'
import type { LocalizedText } from '../common/localized-text'
import { getEdgeKey, type Flow, type FlowEdge, type FlowNode } from '../trace/format/flow-schema'
import { getFlowGraph, type FlowGraph } from './graph'
import { parseStepReference, TEMPLATE_FIELD } from './handoff'

export interface FlowProblem {
  node?: string
  /** A key from `getEdgeKey`. */
  edge?: string
  /** An error stops the flow from running. */
  severity: 'error' | 'warning'
  text: LocalizedText
}

/** Returns an agent's media types if its card is known, `{}` if it is not, and undefined if the agent does not exist. */
export type AgentModesLookup = (agent: string) => { input?: string[]; output?: string[] } | undefined

type FlowProblemReporter = (en: string, zh: string, severity?: FlowProblem['severity']) => void

function normalizeMediaType(mode: string): string {
  const type = mode.toLowerCase().replace(/;.*/, '').trim()
  // Any text type can be sent as plain text.
  if (type === 'text' || type.startsWith('text/')) return 'text/plain'
  return type === 'json' ? 'application/json' : type
}

function matchesMediaType(a: string, b: string): boolean {
  if (a === b || a === '*/*' || b === '*/*') return true
  const hasSameTopLevelType = a.split('/')[0] === b.split('/')[0]
  return hasSameTopLevelType && (a.endsWith('/*') || b.endsWith('/*'))
}

function validateNode(
  node: FlowNode,
  graph: FlowGraph,
  reachableNodes: Set<string>,
  getAgentModes: AgentModesLookup,
  report: FlowProblemReporter,
): void {
  if (graph.nodes.get(node.id) !== node) report('another node has the same id', '另一个节点使用了相同的 id')
  if (!reachableNodes.has(node.id))
    report(
      'it is not reachable from the input, so it will not run',
      '没有从输入连到这里的路径，因此它不会运行',
      'warning',
    )
  if (node.type === 'agent' && !getAgentModes(node.agent))
    report(`there is no agent "${node.agent}"`, `不存在智能体“${node.agent}”`)
  if (
    node.type === 'condition' &&
    node.when.on !== 'state' &&
    node.when.op !== 'exists' &&
    (node.when.value ?? '') === ''
  )
    report('the condition needs a value to compare with', '这个条件需要一个用于比较的值')
}

function validateModes(
  edge: FlowEdge,
  graph: FlowGraph,
  getAgentModes: AgentModesLookup,
  report: FlowProblemReporter,
): void {
  const [from, to] = [graph.nodes.get(edge.from), graph.nodes.get(edge.to)]
  const inputModes = to?.type === 'agent' ? getAgentModes(to.agent)?.input : undefined
  const outputModes =
    from?.type === 'agent' && edge.carries?.kind !== 'template' ? getAgentModes(from.agent)?.output : ['text/plain']
  if (
    inputModes?.length &&
    outputModes?.length &&
    !outputModes.some((outputMode) =>
      inputModes.some((inputMode) => matchesMediaType(normalizeMediaType(outputMode), normalizeMediaType(inputMode))),
    )
  )
    report(
      `it carries ${outputModes.join(', ')}, but the agent takes ${inputModes.join(', ')}`,
      `传来的是 ${outputModes.join(', ')}，但该智能体只接受 ${inputModes.join(', ')}`,
      'warning',
    )
}

function validateTemplate(template: string, edge: FlowEdge, graph: FlowGraph, report: FlowProblemReporter): void {
  const loopEndNodes = graph.loops.filter(({ body }) => body.has(edge.from)).map((loop) => loop.edge.from)
  // Computed on demand, because it visits the whole graph and most templates name no node.
  let ancestors: Set<string> | undefined
  for (const [placeholder, field = ''] of template.matchAll(TEMPLATE_FIELD)) {
    const node = parseStepReference(field)
    if (node !== undefined) ancestors ??= graph.getAncestors([edge.from, ...loopEndNodes])
    const isValid = node === undefined ? /^\s*(input|text)\s*$/i.test(field) : ancestors?.has(node)
    if (!isValid)
      report(
        `its template has ${placeholder}; use {{input}}, {{text}} or {{steps.ID}} with an earlier node's id`,
        `模板中的 ${placeholder} 无效；请使用 {{input}}、{{text}} 或 {{steps.ID}}（ID 为前面某个节点的 id）`,
      )
  }
}

function validateEdge(edge: FlowEdge, graph: FlowGraph, report: FlowProblemReporter): void {
  const missing = [edge.from, edge.to].find((id) => !graph.nodes.has(id))
  if (missing !== undefined) return report(`there is no node "${missing}"`, `不存在节点“${missing}”`)
  const from = graph.nodes.get(edge.from)?.type
  if (graph.nodes.get(edge.to)?.type === 'input') report('nothing can lead into an input', '不能有连线指向输入节点')
  if (from === 'output') report('nothing can lead out of an output', '输出节点不能再连出')
  if (edge.branch && from !== 'condition' && from !== 'approval')
    report('only a condition or an approval has branches', '只有条件和审批节点才有分支')
  if (edge.maxLoops && graph.loops.find((loop) => loop.edge === edge)?.body.size === 0)
    report('it has a bound (maxLoops) but closes no loop', '它设置了循环上限（maxLoops），但并不构成循环')
  if ((edge.metadata || edge.partMetadata) && graph.nodes.get(edge.to)?.type !== 'agent')
    report(
      'its metadata is not sent, because it does not end at an agent',
      '它的终点不是智能体，因此不会发送元数据',
      'warning',
    )
  if (edge.carries?.kind === 'template') validateTemplate(edge.carries.template, edge, graph, report)
}

/** Follows incoming edges through the nodes that are missing from `topologicalOrder` until it revisits one. */
function findCycleEdge(graph: FlowGraph): FlowEdge | undefined {
  const ordered = new Set(graph.topologicalOrder.map(({ id }) => id))
  const visited = new Set<string>()
  let node = [...graph.nodes.keys()].find((id) => !ordered.has(id))
  while (node !== undefined) {
    visited.add(node)
    const edge = graph.getIncomingEdges(node).find(({ from }) => !ordered.has(from))
    if (!edge || visited.has(edge.from)) return edge
    node = edge.from
  }
  return undefined
}

export function validateFlow(flow: Flow, getAgentModes: AgentModesLookup = () => ({})): FlowProblem[] {
  const graph = getFlowGraph(flow)
  const problems: FlowProblem[] = []
  const createReporter =
    (location: Pick<FlowProblem, 'node' | 'edge'>, label: LocalizedText): FlowProblemReporter =>
    (en, zh, severity = 'error') =>
      void problems.push({ ...location, severity, text: { en: `${label.en}: ${en}.`, zh: `${label.zh}：${zh}。` } })
  const createEdgeReporter = (edge: FlowEdge): FlowProblemReporter =>
    createReporter(
      { node: edge.to, edge: getEdgeKey(edge) },
      { en: `Edge "${edge.from}" → "${edge.to}"`, zh: `连线“${edge.from}”→“${edge.to}”` },
    )

  const inputs = flow.nodes.filter(({ type }) => type === 'input').map(({ id }) => id)
  if (inputs.length === 0)
    createReporter({}, { en: 'The flow', zh: '这个流程' })('it needs an input node', '需要一个输入节点')
  const reachableNodes = graph.getDescendants(inputs)
  for (const node of flow.nodes)
    validateNode(
      node,
      graph,
      reachableNodes,
      getAgentModes,
      createReporter({ node: node.id }, { en: `Node "${node.id}"`, zh: `节点“${node.id}”` }),
    )

  const keys = new Set<string>()
  for (const edge of flow.edges) {
    const report = createEdgeReporter(edge)
    const key = getEdgeKey(edge)
    if (keys.has(key)) report('it is a duplicate', '这条连线重复了')
    keys.add(key)
    validateEdge(edge, graph, report)
    validateModes(edge, graph, getAgentModes, report)
  }
  const cycle = findCycleEdge(graph)
  if (cycle)
    createEdgeReporter(cycle)(
      'it is part of a cycle with no bound; set maxLoops on the edge that leads back',
      '它处在一个没有上限的循环中；请在返回的那条连线上设置 maxLoops',
    )
  return problems
}

/** Throws a `Problem` that lists the flow's first five errors. */
export function assertValidFlow(flow: Flow, getAgentModes?: AgentModesLookup): void {
  const errors = validateFlow(flow, getAgentModes)
    .filter(({ severity }) => severity === 'error')
    .slice(0, 5)
  if (errors.length > 0)
    throw new Problem(
      { en: errors.map(({ text }) => text.en).join('\n'), zh: errors.map(({ text }) => text.zh).join('\n') },
      'invalid',
    )
}

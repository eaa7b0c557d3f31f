// Sends a finished artifact to an agent: adds an edge, then runs the flow from the target node of that edge.
import { useEffect } from 'react'
import { getEdgeKey, type EdgePayload, type Flow, type FlowNode } from '../../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../../core/flow/graph'
import { getRunSnapshot } from '../../../../core/flow/run-snapshot'
import { showErrorToast, showToast } from '../../../components'
import { useCanvasText } from '../common/messages'
import { checkConnection } from '../../../host-client/check-connection'
import { checkNodeLimit } from './edit-actions'
import { editFlow, useEditorStore } from '../../../state/flows/editor-store'
import { addNode, updateEdge, isBackEdge, connectNodes, createNode } from './flow-edits'
import { findPositionAfter } from '../../../state/flows/node-layout'
import { findNode } from './flow-view-store'
import { getLatestRun } from '../../../state/flows/run-store'
import { runFromNode } from '../../../state/flows/run-actions'

interface Handoff {
  from: string
  carries: EdgePayload
}

/**
 * Lists the nodes of `agent` that have no incoming edge except from `from`, so that the artifact is their only input.
 * The edge of a queued node still has to carry an earlier handoff.
 */
function listHandoffTargets(flow: Flow, from: string, agent: string, requestedNodeId?: string): FlowNode[] {
  const trace = getLatestRun()?.trace
  const queuedNodeIds = new Set(trace && getRunSnapshot(trace)?.queue.map((queuedRun) => queuedRun.from))
  return flow.nodes.filter(
    (node) =>
      node.type === 'agent' &&
      node.agent === agent &&
      !queuedNodeIds.has(node.id) &&
      node.id === (requestedNodeId ?? node.id) &&
      getFlowGraph(flow)
        .getIncomingEdges(node.id)
        .every((edge) => edge.from === from) &&
      !isBackEdge(flow, { from, to: node.id }),
  )
}

const hasTemplateInput = (flow: Flow, { id }: FlowNode): boolean =>
  getFlowGraph(flow)
    .getIncomingEdges(id)
    .some(({ carries }) => carries?.kind === 'template')

export function handOffArtifact({ from, carries }: Handoff, agent: string, requestedNodeId?: string): void {
  const { flow } = useEditorStore.getState()
  const source = findNode(flow, from)
  const candidates = listHandoffTargets(flow, from, agent, requestedNodeId)
  // The handoff replaces what the edge carries, which must not be a template that the user has written.
  const existingTarget = candidates.find((node) => !hasTemplateInput(flow, node))
  if (!source || !checkConnection() || (!existingTarget && !checkNodeLimit(1))) return
  const target = existingTarget ?? createNode({ type: 'agent', agent }, findPositionAfter(flow, source))
  const edge = { from, to: target.id }
  const connectedFlow = connectNodes(existingTarget ? flow : addNode(flow, target), edge)
  editFlow(() => updateEdge(connectedFlow, getEdgeKey(edge), { carries }))
  if (!existingTarget && candidates.length > 0) showToast(() => useCanvasText.translate('templateKept'))
  runFromNode(target.id).catch(showErrorToast)
}

let draggedHandoff: Handoff | undefined

export function startHandoffDrag(transfer: DataTransfer, handoff: Handoff): void {
  draggedHandoff = handoff
  transfer.setData('application/x-baton-artifact', handoff.from)
  transfer.effectAllowed = 'copy'
}

/** Makes each element with `data-agent-id` (an agent node, or a sidebar row) a drop target for artifact chips. */
export function useHandoffDrops(): void {
  useEffect(() => {
    let highlightedTarget: HTMLElement | undefined
    function updateDropTarget(event: DragEvent): HTMLElement | undefined {
      const hoveredElement = draggedHandoff && (event.target as Element).closest<HTMLElement>('[data-agent-id]')
      const target = hoveredElement && hoveredElement.dataset.node !== draggedHandoff?.from ? hoveredElement : undefined
      if (target !== highlightedTarget) highlightedTarget?.removeAttribute('data-drop-target')
      target?.setAttribute('data-drop-target', '')
      if (target) event.preventDefault()
      highlightedTarget = target
      return target
    }
    function handleDragEnd(): void {
      highlightedTarget?.removeAttribute('data-drop-target')
      draggedHandoff = undefined
      highlightedTarget = undefined
    }
    function handleDrop(event: DragEvent): void {
      const { agentId, node } = updateDropTarget(event)?.dataset ?? {}
      if (draggedHandoff && agentId) handOffArtifact(draggedHandoff, agentId, node)
      handleDragEnd()
    }
    const controller = new AbortController()
    document.addEventListener('dragenter', updateDropTarget, controller)
    document.addEventListener('dragover', updateDropTarget, controller)
    document.addEventListener('drop', handleDrop, controller)
    document.addEventListener('dragend', handleDragEnd, controller)
    return () => controller.abort()
  }, [])
}

import { useMemo, type ReactNode } from 'react'
import { textPart } from '../../../../core/protocol/model'
import { getEdgeKey, type Flow, type FlowEdge } from '../../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../../core/flow/graph'
import { buildMessageMetadata, buildNodeInput } from '../../../../core/flow/handoff'
import type { RunStep } from '../../../../core/flow/run-progress'
import { hasEnded, type RunSnapshot } from '../../../../core/flow/run-snapshot'
import { getProblemText } from '../../../../core/common/problem'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { Section } from '../../../components/section'
import { Button, Notice } from '../../../components'
import type { ComposerDraft, MessageContent } from '../../../components/parts/composer-draft'
import { MetadataView } from '../../../components/parts/metadata-view'
import { PartsView } from '../../../components/parts/parts-view'
import { RequestPreview } from '../run/request-preview'
import { useMessageDraft } from '../../../state/drafts/message-draft'
import { buildRunInput, getAttachmentsKey } from '../../../state/flows/run-input'
import { usePrompt } from '../../../state/flows/run-store'
import { useRunText } from '../run/messages'
import { setSelection } from '../../../state/workspace/active-view'
import { useLocalize } from '../../../i18n/i18n'
import { useEditorStore } from '../../../state/flows/editor-store'
import { getNodeName } from '../nodes/node-kinds'
import { findNode, getCurrentStep, useCanvasStore } from '../model/flow-view-store'
import { useFlowPanelText } from '../common/inspector-messages'

interface EdgeInputPreview extends MessageContent {
  /** True if `parts` contains a placeholder for a result that does not exist yet. */
  sample?: boolean
  problem?: LocalizedText
}

/** Computes the input of `edge.to` from the current results, with the runner's `buildNodeInput`. */
function computeEdgePreview(
  flow: Flow,
  run: RunSnapshot | undefined,
  prompt: string,
  attachments: ComposerDraft,
  edge: FlowEdge,
): EdgeInputPreview {
  // A run in progress keeps its input, whatever is typed in the prompt field.
  const input = run && !hasEnded(run) ? run.input : buildRunInput(prompt, attachments)
  const current = new Map<string, RunStep>()
  const sampleNodeIds = new Set<string>()
  for (const node of flow.nodes) {
    const currentStep = node.type !== 'input' && run?.current.get(node.id)
    const isCompleted = currentStep && currentStep.state === 'completed'
    if (!isCompleted && node.type !== 'input') sampleNodeIds.add(node.id)
    const parts = sampleNodeIds.has(node.id)
      ? [textPart(useFlowPanelText.translate('sampleOf', { name: getNodeName(node) }))]
      : input
    const placeholderStep: RunStep = {
      id: node.id,
      node: node.id,
      state: 'completed',
      input: parts,
      after: [],
      edges: [],
      seq: 0,
      changedSeq: 0,
    }
    current.set(node.id, isCompleted ? currentStep : placeholderStep)
  }
  const isActiveEdge = ({ from, branch = 'yes' }: FlowEdge): boolean => (current.get(from)?.branch ?? branch) === branch
  const edges = (
    edge.maxLoops
      ? [edge]
      : getFlowGraph(flow)
          .getIncomingEdges(edge.to)
          .filter((other) => other === edge || isActiveEdge(other))
  )
    // A placeholder step has no artifacts.
    .map((incomingEdge) =>
      sampleNodeIds.has(incomingEdge.from) && incomingEdge.carries?.kind === 'artifact'
        ? { ...incomingEdge, carries: undefined }
        : incomingEdge,
    )
  const steps = [...(run?.steps ?? []), ...current.values()]
  const parts = buildNodeInput({ flow, input, steps, current, loopCounts: new Map() }, edges)
  return {
    parts,
    metadata: buildMessageMetadata(flow, edges),
    sample: edges.some(({ from }) => sampleNodeIds.has(from)),
  }
}

function tryComputeEdgePreview(...parameters: Parameters<typeof computeEdgePreview>): EdgeInputPreview {
  try {
    return computeEdgePreview(...parameters)
  } catch (error) {
    return { parts: [], problem: getProblemText(error) }
  }
}

export function EdgePreview({ edge }: { edge: FlowEdge }): ReactNode {
  const t = useFlowPanelText()
  const runText = useRunText()
  const localize = useLocalize()
  const canvasState = useCanvasStore()
  const { flow, run, readOnly } = canvasState
  const flowId = useEditorStore((editor) => editor.flowId)
  const [prompt] = usePrompt(flowId, flow)
  const [attachments] = useMessageDraft(getAttachmentsKey(flowId))
  const { parts, metadata, sample, problem } = useMemo(
    () => tryComputeEdgePreview(flow, run, prompt, attachments, edge),
    [flow, run, prompt, attachments, edge],
  )
  const target = findNode(flow, edge.to)
  const step = getCurrentStep(canvasState, edge.to)
  const receivingStep = step?.edges.includes(getEdgeKey(edge)) ? step : undefined
  const seq = receivingStep?.task?.seq
  const showRequestButton = seq !== undefined && (
    <Button size="small" variant="ghost" onClick={() => setSelection({ kind: 'record', seq })}>
      {t('showSent')}
    </Button>
  )

  if (readOnly)
    return (
      <Section title={t('carried')} actions={showRequestButton}>
        {receivingStep ? <PartsView parts={receivingStep.input} /> : <p className="muted">{t('notTraversed')}</p>}
        {receivingStep && <MetadataView parts={receivingStep.input} metadata={receivingStep.metadata} />}
      </Section>
    )
  if (problem) return <Notice tone="danger">{localize(problem)}</Notice>
  return (
    <Section title={target?.type === 'agent' ? runText('request') : t('carried')} actions={showRequestButton}>
      {sample && <p className="field-hint">{t('sampleHint')}</p>}
      {target?.type === 'agent' ? (
        <RequestPreview agent={target.agent} parts={parts} metadata={metadata} />
      ) : (
        <PartsView parts={parts} />
      )}
    </Section>
  )
}

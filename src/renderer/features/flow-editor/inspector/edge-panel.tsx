import { Spline, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { getEdgeKey, type EdgePayload, type FlowEdge } from '../../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../../core/flow/graph'
import { getStepOutput } from '../../../../core/flow/run-snapshot'
import { Button, EmptyState, Field, IconButton, Select, Switch, TextArea, usePartyName } from '../../../components'
import { deleteElements } from '../model/edit-actions'
import { EdgeMetadata } from './edge-metadata'
import { EdgePreview } from './edge-preview'
import { useDraft } from '../../../state/drafts/draft-store'
import { editFlow, useEditorStore } from '../../../state/flows/editor-store'
import { updateEdge, isBackEdge, DEFAULT_MAX_LOOPS, type EdgeSettings } from '../model/flow-edits'
import { getNodeName } from '../nodes/node-kinds'
import { PanelFrame } from './panel-frame'
import { RequiredInput } from '../common/required-input'
import { findNode, useCanvasStore, useCurrentStep } from '../model/flow-view-store'
import { useFlowPanelText } from '../common/inspector-messages'
import { useCanvasText } from '../common/messages'

const payloadKinds = ['text', 'parts', 'artifact', 'template'] as const satisfies EdgePayload['kind'][]
const MAX_TEMPLATE_FIELDS = 12

interface EdgeFieldProps {
  edge: FlowEdge
  updateEdgeSettings(change: EdgeSettings, field?: string): void
}

function TemplateField({ edge, template, updateEdgeSettings }: EdgeFieldProps & { template: string }): ReactNode {
  const t = useFlowPanelText()
  const graph = getFlowGraph(useCanvasStore((canvasState) => canvasState.flow))
  const upstreamAgentIds = [...graph.getAncestors([edge.from])].filter((id) => graph.nodes.get(id)?.type === 'agent')
  const fields = ['input', 'text', ...upstreamAgentIds.map((id) => `steps.${id}`)].slice(0, MAX_TEMPLATE_FIELDS)
  const setTemplate = (text: string): void =>
    updateEdgeSettings({ carries: { kind: 'template', template: text } }, 'template')
  return (
    <>
      <Field label={t('template')}>
        <TextArea mono rows={3} value={template} onValue={setTemplate} />
      </Field>
      <div className="row template-fields" role="group" aria-label={t('insertField')}>
        {fields.map((field) => (
          <Button key={field} size="small" onClick={() => setTemplate(`${template}{{${field}}}`)}>
            <code>{`{{${field}}}`}</code>
          </Button>
        ))}
      </div>
    </>
  )
}

function PayloadFields({ edge, updateEdgeSettings }: EdgeFieldProps): ReactNode {
  const t = useFlowPanelText()
  const step = useCurrentStep(edge.from)
  const artifactNames = (step ? getStepOutput(step).artifacts : []).map(
    ({ name, artifactId }) => name?.trim() || artifactId,
  )
  const { carries = { kind: 'text' } } = edge
  const flowId = useEditorStore((editor) => editor.flowId)
  // The flow stores a template only while the edge carries it.
  const [lastTemplate, setLastTemplate] = useDraft(['flow', flowId, 'template', getEdgeKey(edge)], '{{text}}')
  const defaultPayloads: Record<EdgePayload['kind'], EdgePayload | undefined> = {
    text: undefined,
    parts: { kind: 'parts' },
    artifact: { kind: 'artifact', artifact: artifactNames[0] || 'result' },
    template: { kind: 'template', template: lastTemplate },
  }
  function selectPayloadKind(kind: EdgePayload['kind']): void {
    if (carries.kind === 'template') setLastTemplate(carries.template)
    updateEdgeSettings({ carries: defaultPayloads[kind] })
  }
  return (
    <>
      <Field label={t('carries')} hint={t(`carries-${carries.kind}-hint`)}>
        <Select
          value={carries.kind}
          options={payloadKinds.map((value) => ({ value, label: t(`carries-${value}`) }))}
          onValue={selectPayloadKind}
        />
      </Field>
      {carries.kind === 'artifact' && (
        <Field
          label={t('artifactName')}
          hint={artifactNames.length > 0 && t('artifactNames', { names: artifactNames.slice(0, 5).join(', ') })}
        >
          <RequiredInput
            mono
            value={carries.artifact}
            onValue={(artifact) => updateEdgeSettings({ carries: { kind: 'artifact', artifact } }, 'artifact')}
          />
        </Field>
      )}
      {carries.kind === 'template' && (
        <TemplateField edge={edge} template={carries.template} updateEdgeSettings={updateEdgeSettings} />
      )}
    </>
  )
}

function LoopLimitField({ edge, updateEdgeSettings }: EdgeFieldProps): ReactNode {
  const t = useFlowPanelText()
  const isLoopEdge = useCanvasStore((canvasState) => isBackEdge(canvasState.flow, edge))
  if (isLoopEdge && edge.maxLoops)
    return (
      <Field label={t('bound')} hint={t('boundHint')}>
        <RequiredInput
          type="number"
          min={1}
          max={1000}
          value={String(edge.maxLoops)}
          onValue={(count) => updateEdgeSettings({ maxLoops: Number(count) }, 'bound')}
        />
      </Field>
    )
  if (!isLoopEdge && !edge.maxLoops) return null
  return (
    <Button onClick={() => updateEdgeSettings({ maxLoops: isLoopEdge ? DEFAULT_MAX_LOOPS : undefined })}>
      {t(isLoopEdge ? 'setBound' : 'removeBound')}
    </Button>
  )
}

export function EdgePanel({ edgeKey: key }: { edgeKey: string }): ReactNode {
  const t = useFlowPanelText()
  const canvasText = useCanvasText()
  usePartyName()
  const flow = useCanvasStore((canvasState) => canvasState.flow)
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const problems = useCanvasStore(
    useShallow((canvasState) => canvasState.problems.filter((problem) => problem.edge === key)),
  )
  const edge = flow.edges.find((candidate) => getEdgeKey(candidate) === key)
  if (!edge) return <EmptyState title={t('notFound')}>{t('notFoundHint')}</EmptyState>

  const updateEdgeSettings: EdgeFieldProps['updateEdgeSettings'] = (change, field) =>
    editFlow((currentFlow) => updateEdge(currentFlow, key, change), field && `${field} ${key}`)
  const title = [edge.from, edge.to].map((id) => findNode(flow, id)).map((node) => (node ? getNodeName(node) : '?'))
  const actions = !readOnly && (
    <IconButton
      size="small"
      icon={Trash2}
      label={canvasText('delete')}
      shortcut="delete"
      onClick={() => deleteElements(new Set([key]))}
    />
  )
  return (
    <PanelFrame key={key} icon={Spline} title={title.join(' → ')} actions={actions} problems={problems}>
      <fieldset className="stack flow-settings" disabled={readOnly}>
        <LoopLimitField edge={edge} updateEdgeSettings={updateEdgeSettings} />
        <PayloadFields edge={edge} updateEdgeSettings={updateEdgeSettings} />
        <Switch
          label={canvasText('breakpoint')}
          hint={t('breakpointHint')}
          checked={!!edge.breakpoint}
          onValue={(checked) => updateEdgeSettings({ breakpoint: checked || undefined })}
        />
        {findNode(flow, edge.to)?.type === 'agent' && (
          <EdgeMetadata edge={edge} updateEdgeSettings={updateEdgeSettings} />
        )}
      </fieldset>
      <EdgePreview edge={edge} />
    </PanelFrame>
  )
}

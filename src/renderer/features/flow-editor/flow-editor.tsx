import { ReactFlowProvider } from '@xyflow/react'
import { Download, FileUp, Plus, RadioTower, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useCommands } from '../../state/workspace/commands'
import { RunBar } from './run/run-bar'
import { useHandoffDrops } from './model/artifact-handoff'
import { FlowGraph } from './canvas/flow-canvas'
import '../../widgets/canvas/canvas.css'
import './flow-editor.css'
import { useEditorStore } from '../../state/flows/editor-store'
import { exportFlow, importFlow, createBlankFlow, publishFlow, localizeToCurrentLanguage } from './model/flow-actions'
import { openFlow } from '../../state/flows/flow-sync'
import './nodes/node.css'
import './nodes/node-body.css'
import { useCanvasStore } from './model/flow-view-store'
import { useCanvasText } from './common/messages'
import { CanvasToolbar } from './canvas/canvas-toolbar'
import { useCanvasClipboard } from './canvas/use-clipboard'
import { useCanvasFocusTracking } from '../../widgets/canvas/canvas-shortcuts'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'

export function FlowCommands(): ReactNode {
  const t = useCanvasText()
  const flows = useHostStore((host) => host.flows)
  const publishCurrentFlow = (): Promise<void> => publishFlow(useEditorStore.getState().flowId).catch(showErrorToast)
  const commands = [
    { id: 'flow.new', title: t('newFlow'), icon: Plus, run: () => createBlankFlow().catch(showErrorToast) },
    { id: 'flow.import', title: t('import'), icon: FileUp, run: importFlow },
    { id: 'flow.export', title: t('export'), icon: Download, run: () => exportFlow(useCanvasStore.getState().flow) },
    { id: 'flow.publish', title: t('publish'), icon: RadioTower, run: publishCurrentFlow },
    ...flows.map(({ id, flow }) => ({
      id: `flow.open.${id}`,
      title: t('open', { name: localizeToCurrentLanguage(flow).name }),
      icon: Workflow,
      run: () => openFlow(id),
    })),
  ]
  useCommands(commands.map((command) => ({ ...command, group: t('flows') })))
  return null
}

function EmptyFlowHint(): ReactNode {
  const t = useCanvasText()
  const isEmpty = useCanvasStore(({ flow, readOnly }) => !readOnly && !flow.nodes.some(({ type }) => type === 'agent'))
  return isEmpty && <p className="canvas-hint muted">{t('emptyHint')}</p>
}

export function Canvas(): ReactNode {
  const flowId = useEditorStore((editor) => editor.flowId)
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const traceId = useTraceViewStore((viewState) => viewState.trace?.header.id)
  useHandoffDrops()
  useCanvasFocusTracking()
  useCanvasClipboard()
  return (
    <div className="canvas">
      <RunBar />
      <div className="canvas-area" tabIndex={-1}>
        <ReactFlowProvider key={readOnly ? traceId : flowId}>
          <CanvasToolbar />
          <FlowGraph />
        </ReactFlowProvider>
        <EmptyFlowHint />
      </div>
      <FlowCommands />
    </div>
  )
}

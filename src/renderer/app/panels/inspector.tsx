// The right-hand panel, which displays the selection.
import { ArrowLeft, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { EdgePanel } from '../../features/flow-editor/inspector/edge-panel'
import { NodePanel } from '../../features/flow-editor/inspector/node-panel'
import { getConversationAgentId } from '../../state/conversations/conversation-store'
import { IconButton, usePartyName } from '../../components'
import { MapPanel } from '../../features/system-map/panel/map-panel'
import { RecordPanel } from '../../features/trace-viewer/record-panel/record-panel'
import { type SingleSelection, getSingleSelection, isTraceSelection } from '../../state/trace-view/trace-view-store'
import { setSelection } from '../../state/workspace/active-view'
import { AgentPanel } from './agent-panel'
import '../../components/detail-panel.css'
import { Overview } from './overview'
import { TaskPanel } from '../../widgets/task/task-panel'
import { useInspectorText } from './messages'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import './inspector.css'

/** The panel of a task or a record. Its Back button restores `previousSelection`: an agent, a node or an edge. */
function DetailPanel({
  title,
  previousSelection,
  children,
}: {
  title: string
  previousSelection?: SingleSelection
  children: ReactNode
}): ReactNode {
  const t = useInspectorText()
  const backButton = (
    <IconButton
      size="small"
      icon={previousSelection ? ArrowLeft : X}
      label={t(previousSelection ? 'back' : 'close')}
      onClick={() => setSelection(previousSelection)}
    />
  )
  return (
    <>
      <div className="panel-bar">
        {previousSelection && backButton}
        <h2 className="truncate grow">{title}</h2>
        {!previousSelection && backButton}
      </div>
      <div className="inspector-scroll">
        <div className="inspector-padding">{children}</div>
      </div>
    </>
  )
}

function SelectionPanel({
  selection,
  previousSelection,
}: {
  selection?: SingleSelection
  previousSelection?: SingleSelection
}): ReactNode {
  const t = useInspectorText()
  const getPartyName = usePartyName()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  switch (selection?.kind) {
    case undefined: {
      const conversationAgentId = getConversationAgentId(trace)
      return conversationAgentId ? <AgentPanel key={conversationAgentId} id={conversationAgentId} /> : <Overview />
    }
    case 'agent':
      return <AgentPanel key={selection.id} id={selection.id} />
    case 'node':
    case 'edge':
      return (
        <div className="inspector-scroll" key={JSON.stringify(selection)}>
          {selection.kind === 'node' ? <NodePanel id={selection.id} /> : <EdgePanel edgeKey={selection.key} />}
        </div>
      )
    case 'map-node':
    case 'map-edge':
      return <MapPanel selection={selection} />
    case 'record':
      return (
        <DetailPanel title={t('record')} previousSelection={previousSelection}>
          <RecordPanel seq={selection.seq} />
        </DetailPanel>
      )
    case 'task': {
      const taskHistory = trace?.tasks[selection.key]
      return (
        taskHistory && (
          <DetailPanel
            key={taskHistory.key}
            title={`${t('task')} · ${getPartyName(taskHistory.to)}`}
            previousSelection={previousSelection}
          >
            <TaskPanel taskHistory={taskHistory} />
          </DetailPanel>
        )
      )
    }
  }
}

export function Inspector(): ReactNode {
  const selection = useTraceViewStore(getSingleSelection)
  const [previousSelection, setPreviousSelection] = useState<SingleSelection>()
  if (!isTraceSelection(selection) && selection !== previousSelection) setPreviousSelection(selection)
  return (
    <div className="inspector">
      <SelectionPanel selection={selection} previousSelection={previousSelection} />
    </div>
  )
}

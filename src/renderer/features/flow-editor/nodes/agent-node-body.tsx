import { FileText, GripVertical } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isFinished, getPartsText, type Artifact } from '../../../../core/protocol/model'
import type { EdgePayload } from '../../../../core/trace/format/flow-schema'
import { acceptsAnswer } from '../../../../core/flow/agent-step'
import type { RunStep } from '../../../../core/flow/run-progress'
import type { TaskSnapshot } from '../../../../core/trace/task-history'
import { Badge, Button, StateBadge, showErrorToast, usePartyName, openContextMenu } from '../../../components'
import { callHost, useHostStore } from '../../../host-client/host'
import { findAgentEntry } from '../../../state/agents/agent-lookup'
import { SendModeLabel } from '../run/send-mode-label'
import { NodeAnswerControls } from '../run/step-controls'
import { useTaskSnapshot } from '../model/use-task-snapshot'
import { startHandoffDrag, handOffArtifact } from '../model/artifact-handoff'
import { isMockExchange } from '../../../../core/trace/mock-exchanges'
import { isAgentStopped } from '../../../widgets/agent/agent-stopped-notice'
import { MockBadge } from '../../../widgets/mock/mock-badge'
import { FaultBadges } from './fault-badges'
import type { NodeOfType } from './node-kinds'
import { getAgentMenuItems } from '../common/agent-menu-items'
import { useCanvasStore } from '../model/flow-view-store'
import { useCanvasText } from '../common/messages'

const PREVIEW_LENGTH = 160
/** Matches a leading title and italic notes, which are the same in the answers of many agents. */
const PREAMBLE = /^# .*\n+(?:\*[^*\n]+\*\n+)*(?=.)/
const MAX_ARTIFACT_CHIPS = 3

/** Displays the end of a running task's text, or the start of a finished task's, without Markdown syntax. */
export function TaskOutputPreview({ task }: { task: TaskSnapshot }): ReactNode {
  const text = task.text || getPartsText(task.statusMessage?.parts ?? [])
  const finished = isFinished(task.state)
  const preview = (finished ? text.replace(PREAMBLE, '').slice(0, PREVIEW_LENGTH) : text.slice(-PREVIEW_LENGTH))
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$|[#*`>]+/g, '')
    .replace(/\s*\n\s*/g, '\n')
    .trim()
  return (
    <div className="node-output-preview" data-finished={finished || undefined}>
      <p>{preview}</p>
    </div>
  )
}

/** An `artifactId` differs between runs, so the payload uses `name` when it is unique. */
function getArtifactPayload({ artifactId, name }: Artifact, artifacts: Artifact[]): EdgePayload {
  if (name?.trim() && artifacts.filter((other) => other.name === name).length === 1)
    return { kind: 'artifact', artifact: name }
  return artifacts.length === 1 ? { kind: 'parts' } : { kind: 'artifact', artifact: artifactId }
}

function ArtifactChips({ from, artifacts }: { from: string; artifacts: Artifact[] }): ReactNode {
  const t = useCanvasText()
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  // A Message reply has no artifact, and some agents send one per chunk. In both cases one chip carries all the parts.
  const chips =
    artifacts.length > 0 && artifacts.length <= MAX_ARTIFACT_CHIPS
      ? artifacts.map((artifact) => ({
          name: artifact.name ?? t('artifact'),
          carries: getArtifactPayload(artifact, artifacts),
        }))
      : [{ name: t('wholeAnswer'), carries: { kind: 'parts' } as const }]
  return chips.map(({ name, carries }, index) => (
    <button
      key={index}
      type="button"
      className="artifact-chip nodrag nopan nokey"
      disabled={readOnly}
      draggable={!readOnly}
      aria-haspopup="menu"
      aria-label={t('handOff', { name })}
      title={t('handOffHint')}
      onDragStart={(event) => startHandoffDrag(event.dataTransfer, { from, carries })}
      onClick={(event) =>
        openContextMenu(
          event.currentTarget,
          t('handOff', { name }),
          getAgentMenuItems((agent) => handOffArtifact({ from, carries }, agent)),
        )
      }
    >
      <FileText />
      <span className="truncate">{name}</span>
      {!readOnly && <GripVertical />}
    </button>
  ))
}

function StepResult({ node, step }: { node: string; step: RunStep }): ReactNode {
  const task = useTaskSnapshot(step.task)
  const awaitsInput = task && (step.state === 'waiting' || (task.state === 'auth-required' && acceptsAnswer(step)))
  // A step ends before its task if the client can no longer follow the task.
  const usesTaskState =
    task && (step.state === 'running' || awaitsInput || step.state === 'completed' || task.state === 'rejected')
  return (
    <>
      {awaitsInput ? (
        <p className="node-question nowheel">{task.text}</p>
      ) : (
        task && !step.problem && <TaskOutputPreview task={task} />
      )}
      {awaitsInput && <NodeAnswerControls step={step} task={task} />}
      <div className="node-footer">
        <StateBadge state={usesTaskState ? task.state : step.state} />
        {step.state === 'completed' && task?.state === 'completed' && (
          <ArtifactChips from={node} artifacts={task.artifacts} />
        )}
      </div>
    </>
  )
}

export const AgentNodeBody = memo(function AgentNodeBody({
  node,
  step,
}: {
  node: NodeOfType<'agent'>
  step?: RunStep
}): ReactNode {
  const t = useCanvasText()
  const getPartyName = usePartyName()
  const entry = useHostStore((host) => findAgentEntry(host.agents, node.agent))
  // The entry's current status does not apply to a past run.
  const liveEntry = useCanvasStore((canvasState) => !canvasState.readOnly) ? entry : undefined
  const isUnavailable = liveEntry && isAgentStopped(liveEntry)
  const isMockAnswer = step?.task?.exchanges.some(isMockExchange)
  return (
    <>
      {node.label && <p className="node-note truncate">{getPartyName(node.agent)}</p>}
      <SendModeLabel agent={node.agent} step={step} />
      {isUnavailable && (
        <div className="node-footer">
          <Badge tone="warning">{t('agentStopped')}</Badge>
          <Button
            className="nodrag nokey"
            size="small"
            onClick={() => callHost('agents.start', { id: liveEntry.id }).catch(showErrorToast)}
          >
            {t('startAgent')}
          </Button>
        </div>
      )}
      {(isMockAnswer || liveEntry?.mock?.url) && (
        <div className="node-footer">
          <MockBadge kind={isMockAnswer ? 'answered' : 'enabled'} />
        </div>
      )}
      <FaultBadges agent={node.agent} />
      {step && <StepResult node={node.id} step={step} />}
    </>
  )
})

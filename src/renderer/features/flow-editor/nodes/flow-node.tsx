import { Handle, Position, type Node, type NodeProps } from '@xyflow/react'
import { memo, use, type ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { FlowNode } from '../../../../core/trace/format/flow-schema'
import type { FlowProblem } from '../../../../core/flow/validation'
import {
  Button,
  severityTones,
  StateBadge,
  stateStyles,
  toneIcons,
  usePartyName,
  useStateName,
} from '../../../components'
import { useLocalize } from '../../../i18n/i18n'
import { getNodeWidth } from '../../../state/flows/node-layout'
import { showPanel } from '../../../state/workspace/panel-layout'
import { getNodeKind, getNodeName } from './node-kinds'
import { setCanvasSelection } from '../model/selection'
import { useCanvasStore, useCurrentStep } from '../model/flow-view-store'
import { useCanvasText } from '../common/messages'
import { ZoomedOutContext } from '../common/zoom-context'

export type StepNode = Node<FlowNode, 'step'>

export const useNodeProblems = (node: string): FlowProblem[] =>
  useCanvasStore(useShallow((canvasState) => canvasState.problems.filter((problem) => problem.node === node)))

/** The endpoints of delegation edges. Those edges are derived from the trace, so the handles are not connectable. */
export function DelegationHandles(): ReactNode {
  const handleProps = { isConnectable: false, className: 'delegation-handle' }
  return (
    <>
      <Handle type="source" id="delegates" position={Position.Bottom} {...handleProps} />
      <Handle type="target" id="delegate" position={Position.Top} {...handleProps} />
    </>
  )
}

function NodeProblem({ severity, text, iconOnly }: FlowProblem & { iconOnly: boolean }): ReactNode {
  const localize = useLocalize()
  const Icon = toneIcons[severityTones[severity]]
  return (
    <p className="node-problem" data-tone={severityTones[severity]} title={localize(text)}>
      <Icon />
      <span className={iconOnly ? 'sr-only' : undefined}>{localize(text)}</span>
    </p>
  )
}

function inspectNode(id: string): void {
  setCanvasSelection([id])
  showPanel('inspector')
}

function FlowNodeCard({ data: node, isConnectable }: NodeProps<StepNode>): ReactNode {
  const t = useCanvasText()
  const getStateName = useStateName()
  usePartyName()
  const { icon: Icon, Body, acceptsInput, outputs } = getNodeKind(node)
  const agent = node.type === 'agent' ? node.agent : undefined
  const step = useCurrentStep(node.id)
  const problems = useNodeProblems(node.id)
  const skipped = useCanvasStore((canvasState) => canvasState.run?.skipped.has(node.id))
  const isHighlighted = useCanvasStore((canvasState) => canvasState.highlightedNodeId === node.id)
  const isAgentSelected = useCanvasStore((canvasState) => agent !== undefined && canvasState.selectedAgentId === agent)
  const isZoomedOut = use(ZoomedOutContext)

  const state = step?.state ?? (skipped ? 'skipped' : undefined)
  const problem = problems.find(({ severity }) => severity === 'error') ?? problems[0]
  const displayedProblem = step?.problem ? { severity: 'error' as const, text: step.problem } : problem
  const StateIcon = state && stateStyles[state].icon
  const problemElement = displayedProblem && <NodeProblem {...displayedProblem} iconOnly={!Body} />

  return (
    <div
      className={Body ? 'node node-card' : 'node node-circle'}
      style={{ width: getNodeWidth(node.type) }}
      data-node={node.id}
      data-agent-id={agent}
      data-step={state}
      data-highlighted={isHighlighted || isAgentSelected || undefined}
    >
      {acceptsInput && <Handle type="target" id="in" position={Position.Left} isConnectable={isConnectable} />}
      <div className="node-header">
        <Icon />
        <strong>{getNodeName(node)}</strong>
      </div>
      {Body ? (
        <div className="node-body">
          {!isZoomedOut && <Body node={node} step={step} />}
          {state && !(agent && step) && <StateBadge state={state} />}
          {state === 'held' && (
            <Button className="nodrag nokey" size="small" variant="primary" onClick={() => inspectNode(node.id)}>
              {t('review')}
            </Button>
          )}
          {problemElement}
        </div>
      ) : (
        problemElement ||
        (StateIcon && (
          <StateIcon
            className="node-state-icon"
            data-tone={stateStyles[state].tone}
            role="img"
            aria-label={getStateName(state)}
          />
        ))
      )}
      {outputs.map((branch) => (
        <div
          key={branch ?? 'out'}
          className={branch && 'node-branch'}
          data-branch={branch}
          data-taken={(branch && step?.branch === branch) || undefined}
        >
          {branch && <span>{t(branch)}</span>}
          <Handle type="source" id={branch ?? 'out'} position={Position.Right} isConnectable={isConnectable} />
        </div>
      ))}
      {agent && <DelegationHandles />}
    </div>
  )
}

/** A drag changes only the position props, which `FlowNodeCard` does not render. */
export const FlowNodeView = memo(FlowNodeCard, (a, b) => a.data === b.data && a.isConnectable === b.isConnectable)

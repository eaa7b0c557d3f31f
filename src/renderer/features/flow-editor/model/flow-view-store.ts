// The canvas's state, derived from the editor, the active view and the host. It excludes streamed text.
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { shallow } from 'zustand/shallow'
import type { Flow, FlowNode } from '../../../../core/trace/format/flow-schema'
import { getFlowGraph } from '../../../../core/flow/graph'
import { validateFlow, type FlowProblem } from '../../../../core/flow/validation'
import { getRunSnapshot, type RunSnapshot } from '../../../../core/flow/run-snapshot'
import type { RunStep } from '../../../../core/flow/run-progress'
import { localizeFlow } from '../../../../core/flow/localize'
import { countThroughSeq } from '../../../../core/trace/seq'
import type { Trace } from '../../../../core/trace/trace'
import { useHostStore } from '../../../host-client/host'
import { getAgentModes } from '../../../state/agents/agent-lookup'
import { findDelegations, type Delegation } from './delegation'
import { useRunStore } from '../../../state/flows/run-store'
import { getCursorSeq, type ViewSelection } from '../../../state/trace-view/trace-view-store'
import { getCurrentLanguage, i18n } from '../../../i18n/i18n'
import { useEditorStore } from '../../../state/flows/editor-store'
import { assignMissingPositions } from '../../../state/flows/node-layout'
import { getActiveView, subscribeToActiveView } from '../../../state/workspace/active-view'

interface CanvasState {
  flow: Flow
  /** True for a past or imported run. `flow` is then the flow that its trace recorded. */
  readOnly: boolean
  run?: RunSnapshot
  delegations: Delegation[]
  problems: FlowProblem[]
  /** The node that the selected record or task belongs to. */
  highlightedNodeId?: string
  /** The agent that the inspector displays. Its nodes are highlighted. */
  selectedAgentId?: string
}

type RunOverlay = Pick<CanvasState, 'run' | 'delegations'>

/** Creates a function that returns its previous result while `inputs` are shallowly equal. */
function createMemoizer<Value>(): (inputs: unknown[], compute: () => Value) => Value {
  let cached: { inputs: unknown[]; value: Value } | undefined
  return (inputs, compute) => {
    if (!cached || !shallow(cached.inputs, inputs)) cached = { inputs, value: compute() }
    return cached.value
  }
}

const memoizeRunOverlay = createMemoizer<RunOverlay>()
const memoizeFlow = createMemoizer<Flow>()
const memoizeProblems = createMemoizer<FlowProblem[]>()
const NO_DELEGATIONS: Delegation[] = []

function getRunOverlay(trace: Trace | undefined, cursorSeq: number): RunOverlay {
  // Most records are chunks, which change no step, so they are not part of the cache key.
  const counts = [trace?.runRecords, trace?.exchanges].map((list) =>
    countThroughSeq<{ seq: number }>(list ?? [], cursorSeq, ({ seq }) => seq),
  )
  return memoizeRunOverlay([trace, ...counts], () => {
    const run = trace && getRunSnapshot(trace, cursorSeq)
    const delegations = trace && run ? findDelegations(trace, run, cursorSeq) : NO_DELEGATIONS
    return { run, delegations: delegations.length > 0 ? delegations : NO_DELEGATIONS }
  })
}

function findSelectedNodeId(
  trace: Trace,
  selection: ViewSelection,
  { run, delegations }: RunOverlay,
): string | undefined {
  const seq = selection.kind === 'record' ? selection.seq : selection.kind === 'task' && trace.tasks[selection.key]?.seq
  if (typeof seq !== 'number') return undefined
  const record = trace.records[seq]
  if (record?.type === 'step') return record.node
  for (let exchange = trace.getExchangeAt(seq); exchange; exchange = exchange.parent) {
    const currentExchange = exchange
    const node =
      delegations.find(({ exchanges }) => exchanges.includes(currentExchange))?.to ??
      run?.steps.find(({ id }) => id === currentExchange.request.step)?.node
    if (node) return node
  }
  return undefined
}

function computeCanvasState(): CanvasState {
  const viewState = getActiveView().getState()
  const { trace, selection } = viewState
  const editor = useEditorStore.getState()
  const { latest, reviewedTrace } = useRunStore.getState()
  const overlay = getRunOverlay(trace, getCursorSeq(viewState))
  const firstRunRecord = trace?.runRecords[0]?.record
  const recordedFlow = overlay.run?.flow ?? (firstRunRecord?.type === 'run' ? firstRunRecord.flow : undefined)
  const pastFlow = (trace !== latest[editor.flowId]?.trace || trace === reviewedTrace) && recordedFlow
  const sourceFlow = pastFlow || editor.flow
  const flow = memoizeFlow([sourceFlow, getCurrentLanguage()], () =>
    assignMissingPositions(localizeFlow(sourceFlow, getCurrentLanguage())),
  )
  const problems = memoizeProblems([flow, useHostStore.getState().agents], () =>
    pastFlow ? [] : validateFlow(flow, getAgentModes),
  )
  return {
    ...overlay,
    flow,
    problems,
    readOnly: !!pastFlow,
    highlightedNodeId: trace && selection && findSelectedNodeId(trace, selection, overlay),
    selectedAgentId: selection?.kind === 'agent' ? selection.id : undefined,
  }
}

export const useCanvasStore = create<CanvasState>(computeCanvasState)

function refreshCanvasState(): void {
  const canvasState = computeCanvasState()
  if (!shallow(canvasState, useCanvasStore.getState())) useCanvasStore.setState(canvasState)
}

/** Recomputes the canvas state whenever one of its inputs changes. */
export function startCanvasSync(): void {
  subscribeToActiveView(refreshCanvasState)
  for (const store of [useEditorStore, useRunStore, useHostStore]) store.subscribe(refreshCanvasState)
  i18n.on('languageChanged', refreshCanvasState)
  refreshCanvasState()
}

export const findNode = (flow: Flow, id: string): FlowNode | undefined => getFlowGraph(flow).nodes.get(id)

const getNodeIdentity = (node: FlowNode | undefined): string | undefined =>
  node?.type === 'agent' ? `agent ${node.agent}` : node?.type

/** Returns undefined if the node's type or agent has changed since the run. */
export const getCurrentStep = ({ flow, run }: CanvasState, id: string): RunStep | undefined =>
  run && getNodeIdentity(findNode(run.flow, id)) === getNodeIdentity(findNode(flow, id))
    ? run.current.get(id)
    : undefined

export const useCurrentStep = (id: string): RunStep | undefined =>
  useCanvasStore(useShallow((canvasState) => getCurrentStep(canvasState, id)))

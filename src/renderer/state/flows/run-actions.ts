// Starts, continues, restores and displays flow runs.
import type { Flow } from '../../../core/trace/format/flow-schema'
import { assertValidFlow } from '../../../core/flow/validation'
import { assertNodeCanRun } from '../../../core/flow/rerun'
import { getRunSnapshot, hasEnded } from '../../../core/flow/run-snapshot'
import { executeFlow } from '../../../core/flow/runner'
import { localizeFlow } from '../../../core/flow/localize'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import { useEditorStore } from './editor-store'
import { showToast } from '../../components'
import {
  claimRun,
  createTrace,
  releaseRun,
  acquireTrace,
  releaseTrace,
  retainTrace,
} from '../../host-client/trace-cache'
import { useHostStore } from '../../host-client/host'
import { seekTo } from '../replay/player'
import { showTrace, getActiveTrace, getActiveView } from '../workspace/active-view'
import { getCurrentLanguage } from '../../i18n/i18n'
import { getAgentModes } from '../agents/agent-lookup'
import { locateFlowAgent } from '../agents/locate-flow-agent'
import { clearSingleSelection } from './clear-selection'
import { useFlowsText } from './messages'
import { getRunInput, getRunTitle } from './run-input'
import {
  getLatestRun,
  hasRunController,
  setPrompt,
  setRunController,
  useRunStore,
  waitForRunController,
  type SavedRuns,
} from './run-store'
import { getUnfinishedRunId, trackUnfinishedRun } from './unfinished-runs'

const getLocalizedEditedFlow = (): Flow => localizeFlow(useEditorStore.getState().flow, getCurrentLanguage())

/** Returns false if another window has claimed the run. */
async function claimAndExecuteRun(
  transport: RecordingTransport,
  start?: Parameters<typeof executeFlow>[2],
): Promise<boolean> {
  const { id } = transport.trace.header
  if (hasRunController(transport)) return true
  setRunController(id, null)
  // A claimed run's trace stays open, so this reference only has to last until the host replies.
  retainTrace(transport.trace)
  const isClaimed = await claimRun(id).finally(() => releaseTrace(transport.trace))
  if (!isClaimed) {
    setRunController(id, undefined)
    return false
  }
  const runController = executeFlow(transport, locateFlowAgent, start, {
    sourceFlow: useEditorStore.getState().flow,
  })
  setRunController(id, runController)
  const [flowId] = Object.entries(useRunStore.getState().latest).find(([, latest]) => latest === transport) ?? []
  const stopTracking = trackUnfinishedRun(transport.trace, flowId)
  void runController.done.finally(() => {
    stopTracking()
    releaseRun(id)
    setRunController(id, undefined)
  })
  return true
}

function notifyIfClaimedElsewhere(isClaimed: boolean): void {
  if (!isClaimed) showToast(() => useFlowsText.translate('claimedElsewhere'))
}

/** Shows the flow being edited, with its latest run. */
export function showEditor(): void {
  useRunStore.setState({ reviewedTrace: undefined })
  showTrace(getLatestRun()?.trace)
  seekTo(getActiveView(), Infinity)
}

/** Runs the flow being edited. The input is the prompt field's text, which `text` replaces, and its attachments. */
export async function runFlow(text?: string): Promise<void> {
  const { flowId } = useEditorStore.getState()
  const flow = getLocalizedEditedFlow()
  if (hasRunController(getLatestRun())) return
  if (text !== undefined) setPrompt(text)
  const input = getRunInput(flowId, flow)
  if (input.length === 0) return showToast(() => useFlowsText.translate('needsInput'))
  assertValidFlow(flow, getAgentModes)

  const transport = createTrace('run', getRunTitle(flow, input))
  useRunStore.setState(({ latest }) => ({ latest: { ...latest, [flowId]: transport } }))
  releaseTrace(transport.trace)
  // A selected agent node stays selected. Any other selection is cleared, so that the active step is selected.
  const { selection } = getActiveView().getState()
  const selectedNode = selection?.kind === 'node' && flow.nodes.find(({ id }) => id === selection.id)
  if (!selectedNode || selectedNode.type !== 'agent') clearSingleSelection()
  showEditor()
  notifyIfClaimedElsewhere(await claimAndExecuteRun(transport, { flow, input }))
}

/** Runs `node` and its descendants again, with the upstream results and the prompt field's text, or queues that run. */
export async function runFromNode(node: string): Promise<void> {
  const transport = getLatestRun()
  const flow = getLocalizedEditedFlow()
  if (!transport) return
  assertValidFlow(flow, getAgentModes)
  const typedInput = getRunInput(useEditorStore.getState().flowId, flow)
  const isInputNode = flow.nodes.some(({ id, type }) => id === node && type === 'input')
  if (isInputNode && typedInput.length === 0) return showToast(() => useFlowsText.translate('needsInput'))

  // A paused run is continued first. A new run in its trace would abandon its tasks and repeat their messages.
  const previousRun = getRunSnapshot(transport.trace)
  const isPaused = previousRun && !hasEnded(previousRun) && !hasRunController(transport)
  if (isPaused && !(await claimAndExecuteRun(transport))) return notifyIfClaimedElsewhere(false)

  const runController = await waitForRunController(transport.trace)
  const input = typedInput.length > 0 ? typedInput : getRunSnapshot(transport.trace)?.input
  if (!input) return
  if (runController) {
    runController.queueRun(node, input)
    const step = getRunSnapshot(transport.trace)?.current.get(node)
    if (step && step.state !== 'held') showToast(() => useFlowsText.translate('queued'))
    return
  }
  assertNodeCanRun({ flow, input, from: node }, getRunSnapshot(transport.trace))
  if (transport === getLatestRun()) {
    clearSingleSelection()
    showEditor()
  }
  notifyIfClaimedElsewhere(await claimAndExecuteRun(transport, { flow, input, from: node }))
}

/** Continues a run that no window is executing. */
export async function continueRun(traceId: string): Promise<void> {
  const transport = await acquireTrace(traceId)
  const isClaimed = await claimAndExecuteRun(transport).finally(() => releaseTrace(transport.trace))
  notifyIfClaimedElsewhere(isClaimed)
}

let requestedTraceId: string | undefined

/** Displays a stored trace, unless another trace was requested or displayed while it loaded. It calls no agent. */
export async function showStoredTrace(traceId: string): Promise<void> {
  requestedTraceId = traceId
  const previousTrace = getActiveTrace()
  const transport = await acquireTrace(traceId)
  try {
    if (requestedTraceId !== traceId || getActiveTrace() !== previousTrace) return
    useRunStore.setState({ reviewedTrace: hasRunController(transport) ? undefined : transport.trace })
    clearSingleSelection()
    showTrace(transport.trace)
  } finally {
    releaseTrace(transport.trace)
  }
}

/**
 * Opens this window's runs again after a reload, and continues those that it was executing. Any other flow gets its
 * unfinished run, which stays paused until the user continues it.
 */
export async function restoreRuns(savedRuns: SavedRuns = { runs: [], driven: [] }): Promise<void> {
  const { runs: sessionRuns, driven: executingIds } = savedRuns
  const sessionTraceIds = new Map(sessionRuns)
  const runs = useHostStore.getState().flows.flatMap(({ id }): SavedRuns['runs'] => {
    const traceId = sessionTraceIds.get(id) ?? getUnfinishedRunId(id)
    return traceId ? [[id, traceId]] : []
  })
  // `acquireTrace` rejects for a run that has been deleted from the history.
  const ids = new Set([...runs.map(([, id]) => id), ...executingIds])
  const results = await Promise.allSettled([...ids].map(acquireTrace))
  for (const transport of results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))) {
    const run = getRunSnapshot(transport.trace)
    const [flowId] = runs.find(([, id]) => id === transport.trace.header.id) ?? []
    if (run && flowId) useRunStore.setState(({ latest }) => ({ latest: { [flowId]: transport, ...latest } }))
    if (run && !hasEnded(run) && executingIds.includes(transport.trace.header.id)) void claimAndExecuteRun(transport)
    releaseTrace(transport.trace)
  }
  if (!getActiveTrace()) showEditor()
}

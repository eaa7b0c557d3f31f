// This window's lesson session, and the actions that start it, move between its steps and end it.
import { create } from 'zustand'
import type { Lesson } from '../../../core/lessons/lesson'
import { findMatches } from '../../../core/lessons/exchange-matcher'
import type { RecordLink } from '../../../core/lessons/record-link'
import { getTimestamp } from '../../../core/trace/format/record'
import { useEditorStore } from '../../state/flows/editor-store'
import { openFlow } from '../../state/flows/flow-sync'
import { showErrorToast, showToast } from '../../components'
import { acquireTrace, releaseTrace } from '../../host-client/trace-cache'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { setSelection, setCursor, showTrace, getActiveTrace } from '../../state/workspace/active-view'
import { restoreHostState } from './host-state-snapshot'
import { getCurrentStep, isReplyStep, type LessonSession, type StepMatch } from './lesson-session'
import { useLessonText } from './messages'
import { getSavedView, restoreUserConversations, restoreView } from './saved-workspace'
import { cancelLessonRun, prepareStep, showLog, type SetupMode } from './step-setup'
import { addConnectedAgentAliases } from './step-aliases'
import { clearStepTest, getOwnTestRunId } from './step-test'
import { hasWaitingTask, type StepStatus } from './step-status'

interface LessonState {
  session?: LessonSession
  /** True while a step is being set up or the host state is being restored. */
  busy: boolean
  /** What the current step is waiting for. Undefined if it is done or has no goal. */
  status?: StepStatus
}

export const useLessonStore = create<LessonState>(() => ({ busy: false }))

let queue = Promise.resolve()

/** Operations run sequentially, so that `leaveLesson` cannot run before a pending setup has finished. */
export function enqueueOperation(operation: () => Promise<void>): void {
  queue = queue.then(async () => {
    useLessonStore.setState({ busy: true })
    await operation().catch(showErrorToast)
    useLessonStore.setState({ busy: false })
  })
}

/** Returns false if the trace has been deleted from the history. */
async function showMatchedTrace({ traceId }: StepMatch): Promise<boolean> {
  const transport = await acquireTrace(traceId).catch(() => undefined)
  if (!transport) return false
  showTrace(transport.trace)
  releaseTrace(transport.trace)
  return true
}

async function enterStep(previousSession: LessonSession, index: number, setupMode: SetupMode = 'enter'): Promise<void> {
  const session = { ...previousSession, index }
  if (setupMode === 'reset') session.proofs = { ...session.proofs, [index]: undefined }
  clearStepTest()
  await prepareStep(session, setupMode)
  const previousMatch = session.proofs[index - 1]
  if (getCurrentStep(session).pick && previousMatch) await showMatchedTrace(previousMatch)
  const trace = getActiveTrace()
  // The user may already have done this step, so matching starts after the previous step's records.
  const continuesMatch = setupMode === 'enter' && previousMatch && previousMatch.traceId === trace?.header.id
  const after = continuesMatch ? Math.max(-1, ...Object.values(previousMatch.seqs)) : (trace?.records.length ?? 0) - 1
  const carried = trace && { traceId: trace.header.id, after }
  const previousTestRunId = getOwnTestRunId()
  useLessonStore.setState({ session: { ...session, stepBegan: getTimestamp(), carried, previousTestRunId } })
}

async function endSession(): Promise<LessonSession | undefined> {
  const { session } = useLessonStore.getState()
  useLessonStore.setState({ session: undefined })
  cancelLessonRun()
  clearStepTest()
  await restoreUserConversations()
  if (session) openFlow(session.ownFlowId)
  await restoreHostState()
  return session
}

export const leaveLesson = (): void =>
  enqueueOperation(async () => {
    const session = await endSession()
    if (session?.ownView) restoreView(session.ownView)
  })

export const startLesson = (lesson: Lesson): void =>
  enqueueOperation(async () => {
    const previousSession = await endSession()
    const session = {
      lesson: addConnectedAgentAliases(lesson),
      index: 0,
      began: getTimestamp(),
      stepBegan: 0,
      proofs: {},
      ownFlowId: useEditorStore.getState().flowId,
      ownView: previousSession?.ownView ?? getSavedView(),
    }
    await enterStep(session, 0).catch((error: unknown) => endSession().then(() => Promise.reject(error)))
    showSidebarSection('lessons')
  })

/** Does nothing if no lesson is open when the operation's turn comes. */
export function enqueueSessionOperation(operation: (session: LessonSession) => Promise<void>): void {
  enqueueOperation(async () => {
    const { session } = useLessonStore.getState()
    if (session) await operation(session)
  })
}

export const goToStep = (index: number): void => enqueueSessionOperation((session) => enterStep(session, index))

/** Selects the agent that `aliasName` stands for, and sets the current step up for it. */
export const bindAlias = (aliasName: string, agentId: string): void =>
  enqueueSessionOperation((session) => {
    const bindings = { ...session.bindings, [aliasName]: agentId }
    return enterStep({ ...session, bindings }, session.index, 'reset')
  })

/** Whether the waiting task or the records that the current step uses from the previous step still exist. */
async function hasPreviousResult(session: LessonSession): Promise<boolean> {
  const step = getCurrentStep(session)
  const previousMatch = session.proofs[session.index - 1]
  if (!previousMatch) return true
  if (isReplyStep(step)) return hasWaitingTask(session)
  if (!step.pick) return true
  const trace = (await showMatchedTrace(previousMatch)) && getActiveTrace()
  return Boolean(trace && findMatches(trace, step.see, -1, Infinity))
}

/** Sets the current step up again and marks it as not done, or the previous step if this one has lost its result. */
export const resetStep = (): void =>
  enqueueSessionOperation(async (session) => {
    if (await hasPreviousResult(session)) return enterStep(session, session.index, 'reset')
    const proofs = { ...session.proofs, [session.index]: undefined }
    await enterStep({ ...session, proofs }, session.index - 1, 'reset')
    showToast(() => useLessonText.translate('resetPrevious'))
  })

export async function selectMatchedRecord(
  { traceId, seqs }: StepMatch,
  { matcherName, field }: RecordLink,
): Promise<void> {
  const { trace } = await acquireTrace(traceId)
  showTrace(trace)
  releaseTrace(trace)
  setCursor(undefined)
  showLog(field?.format)
  // A new `field` object makes the record panel scroll again when the same link is clicked twice.
  setSelection({ kind: 'record', seq: seqs[matcherName] as number, field: field && { ...field } })
}

// Decides whether the active trace completes the current step, and otherwise what the step is waiting for.
import {
  findLatestMatches,
  findMatches,
  findUnmetMatcher,
  isMatchingRecord,
  type ExchangeMatcher,
} from '../../../core/lessons/exchange-matcher'
import type { TestGoal } from '../../../core/lessons/plan'
import { hasUnmetExpectation } from '../../../core/testing/test-result'
import type { Trace } from '../../../core/trace/trace'
import { useHostStore } from '../../host-client/host'
import { getConversation } from '../../state/conversations/conversation-store'
import { getConversationTasks, getNextMessageIds, isTaskInProgress } from '../../state/conversations/conversation-tasks'
import { useEditorStore } from '../../state/flows/editor-store'
import { useRunStore } from '../../state/flows/run-store'
import { getCursorSeq } from '../../state/trace-view/trace-view-store'
import { getActiveView } from '../../state/workspace/active-view'
import { getHostSnapshot } from './host-state-snapshot'
import {
  findDefiningStep,
  getCurrentStep,
  hasLessonFlow,
  isReplyStep,
  type LessonSession,
  type StepMatch,
} from './lesson-session'
import { hasUnboundAlias } from './step-aliases'
import { getStepAgentIds } from './step-setup'
import { findDecisiveResult, listStepTestResults, useStepTestStore } from './step-test'

type TestPrompt = 'pressTest' | 'runOwnTest' | 'testRunning' | 'testMustPass' | 'testMustFail' | 'testNeedsAnswer'
/** The learner's next action. */
type Prompt =
  | TestPrompt
  | 'selectAgent'
  | 'pressRun'
  | 'pressSend'
  | 'pressCheck'
  | 'pressPost'
  | 'selectRow'
  | 'wrongRow'
  | 'replayPaused'
/** A state in which following the step's text cannot complete it. */
type Obstacle = 'faultDisabled' | 'agentStopped' | 'otherFlow' | 'flowChanged' | 'otherTrace' | 'taskNotWaiting'

export type StepStatus =
  | { kind: 'matched'; match: StepMatch }
  | { kind: 'prompt'; reason: Prompt }
  | { kind: 'obstacle'; reason: Obstacle }
  /** `isIdle` is true if no call is in progress that could still satisfy `matcher`. */
  | { kind: 'unmet'; matcher: ExchangeMatcher; isIdle: boolean }

/** Whether `trace` comes from the step's own flow, conversation, check or request. */
function isStepTrace(session: LessonSession, trace: Trace): boolean {
  const { tab, post, registry, see } = getCurrentStep(session)
  const { kind, id } = trace.header
  if (!hasLessonFlow(session)) return true
  const checkKinds = post || registry || tab === 'check' ? ['check'] : undefined
  const expectedKinds =
    checkKinds ?? (tab === 'conversation' ? ['conversation'] : tab ? [kind] : ['run', 'conversation'])
  if (!expectedKinds.includes(kind)) return false
  const isLessonRun =
    useRunStore.getState().latest[getHostSnapshot()?.flowId ?? '']?.trace === trace ||
    Object.values(session.proofs).some((match) => match?.traceId === id)
  if (kind === 'run' && !isLessonRun) return false
  const [firstAgentId] = getStepAgentIds(session)
  const agentIds = [firstAgentId, ...Object.values(see).map(({ to }) => to)]
  const { exchanges } = trace
  return !firstAgentId || exchanges.length === 0 || exchanges.some(({ request }) => agentIds.includes(request.to))
}

/** On the Faults tab, changing a switch is part of the step. */
function isFaultDisabled(session: LessonSession): boolean {
  const { faults, tab } = getCurrentStep(session)
  const { agents } = useHostStore.getState()
  return (
    tab !== 'faults' && agents.some(({ id, faults: enabled }) => faults[id]?.some((fault) => !enabled.includes(fault)))
  )
}

export function hasWaitingTask(session: LessonSession): boolean {
  const [agentId = ''] = getStepAgentIds(session)
  return getNextMessageIds(getConversationTasks(getConversation(agentId).trace, agentId), true).taskId !== undefined
}

function findObstacle(session: LessonSession): Obstacle | undefined {
  const step = getCurrentStep(session)
  const hostedAgentIds = findDefiningStep(session, 'agents')?.agents ?? []
  if (useHostStore.getState().agents.some(({ id, status }) => hostedAgentIds.includes(id) && status === 'stopped'))
    return 'agentStopped'
  if (isReplyStep(step) && !hasWaitingTask(session)) return 'taskNotWaiting'
  if (step.tab || step.post || step.registry || !hasLessonFlow(session)) return undefined
  const { flowId, flow } = useEditorStore.getState()
  if (flowId !== getHostSnapshot()?.flowId) return 'otherFlow'
  const isOnCanvas = (id: string): boolean => flow.nodes.some((node) => node.type === 'agent' && node.agent === id)
  return getStepAgentIds(session).every(isOnCanvas) ? undefined : 'flowChanged'
}

function getStartStatus(session: LessonSession): StepStatus {
  const { tab, post, registry, see } = getCurrentStep(session)
  if (post || registry) return { kind: 'prompt', reason: 'pressPost' }
  if (tab === 'conversation') return { kind: 'prompt', reason: 'pressSend' }
  if (tab === 'check') return { kind: 'prompt', reason: 'pressCheck' }
  if (!tab && hasLessonFlow(session)) return { kind: 'prompt', reason: 'pressRun' }
  return { kind: 'unmet', matcher: Object.values(see)[0] as ExchangeMatcher, isIdle: false }
}

/** A `pick` step matches the existing records of any trace that the lesson has produced. */
function getPickStatus(session: LessonSession, pickMatcher: ExchangeMatcher): StepStatus {
  const viewState = getActiveView().getState()
  const { trace, selection } = viewState
  const { see } = getCurrentStep(session)
  const isLessonTrace =
    trace &&
    trace.header.t >= session.began &&
    (session.proofs[session.index - 1]?.traceId === trace.header.id || isStepTrace(session, trace))
  if (!isLessonTrace) return session.index > 0 ? { kind: 'obstacle', reason: 'otherTrace' } : getStartStatus(session)
  if (selection?.kind !== 'record') return { kind: 'prompt', reason: 'selectRow' }
  if (!isMatchingRecord(trace, pickMatcher, selection.seq)) return { kind: 'prompt', reason: 'wrongRow' }
  const seqs = findMatches(trace, see, -1, getCursorSeq(viewState))
  if (seqs) return { kind: 'matched', match: { traceId: trace.header.id, seqs } }
  return getUnmetStatus(session, trace, -1)
}

function getUnmetStatus(session: LessonSession, trace: Trace, afterSeq: number): StepStatus {
  const viewState = getActiveView().getState()
  const cursorSeq = getCursorSeq(viewState)
  const isBehindLive = cursorSeq < viewState.length - 1
  if (isBehindLive && !viewState.playbackMode) return { kind: 'prompt', reason: 'replayPaused' }
  const matcher = findUnmetMatcher(trace, getCurrentStep(session).see, afterSeq, cursorSeq) as ExchangeMatcher
  const isIdle = !isBehindLive && trace.exchanges.every(({ end }) => end) && !trace.tasks.some(isTaskInProgress)
  return { kind: 'unmet', matcher, isIdle }
}

/** A fault such as `cut-stream` prevents an answer on purpose. */
function hasRunningAgentWithFault(session: LessonSession): boolean {
  const { faults } = getCurrentStep(session)
  return useHostStore.getState().agents.some(({ id, status }) => status === 'running' && faults[id]?.length)
}

function getTestStatus(session: LessonSession, { file, outcome }: TestGoal): StepStatus {
  const result = findDecisiveResult(listStepTestResults(session))
  const isPassExpected = outcome === 'passed'
  const isUnanswered = result?.passed === false && !hasUnmetExpectation(result)
  if (!isPassExpected && isUnanswered && !hasRunningAgentWithFault(session))
    return { kind: 'prompt', reason: 'testNeedsAnswer' }
  if (result?.passed === isPassExpected) return { kind: 'matched', match: { traceId: result.traceId, seqs: {} } }
  if (result) return { kind: 'prompt', reason: isPassExpected ? 'testMustPass' : 'testMustFail' }
  if (!file) return { kind: 'prompt', reason: 'runOwnTest' }
  return { kind: 'prompt', reason: useStepTestStore.getState().run?.isRunning ? 'testRunning' : 'pressTest' }
}

/** The current step must have a goal. */
export function getStepStatus(session: LessonSession): StepStatus {
  if (hasUnboundAlias(session)) return { kind: 'prompt', reason: 'selectAgent' }
  const { see, pick, test } = getCurrentStep(session)
  const pickMatcher = pick && see[pick]
  if (pickMatcher) return getPickStatus(session, pickMatcher)
  // Without the fault, a trace that matches would not show what the explanation describes.
  if (isFaultDisabled(session)) return { kind: 'obstacle', reason: 'faultDisabled' }
  if (test) return getTestStatus(session, test)

  const viewState = getActiveView().getState()
  const { trace } = viewState
  const { carried, stepBegan } = session
  // The step requires a newer trace, or new exchanges in the `carried` one.
  const isCarried = carried !== undefined && carried.traceId === trace?.header.id
  const afterSeq = isCarried ? carried.after : -1
  const isNewTraffic = trace && (isCarried || trace.header.t >= stepBegan) && hasExchangeAfter(trace, afterSeq)
  const isAttempt = isNewTraffic && isStepTrace(session, trace)
  const seqs = isAttempt && findLatestMatches(trace, see, afterSeq, getCursorSeq(viewState))
  if (seqs) return { kind: 'matched', match: { traceId: trace.header.id, seqs } }

  const unmetStatus = isAttempt ? getUnmetStatus(session, trace, afterSeq) : undefined
  const isInProgress = unmetStatus && !(unmetStatus.kind === 'unmet' && unmetStatus.isIdle)
  if (isInProgress) return unmetStatus
  const obstacle = findObstacle(session)
  if (obstacle) return { kind: 'obstacle', reason: obstacle }
  // The records that follow the previous step's match, such as the rest of its run, are no attempt at this step.
  const hasStarted = isNewTraffic && (trace.exchanges.at(-1)?.request.t ?? 0) >= stepBegan
  if (!hasStarted) return getStartStatus(session)
  return unmetStatus ?? { kind: 'obstacle', reason: 'otherTrace' }
}

const hasExchangeAfter = ({ exchanges }: Trace, seq: number): boolean => (exchanges.at(-1)?.seq ?? -1) > seq

// The test run that decides a step with `test`: a run of the lesson's file, or one that the learner started.
import { create } from 'zustand'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import {
  formatFlowLabel,
  hasUnmetExpectation,
  type TestReport,
  type TestResult,
} from '../../../core/testing/test-result'
import { showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { findAgentByReference } from './agent-reference'
import { getHostSnapshot } from './host-state-snapshot'
import { getCurrentStep, hasLessonFlow, type LessonSession } from './lesson-session'
import { replaceUserConversation } from './saved-workspace'
import { getStepAgentIds } from './step-setup'

export interface StepTestRun {
  runId: string
  isRunning: boolean
  /** Empty unless the run has finished without being canceled. */
  results: TestResult[]
  problem?: LocalizedText
}

/** The current step's latest run of the lesson's test file. */
export const useStepTestStore = create<{ run?: StepTestRun }>(() => ({}))

/** The result whose trace explains a run: its first unmet expectation, or else its first failure, if it has one. */
export const findDecisiveResult = (results: TestResult[]): TestResult | undefined =>
  results.find(hasUnmetExpectation) ?? results.find(({ passed }) => !passed) ?? results[0]

/** Stores the outcome of `pendingReport`, and displays its trace if the run was still in progress. */
async function storeTestReport(runId: string, pendingReport: Promise<TestReport | undefined>): Promise<void> {
  const run: StepTestRun = { runId, isRunning: false, results: [] }
  try {
    const report = await pendingReport
    if (report && !report.canceled) run.results = report.tests
  } catch (error) {
    run.problem = getProblemText(error)
  }
  const previousRun = useStepTestStore.getState().run
  if (previousRun?.runId !== runId) return
  useStepTestStore.setState({ run })
  const result = findDecisiveResult(run.results)
  if (result && previousRun.isRunning) await revealStoredTrace(result.traceId)
}

export function runStepTest(session: LessonSession, fileName: string): Promise<void> {
  const runId = crypto.randomUUID()
  useStepTestStore.setState({ run: { runId, isRunning: true, results: [] } })
  const [agentId] = getStepAgentIds(session)
  // Showing the test's trace opens it as the agent's conversation.
  if (agentId) replaceUserConversation(agentId)
  const flowId = hasLessonFlow(session) ? getHostSnapshot()?.flowId : undefined
  const request = { runId, id: session.lesson.id, fileName, agentId, flowId }
  return storeTestReport(runId, callHost('lessons.runTest', request))
}

/** Requests the results of the run that was restored after a reload. The host has continued it meanwhile. */
export async function resumeStepTest(): Promise<void> {
  const runId = useStepTestStore.getState().run?.runId
  if (!runId) return
  const pendingReport = callHost('lessons.waitForTest', { runId }).then(({ report }) => report)
  await storeTestReport(runId, pendingReport)
}

/** Cancels the run if it is in progress, and discards its results. */
export function clearStepTest(): void {
  const { run } = useStepTestStore.getState()
  useStepTestStore.setState({ run: undefined })
  if (run?.isRunning) callHost('lessons.cancelTest', { runId: run.runId }).catch(showErrorToast)
}

/** Identifies the latest run of the learner's own tests. Each run records new traces. */
export const getOwnTestRunId = (): string | undefined => useHostStore.getState().testRun?.results[0]?.traceId

function listOwnTestResults(session: LessonSession): TestResult[] {
  const { testRun, agents } = useHostStore.getState()
  if (testRun?.status !== 'finished' || getOwnTestRunId() === session.previousTestRunId) return []
  const [agentId] = getStepAgentIds(session)
  if (!agentId) return testRun.results
  // A test that was saved from a run of the lesson's flow has that flow's id or name as its target.
  const flowEntry = useHostStore.getState().flows.find(({ id }) => id === getHostSnapshot()?.flowId)
  const flowLabels = flowEntry ? [flowEntry.id, flowEntry.flow.name].map(formatFlowLabel) : []
  return testRun.results.filter(
    ({ agent }) => flowLabels.includes(agent) || findAgentByReference(agents, agent)?.id === agentId,
  )
}

/** Returns the results that count for the current step, which are none until a run has finished. */
export function listStepTestResults(session: LessonSession): TestResult[] {
  if (!getCurrentStep(session).test?.file) return listOwnTestResults(session)
  return useStepTestStore.getState().run?.results ?? []
}

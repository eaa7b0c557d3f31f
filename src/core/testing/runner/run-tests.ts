// Runs tests against their agents, one run at a time, so that no run affects the latency of another.
import type { AgentAddress } from '../../client/connection/agent-address'
import type { Flow } from '../../trace/format/flow-schema'
import type { TraceKind } from '../../trace/format/record'
import { isMockExchange } from '../../trace/mock-exchanges'
import type { RecordingTransport } from '../../trace/recording/transport'
import type { TestCase } from '../format/test-case'
import type { TestProgress, TestReport, TestResult } from '../test-result'
import { createAgentSession } from './agent-session'
import { createFlowSession } from './flow-session'
import { runTest } from './run-test'
import { summarizeRuns, type RecordedRun } from './summarize-runs'

/** One test with one resolved target. `label` names the target in the results. */
export interface TestJob {
  test: TestCase
  /** The absolute path of the test's file. */
  path: string
  label: string
  target: { kind: 'agent'; getAddress(): Promise<AgentAddress> } | { kind: 'flow'; flow: Flow }
}

export interface TestEnvironment {
  createTrace(kind: TraceKind, title: string): RecordingTransport
  /** Locates an agent of a flow. */
  locate(agent: string): Promise<AgentAddress>
  /** Receives the id of a run's trace that no result refers to. */
  discardTrace(traceId: string): void
  /** Receives the trace of a run of `job` that passed. */
  addBaseline(job: TestJob, traceId: string): void
  /** Returns the trace to compare a failure of `job` with. */
  findBaseline(job: TestJob): string | undefined
}

export interface RunTestsOptions {
  /** The number of runs of each job. The default is 1. */
  repeat?: number
  /** Aborting it cancels the run in progress, and resolves with the results so far. */
  signal?: AbortSignal
  onProgress?(progress: TestProgress): void
  onResult?(result: TestResult): void
}

async function runJob(environment: TestEnvironment, job: TestJob, signal?: AbortSignal): Promise<RecordedRun> {
  const { test, label, target } = job
  const transport = environment.createTrace(target.kind === 'flow' ? 'run' : 'conversation', `${label}: ${test.name}`)
  const addLanguage = (address: AgentAddress): AgentAddress => ({ ...address, locale: test.language })
  const session =
    target.kind === 'flow'
      ? createFlowSession(transport, target.flow, (agent) => environment.locate(agent).then(addLanguage))
      : createAgentSession(transport, () => target.getAddress().then(addLanguage))
  const run = await runTest(test, session, signal)
  // A stream can stay open while its task waits.
  for (const { id, end } of transport.trace.exchanges) if (!end) transport.abort(id)
  return { ...run, traceId: transport.trace.header.id, mocked: transport.trace.exchanges.some(isMockExchange) }
}

export async function runTestJobs(
  environment: TestEnvironment,
  jobs: TestJob[],
  { repeat = 1, signal, onProgress, onResult }: RunTestsOptions = {},
): Promise<TestReport> {
  const results: TestResult[] = []
  const totalRunCount = jobs.length * repeat
  let finishedRunCount = 0
  for (const job of jobs) {
    const runs: RecordedRun[] = []
    while (runs.length < repeat && !signal?.aborted) {
      onProgress?.({ finishedRunCount, totalRunCount })
      const run = await runJob(environment, job, signal)
      if (signal?.aborted) break
      runs.push(run)
      finishedRunCount++
    }
    if (runs.length === 0) break
    const result = summarizeRuns(job.test, job.label, runs)
    const passingTraceId = result.passed ? result.traceId : result.baselineTraceId
    if (!passingTraceId) result.baselineTraceId = environment.findBaseline(job)
    // A mock's trace lacks the agent's nested calls, so it must not replace a pass of the real agent.
    else if (!result.mocked) environment.addBaseline(job, passingTraceId)
    const linkedTraceIds = new Set([passingTraceId, ...result.failures.map(({ traceId }) => traceId)])
    for (const { traceId } of runs) if (!linkedTraceIds.has(traceId)) environment.discardTrace(traceId)
    results.push(result)
    onResult?.(result)
  }
  const canceled = finishedRunCount < totalRunCount
  return { passed: !canceled && results.every(({ passed }) => passed), canceled, tests: results }
}

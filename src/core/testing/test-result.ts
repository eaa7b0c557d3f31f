import type { LocalizedText } from '../common/localized-text'

export const MAX_REPEAT_COUNT = 1000

/** The `agent` of the result of a flow's test. */
export const formatFlowLabel = (flowId: string): string => `flow ${flowId}`

/** One expectation that a turn did not meet, or the reason why the turn had no result. */
export interface Mismatch {
  line: number
  message: LocalizedText
  /** Both are formatted for display, and omitted if the turn had no result. A long `actual` is shortened. */
  expected?: string
  actual?: string
  /** The path of the data field that was compared. Its name shows whether the values are secrets. */
  dataPath?: string
}

export interface TestFailure extends Mismatch {
  file: string
  /** Counted from 1. */
  turn: number
  /** The trace of the first run that had this failure. */
  traceId: string
  /** The number of runs that had it. */
  count: number
}

/** The result of all runs of one test against one agent. */
export interface TestResult {
  name: string
  file: string
  line: number
  /** The agent as it was given, without credentials, or the name of the flow. */
  agent: string
  /** True if every run passed. */
  passed: boolean
  failures: TestFailure[]
  runCount: number
  passCount: number
  durationMs: { p50: number; p95: number; total: number }
  /** The trace of the first run that failed, or else of the first run. */
  traceId: string
  /** If the test failed, the trace to compare `traceId` with: a run that passed, or the one it was saved from. */
  baselineTraceId?: string
  /** True if a mock answered any request. */
  mocked: boolean
}

/** False if the test passed, or failed only because a turn had no answer, as when the agent is down. */
export const hasUnmetExpectation = ({ failures }: TestResult): boolean =>
  failures.some(({ expected }) => expected !== undefined)

export interface TestReport {
  /** False if a test failed or the run was canceled. */
  passed: boolean
  /** If true, `tests` has only the results of the runs that had finished. */
  canceled: boolean
  tests: TestResult[]
}

export interface TestProgress {
  finishedRunCount: number
  totalRunCount: number
}

/** Has one row for each agent. A cell is undefined if its test did not run against that agent. */
export interface ResultTable {
  tests: Pick<TestResult, 'name' | 'file'>[]
  rows: { agent: string; cells: (TestResult | undefined)[] }[]
}

export function createResultTable(results: readonly TestResult[]): ResultTable {
  const getTestKey = ({ file, name }: ResultTable['tests'][number]): string => JSON.stringify([file, name])
  const tests = [...new Map(results.map((result) => [getTestKey(result), result])).values()]
  const rows = [...Map.groupBy(results, ({ agent }) => agent)].map(([agent, agentResults]) => {
    const resultByTest = new Map(agentResults.map((result) => [getTestKey(result), result]))
    return { agent, cells: tests.map((test) => resultByTest.get(getTestKey(test))) }
  })
  return { tests, rows }
}

import type { TestCase } from '../format/test-case'
import type { TestFailure, TestResult } from '../test-result'
import type { TestRun } from './run-test'

const MAX_FAILURES = 20

export type RecordedRun = TestRun & { traceId: string; mocked: boolean }

/** The nearest-rank percentile, which is always a measured value. */
const getPercentile = (sortedValues: number[], percent: number): number =>
  sortedValues[Math.ceil((sortedValues.length * percent) / 100) - 1] ?? 0

/** The runs that fail in the same way are counted together, with the actual value of the first. */
function mergeFailures(file: string, runs: RecordedRun[]): TestFailure[] {
  const failures = new Map<string, TestFailure>()
  for (const { mismatches, turn, traceId } of runs) {
    const mismatchByKey = new Map(
      mismatches.map((mismatch) => [JSON.stringify([mismatch.line, mismatch.message.en, mismatch.expected]), mismatch]),
    )
    for (const [key, mismatch] of mismatchByKey) {
      const failure = failures.get(key) ?? { file, turn, ...mismatch, traceId, count: 0 }
      failures.set(key, { ...failure, count: failure.count + 1 })
    }
  }
  return [...failures.values()].slice(0, MAX_FAILURES)
}

/** `runs` must not be empty. */
export function summarizeRuns({ name, file, line }: TestCase, agent: string, runs: RecordedRun[]): TestResult {
  const failedRuns = runs.filter(({ mismatches }) => mismatches.length > 0)
  const passingRun = runs.find(({ mismatches }) => mismatches.length === 0)
  const durations = runs.map(({ durationMs }) => Math.round(durationMs)).sort((left, right) => left - right)
  const total = durations.reduce((sum, duration) => sum + duration, 0)
  return {
    name,
    file,
    line,
    agent,
    passed: failedRuns.length === 0,
    failures: mergeFailures(file, failedRuns),
    runCount: runs.length,
    passCount: runs.length - failedRuns.length,
    durationMs: { p50: getPercentile(durations, 50), p95: getPercentile(durations, 95), total },
    traceId: ((failedRuns[0] ?? runs[0]) as RecordedRun).traceId,
    baselineTraceId: failedRuns.length > 0 ? passingRun?.traceId : undefined,
    mocked: runs.some(({ mocked }) => mocked),
  }
}

import { formatAgentLabel, formatFailure } from '../../core/testing/junit'
import { createResultTable, type TestReport, type TestResult } from '../../core/testing/test-result'
import { formatTable } from './table'

const formatVerdict = ({ passed }: TestResult): string => (passed ? 'pass' : 'FAIL')

function formatCell(result: TestResult): string {
  const { passCount, runCount } = result
  return runCount > 1 ? `${formatVerdict(result)} ${passCount}/${runCount}` : formatVerdict(result)
}

function formatResultLine(result: TestResult): string {
  const { name, runCount, passCount, durationMs } = result
  const passPercent = Math.floor((100 * passCount) / runCount)
  const statistics =
    runCount > 1
      ? `${passCount}/${runCount} passed (${passPercent}%), p50 ${durationMs.p50} ms, p95 ${durationMs.p95} ms`
      : `${durationMs.p50} ms`
  return `${formatVerdict(result)}  ${name}  [${formatAgentLabel(result)}]  ${statistics}`.replaceAll(/[\r\n]+/g, ' ')
}

function formatDetails({ failures, runCount, traceId, baselineTraceId }: TestResult): string[] {
  const lines = failures.flatMap((failure) => formatFailure(failure, runCount))
  return baselineTraceId ? [...lines, `To see what changed: baton diff ${baselineTraceId} ${traceId}`] : lines
}

/** The columns are numbered, because the names of several tests do not fit in one line. */
function formatAgentTable(results: TestResult[]): string {
  const { tests, rows } = createResultTable(results)
  const legend = tests.map(({ name }, index) => [String(index + 1), name])
  const header = ['agent', ...tests.map((_test, index) => String(index + 1)), 'passed']
  const body = rows.map(({ agent, cells }) => {
    const passedCount = cells.filter((cell) => cell?.passed).length
    const label = formatAgentLabel({ agent, mocked: cells.some((cell) => cell?.mocked) })
    return [label, ...cells.map((cell) => cell && formatCell(cell)), `${passedCount}/${cells.filter(Boolean).length}`]
  })
  return `${formatTable(legend)}\n\n${formatTable([header, ...body])}`
}

export function formatTestReport({ tests, canceled }: TestReport, hasSeveralAgents: boolean): string {
  const resultLines = tests.flatMap((result) => [
    formatResultLine(result),
    ...formatDetails(result).map((line) => `      ${line}`),
  ])
  const failedCount = tests.filter(({ passed }) => !passed).length
  const summary = `${tests.length - failedCount} passed, ${failedCount} failed${canceled ? ', and the rest canceled' : ''}.`
  const traceHint = failedCount > 0 ? ' Open a trace from the window’s History, or with baton export.' : ''
  const table = hasSeveralAgents && tests.length > 0 && formatAgentTable(tests)
  return [resultLines.join('\n'), table, summary + traceHint].filter(Boolean).join('\n\n')
}

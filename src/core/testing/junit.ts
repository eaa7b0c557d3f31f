// Writes a report as JUnit XML, with one suite for each test file and agent.
import type { TestFailure, TestReport, TestResult } from './test-result'

/** XML 1.0 cannot contain most of these, even as a character reference. */
const INVALID_CHARACTERS = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu

const escapeText = (text: string): string =>
  text.replace(INVALID_CHARACTERS, '\uFFFD').replaceAll(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`)

const formatSeconds = (results: TestResult[]): string =>
  (results.reduce((sum, { durationMs }) => sum + durationMs.total, 0) / 1000).toFixed(3)

const getTotals = (results: TestResult[]): Record<string, string | number> => ({
  tests: results.length,
  failures: results.filter(({ passed }) => !passed).length,
  time: formatSeconds(results),
})

/** The lines that describe a failure, in JUnit XML and in the terminal. */
export function formatFailure(failure: TestFailure, runCount: number): string[] {
  const { file, line, turn, message, expected, actual, traceId, count } = failure
  const frequency = runCount > 1 ? `, ${count} of ${runCount} runs` : ''
  const lines = [`${file}:${line}: turn ${turn}${frequency}: ${message.en.replaceAll(/\s+/g, ' ')}`]
  if (expected !== undefined) lines.push(`  expected: ${expected}`)
  if (actual !== undefined) lines.push(`  actual:   ${actual}`)
  return [...lines, `  trace:    ${traceId}`]
}

/** Marks a result that a mock contributed to, since that says nothing about the real agent. */
export const formatAgentLabel = ({ agent, mocked }: Pick<TestResult, 'agent' | 'mocked'>): string =>
  mocked ? `${agent}, mocked` : agent

/** `maskText` is applied to each value before it is escaped. */
export function writeJunitReport({ tests, canceled }: TestReport, maskText: (text: string) => string): string {
  const formatAttributes = (attributes: Record<string, string | number>): string =>
    Object.entries(attributes)
      .map(([name, value]) => `${name}="${escapeText(maskText(String(value)))}"`)
      .join(' ')

  function formatTestCase(result: TestResult): string[] {
    const { name, agent, file, line, failures, runCount } = result
    const attributes = formatAttributes({ name, classname: agent, file, line, time: formatSeconds([result]) })
    if (!failures[0]) return [`    <testcase ${attributes}/>`]
    const details = maskText(failures.flatMap((failure) => formatFailure(failure, runCount)).join('\n'))
    return [
      `    <testcase ${attributes}>`,
      `      <failure ${formatAttributes({ message: failures[0].message.en })}>${escapeText(details)}</failure>`,
      '    </testcase>',
    ]
  }

  const suites = Map.groupBy(tests, (result) => `${result.file} (${formatAgentLabel(result)})`)
  const suiteLines = [...suites].flatMap(([name, results]) => [
    `  <testsuite ${formatAttributes({ name, ...getTotals(results) })}>`,
    ...results.flatMap(formatTestCase),
    '  </testsuite>',
  ])
  // The report of an interrupted run must not look like a pass.
  if (canceled)
    suiteLines.push(
      '  <testsuite name="baton test" tests="1" failures="0" errors="1">',
      '    <testcase name="all tests ran" classname="baton"><error message="The run was canceled."/></testcase>',
      '  </testsuite>',
    )
  const errorCount = canceled ? 1 : 0
  const totals = { ...getTotals(tests), tests: tests.length + errorCount, errors: errorCount }
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${formatAttributes(totals)}>`,
    ...suiteLines,
    '</testsuites>\n',
  ].join('\n')
}

// Runs `check` and the tests on students' agents.
import { checkAgent, type CheckResult } from '../client/checks/check'
import type { AgentAddress } from '../client/connection/agent-address'
import type { LocalizedText } from '../common/localized-text'
import { getProblemText } from '../common/problem'
import { getPartsText } from '../protocol/model'
import { dedupeFindings, severities } from '../protocol/rules/finding'
import type { TestCase } from '../testing/format/test-case'
import { formatValue, truncateText } from '../testing/runner/format-value'
import { runTestJobs, type TestEnvironment } from '../testing/runner/run-tests'
import type { TestResult } from '../testing/test-result'
import type { RecordingTransport } from '../trace/recording/transport'
import type { Trace } from '../trace/trace'
import { createGradingQueue } from './grading-queue'
import { assertOwnAgent } from './own-agent'
import { getStudentLabel } from './result-summary'
import type { Student, StudentResult, StudentTest } from './student-result'

const MAX_FINDING_COUNT = 100

type TraceFactory = TestEnvironment['createTrace']

interface GradeOptions {
  /** Tests of an agent. Their own `agent` is ignored. */
  tests: TestCase[]
  signal: AbortSignal
  /** Called when the student leaves the queue. */
  onStart?(): void
}

/** Rejects only if `options.signal` aborts. */
export type StudentGrader = (student: Student, options: GradeOptions) => Promise<StudentResult>

/**
 * The host selects a credential and a cookie jar by the agent's id. No id that has a credential is a full URL or ends
 * with a host in parentheses, so nothing that the teacher has stored is sent, even to an origin that it was entered for.
 */
const toAgentAddress = ({ name, url }: Student): AgentAddress => ({
  id: name ? `${name} (${new URL(url).host})` : url,
  url,
})

const truncateLocalizedText = ({ en, zh }: LocalizedText): LocalizedText => ({
  en: truncateText(en),
  zh: truncateText(zh),
})

async function runChecks(
  transport: RecordingTransport,
  address: AgentAddress,
  { tests, signal }: GradeOptions,
): Promise<CheckResult[]> {
  const checks: CheckResult[] = []
  const timeoutSeconds = tests.length > 0 ? Math.max(...tests.map((test) => test.timeoutSeconds)) : undefined
  try {
    await checkAgent(transport, address, {
      signal,
      timeoutSeconds,
      assertAgent: assertOwnAgent,
      onCheck: (check) => checks.push(check),
    })
  } catch (error) {
    signal.throwIfAborted()
    const title = { en: 'The check runs to its end', zh: '检查能够完成' }
    checks.push({ id: 'completion', title, result: 'fail', detail: getProblemText(error) })
  } finally {
    // A stream can stay open while its task waits.
    for (const { id, end } of transport.trace.exchanges) if (!end) transport.abort(id)
  }
  return checks.map((check) => ({ ...check, detail: check.detail && truncateLocalizedText(check.detail) }))
}

function toStudentTest({ name, passed, traceId, failures }: TestResult, test: TestCase | undefined): StudentTest {
  const studentFailures = failures.map(({ line, turn, message, expected, actual, dataPath }) => {
    const inputText = getPartsText(test?.turns[turn - 1]?.parts ?? [])
    return { line, turn, input: inputText ? formatValue(inputText) : undefined, message, expected, actual, dataPath }
  })
  return { name, result: passed ? 'pass' : 'fail', traceId, failures: studentFailures }
}

async function runTests(
  createTrace: TraceFactory,
  student: Student,
  { tests, signal }: GradeOptions,
): Promise<StudentTest[]> {
  const getAddress = async (): Promise<AgentAddress> => toAgentAddress(student)
  const label = getStudentLabel(student)
  // A student's run must not become the baseline of the teacher's own tests.
  const environment: TestEnvironment = {
    createTrace,
    locate: getAddress,
    discardTrace() {},
    addBaseline() {},
    findBaseline: () => undefined,
  }
  const jobs = tests.map((test) => ({ test, path: test.file, label, target: { kind: 'agent' as const, getAddress } }))
  const report = await runTestJobs(environment, jobs, { signal })
  signal.throwIfAborted()
  return report.tests.map((result, index) => toStudentTest(result, tests[index]))
}

function collectFindings(checkTrace: Trace, testTraces: Trace[]): StudentResult['findings'] {
  // The checks provoke errors, and report an unexpected one in their own verdict.
  const checkFindings = checkTrace.findings.filter(({ rule }) => rule !== 'agent-error')
  return dedupeFindings([...checkFindings, ...testTraces.flatMap(({ findings }) => findings)])
    .sort((left, right) => severities.indexOf(left.severity) - severities.indexOf(right.severity))
    .slice(0, MAX_FINDING_COUNT)
    .map(({ rule, severity, text, path }) => ({ rule, severity, text: truncateLocalizedText(text), path }))
}

async function gradeStudent(
  createTrace: TraceFactory,
  student: Student,
  options: GradeOptions,
): Promise<StudentResult> {
  options.signal.throwIfAborted()
  options.onStart?.()
  const testTraces: Trace[] = []
  const createTestTrace: TraceFactory = (kind, title) => {
    const transport = createTrace(kind, title)
    testTraces.push(transport.trace)
    return transport
  }
  const checkTransport = createTrace('check', getStudentLabel(student))
  const checks = await runChecks(checkTransport, toAgentAddress(student), options)
  // A failed discovery is the only check of its report. Each test would wait for the same failure again.
  const isConnected = checks.length > 1
  const tests = isConnected
    ? await runTests(createTestTrace, student, options)
    : options.tests.map(({ name }): StudentTest => ({ name, result: 'skip', failures: [] }))
  const checkTraceId = checkTransport.trace.header.id
  const findings = collectFindings(checkTransport.trace, testTraces)
  return { finishTime: Date.now(), isConnected, checkTraceId, checks, tests, findings }
}

/** The calls of the returned function share one queue. */
export function createStudentGrader(createTrace: TraceFactory): StudentGrader {
  const enqueueJob = createGradingQueue()
  return (student, options) => enqueueJob(() => gradeStudent(createTrace, student, options))
}

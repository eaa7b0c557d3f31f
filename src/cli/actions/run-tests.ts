import { mkdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { AgentAddress } from '../../core/client/connection/agent-address'
import { TEST_FILE_SUFFIX } from '../../core/testing/format/file-encoding'
import { writeJunitReport } from '../../core/testing/junit'
import { maskReportValues } from '../../core/testing/mask-report'
import type { RunTestsOptions } from '../../core/testing/runner/run-tests'
import type { TestFailure, TestReport, TestResult } from '../../core/testing/test-result'
import { ExportPolicy } from '../../core/trace/masking/export-mask'
import { createWriteError, listDirectory } from '../../host/system/files'
import { writeOutputFile } from '../../host/system/output-file'
import { runTestFiles } from '../../host/testing/run-test-files'
import { getTraceFileName } from '../../host/traces/trace-store'
import { exportTrace } from './export-trace'
import { createAgentTrace, type AgentTraceParams } from './shared/agent-trace'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

export interface RunTestsParams extends RunTestsOptions {
  /** Test files, or directories whose `*.test.yaml` files are run. */
  paths: string[]
  /** Replaces the agent of each test. A test of a flow runs once, whatever this is. */
  agents?: string[]
  /** Applies to each agent that is tested, but not to the agents of a flow. */
  connection?: Omit<AgentTraceParams, 'agent' | 'traceCopy'>
  junitPath?: string
  /** Receives the trace of each failure, masked for others. */
  traceDirectory?: string
  /** Keeps the secret-looking values in the JUnit report and in the trace files. */
  keepContent?: boolean
}

export interface RunTestsResult extends TestReport {
  /** The number of secret-looking values that were masked, for each file that was written. */
  maskedCountByPath: Map<string, number>
}

type TestFailureJson = Omit<TestFailure, 'message'> & { message: string }

export interface TestReportJson extends Omit<TestReport, 'tests'> {
  tests: (Omit<TestResult, 'failures'> & { failures: TestFailureJson[] })[]
}

export function listTestFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path]
  const names = listDirectory(path).filter((name) => TEST_FILE_SUFFIX.test(name))
  if (names.length === 0) throw createInputError(`The directory ${path} has no file named *.test.yaml.`)
  return names.map((name) => join(path, name))
}

/** Returns the number of secret-looking values that were masked. */
async function writeJunitFile(path: string, report: TestReport, keepContent?: boolean): Promise<number> {
  const policy = new ExportPolicy({ keepContent })
  const maskedReport = maskReportValues(report, policy)
  await writeOutputFile(path, [writeJunitReport(maskedReport, (text) => policy.maskText(text))])
  return policy.maskedCount
}

async function writeFailureTraces(
  getHost: HostProvider,
  directory: string,
  { tests, maskedCountByPath }: RunTestsResult,
  keepContent?: boolean,
): Promise<void> {
  const { traces } = await getHost()
  traces.flush()
  const failureTraceIds = new Set(tests.flatMap(({ failures }) => failures.map(({ traceId }) => traceId)))
  // A run that failed before its first request has no trace file.
  for (const traceId of failureTraceIds.intersection(new Set(traces.listIds()))) {
    const outputPath = join(directory, getTraceFileName(traceId))
    const params = { tracePath: traces.getPath(traceId), outputPath, keepContent }
    const { maskedCount } = await exportTrace(getHost, { ...params, format: 'native', language: 'en' })
    maskedCountByPath.set(outputPath, maskedCount)
  }
}

function createDirectory(directory: string): void {
  try {
    mkdirSync(directory, { recursive: true })
  } catch (error) {
    throw createWriteError(directory, error)
  }
}

/** Rejects with an `invalid` Problem, before any message is sent, if a file has an error or names an unknown agent. */
export async function runTests(getHost: HostProvider, params: RunTestsParams): Promise<RunTestsResult> {
  const { connection, signal, junitPath, traceDirectory, keepContent } = params
  const paths = [...new Set(params.paths.flatMap(listTestFiles))]
  if (paths.length === 0) throw createInputError('Give at least one test file.')
  if (junitPath && /\.(?:ya?ml|json)$/i.test(junitPath))
    throw createInputError(`--junit names ${junitPath}, which may be a test file. Give a name such as report.xml.`)
  if (junitPath) createDirectory(dirname(junitPath))
  if (traceDirectory) createDirectory(traceDirectory)
  async function locateAgent(agent: string): Promise<AgentAddress> {
    const { address } = await createAgentTrace(getHost, { ...connection, agent, signal }, { scratch: true })
    return address
  }

  const files = paths.map((path) => ({ path }))
  const report = await runTestFiles(await getHost(), { ...params, files, locateAgent })
  const result = { ...report, maskedCountByPath: new Map<string, number>() }
  if (junitPath) result.maskedCountByPath.set(junitPath, await writeJunitFile(junitPath, report, keepContent))
  if (traceDirectory) await writeFailureTraces(getHost, traceDirectory, result, keepContent)
  return result
}

export function toTestReportJson({ passed, canceled, tests }: TestReport): TestReportJson {
  const toFailureJson = (failure: TestFailure): TestFailureJson => ({ ...failure, message: failure.message.en })
  return { passed, canceled, tests: tests.map((test) => ({ ...test, failures: test.failures.map(toFailureJson) })) }
}

// The tools that write and run test files.
import { realpathSync, statSync } from 'node:fs'
import * as z from 'zod'
import { TEST_FILE_SUFFIX } from '../../../core/testing/format/file-encoding'
import { maskReportValues } from '../../../core/testing/mask-report'
import { MAX_REPEAT_COUNT } from '../../../core/testing/test-result'
import { readTestText } from '../../../host/storage/test-store'
import { exportTrace } from '../../actions/export-trace'
import { listTestFiles, runTests, toTestReportJson } from '../../actions/run-tests'
import { createInputError } from '../../actions/shared/input-error'
import { agentSchema, connectionShape, sourceSchema, toConnection, traceSchema } from '../shared/argument-schemas'
import { defineTool } from '../shared/tool'

const TESTS_FIELD = /\btests["']?\s*:/
const TURNS_FIELD = /\bturns["']?\s*:/

/** The parser's errors quote the file, so it gets only a file that has the name or the fields of a test file. */
function assertTestFile(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw createInputError(`${path} does not exist.`)
  if (!stats.isFile()) throw createInputError(`${path} is not a regular file.`)
  if (TEST_FILE_SUFFIX.test(realpathSync(path))) return
  const text = readTestText(path)
  if (!TESTS_FIELD.test(text) || !TURNS_FIELD.test(text))
    throw createInputError(`${path} is not a test file: it is not named *.test.yaml, and lacks "tests" or "turns".`)
}

const runTestsTool = defineTool({
  name: 'run_tests',
  description:
    'Runs Baton test files, which send real messages to their agents or flows. Each failure has its line, the expected and actual values, and a traceId for read_trace. Pass a failed test’s baselineTraceId and traceId to compare_traces. If mocked is true, a mock answered instead of a real agent.',
  inputSchema: z.strictObject({
    files: z.array(sourceSchema).min(1).describe('Test files, or directories with *.test.yaml files'),
    agents: z.array(agentSchema).optional().describe('The agents to test instead of each file’s own, such as a mock'),
    repeat: z.int().min(1).max(MAX_REPEAT_COUNT).optional().describe('The number of runs of each test'),
    ...connectionShape,
  }),
  annotations: { readOnlyHint: false, openWorldHint: true },
  async execute(input, { getHost, signal, mask, reportProgress }) {
    const paths = input.files.flatMap(listTestFiles)
    paths.forEach(assertTestFile)
    const report = await runTests(getHost, {
      paths,
      agents: input.agents,
      repeat: input.repeat,
      connection: toConnection(input),
      signal,
      onProgress: ({ finishedRunCount, totalRunCount }) =>
        reportProgress(`Run ${finishedRunCount + 1} of ${totalRunCount}`, totalRunCount),
    })
    return toTestReportJson(maskReportValues(report, mask.policy))
  },
})

const createTestTool = defineTool({
  name: 'create_test',
  description:
    'Returns the YAML of a test file for the conversations or runs in a trace, and writes no file. The expectations describe what was recorded: edit them, save the text as NAME.test.yaml, and pass that path to run_tests. A turn can expect state, contains, notContains, equals, matches, data, artifact, maxSeverity and firstEventMs.',
  inputSchema: z.strictObject({ trace: traceSchema }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  async execute({ trace }, { getHost }) {
    const params = { tracePath: trace, format: 'test', language: 'en' } as const
    const { chunks, maskedCount, notice } = await exportTrace(getHost, params)
    return { text: chunks?.join(''), maskedCount, notice }
  },
})

export const testTools = [runTestsTool, createTestTool]

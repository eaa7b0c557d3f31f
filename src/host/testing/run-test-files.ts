// Resolves the agents and flows of test files, and runs the tests. The command line and the window both use it.
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { AgentAddress } from '../../core/client/connection/agent-address'
import { createInvalidProblem, getProblemText, Problem } from '../../core/common/problem'
import { createLineProblem } from '../../core/testing/format/line-problem'
import type { TestCase } from '../../core/testing/format/test-case'
import {
  runTestJobs,
  type RunTestsOptions,
  type TestEnvironment,
  type TestJob,
} from '../../core/testing/runner/run-tests'
import { formatFlowLabel, MAX_REPEAT_COUNT, type TestReport } from '../../core/testing/test-result'
import type { Flow } from '../../core/trace/format/flow-schema'
import { assertRunnableFlow } from '../agent-registry/runnable-flow'
import type { Host } from '../host'
import { rankBaselines, type Baseline } from '../storage/baseline-store'
import { findFlow } from '../storage/find-flow'
import { loadTestFile } from './load-test-file'

export interface RunTestFilesParams extends RunTestsOptions {
  /** `name` identifies the file in errors and results. The default is `path`. */
  files: { path: string; name?: string }[]
  /** Replaces the agent of each test. A test of a flow runs once, whatever this is. */
  agents?: string[]
  /** The id of the flow that replaces the flow of each test that has one. */
  flowId?: string
  /** Called once for each agent. The default is `host.locate`. */
  locateAgent?(agent: string): Promise<AgentAddress>
}

type JobTarget = Pick<TestJob, 'label' | 'target'>

/** A card file or a flow file is relative to the test file. */
function resolveFileReference(reference: string, testPath: string): string {
  const path = resolve(dirname(testPath), reference)
  const isFile = /^\.{1,2}[\\/]/.test(reference) || (/\.json$/i.test(reference) && existsSync(path))
  return isFile ? path : reference
}

function createFlowTarget(host: Host, reference: string | Flow, testPath: string): JobTarget {
  const { id, flow } =
    typeof reference === 'string'
      ? findFlow(resolveFileReference(reference, testPath), host.flows)
      : { id: reference.name, flow: reference }
  assertRunnableFlow(flow, host.agentRegistry)
  return { label: formatFlowLabel(id), target: { kind: 'flow', flow } }
}

/** Rejects if `agent` is not a valid id or address. Any other error fails each of the agent's tests. */
async function createAgentTarget(label: string, address: Promise<AgentAddress>): Promise<JobTarget> {
  await address.catch((error: unknown) => {
    if (error instanceof Problem && error.kind === 'invalid') throw error
  })
  return { label, target: { kind: 'agent', getAddress: () => address } }
}

/** Reads every file and resolves every target first, so that an error is reported before any message is sent. */
async function createJobs(host: Host, params: RunTestFilesParams): Promise<TestJob[]> {
  const { files, agents = [], locateAgent = host.locate } = params
  const targetByAgent = new Map<string, JobTarget>()
  async function resolveAgent(name: string, agent = name): Promise<JobTarget> {
    const target = targetByAgent.get(agent) ?? (await createAgentTarget(host.mask.maskTitle(name), locateAgent(agent)))
    targetByAgent.set(agent, target)
    return target
  }
  const overrideTargets: JobTarget[] = []
  for (const agent of new Set(agents)) overrideTargets.push(await resolveAgent(agent))

  async function resolveTargets(test: TestCase, path: string): Promise<JobTarget[]> {
    const { target } = test
    if (target.kind === 'flow') return [createFlowTarget(host, params.flowId ?? target.flow, path)]
    if (overrideTargets.length > 0) return overrideTargets
    if (target.agent) return [await resolveAgent(target.agent, resolveFileReference(target.agent, path))]
    throw createInvalidProblem(
      `The test "${test.name}" has no agent. Add "agent" or "flow" to the file, or give --agent.`,
      `测试“${test.name}”没有指定智能体。请在文件中添加 "agent" 或 "flow"，或在运行时选择智能体。`,
    )
  }

  const jobs: TestJob[] = []
  for (const { path, name } of files)
    for (const test of await loadTestFile(path, name)) {
      try {
        for (const target of await resolveTargets(test, path)) jobs.push({ test, path: resolve(path), ...target })
      } catch (error) {
        throw createLineProblem(test.file, test.targetLine, getProblemText(error))
      }
    }
  return jobs
}

const getBaselineFields = ({ path, test, label }: TestJob): Omit<Baseline, 'traceId'> => ({
  path,
  name: test.name,
  agent: label,
})

export async function runTestFiles(host: Host, params: RunTestFilesParams): Promise<TestReport> {
  const { repeat = 1 } = params
  if (!Number.isInteger(repeat) || repeat < 1 || repeat > MAX_REPEAT_COUNT)
    throw createInvalidProblem(
      `The repeat count must be a whole number from 1 to ${MAX_REPEAT_COUNT}.`,
      `重复次数必须是 1 到 ${MAX_REPEAT_COUNT} 之间的整数。`,
    )
  const jobs = await createJobs(host, params)
  const storedBaselines = host.testBaselines.list()
  const newBaselines: Baseline[] = []
  const environment: TestEnvironment = {
    createTrace: host.createTrace,
    locate: host.locate,
    discardTrace: host.traces.remove,
    addBaseline: (job, traceId) => void newBaselines.push({ ...getBaselineFields(job), traceId }),
    findBaseline: (job) =>
      rankBaselines([...storedBaselines, ...newBaselines], getBaselineFields(job)).find(host.traces.has),
  }
  const report = await runTestJobs(environment, jobs, params)
  await host.testBaselines.add(newBaselines)
  return report
}

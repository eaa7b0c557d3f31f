import { detectLanguage } from '../../agents/shared/text/language'
import { describeRunFailure, formatQuestion, getPendingQuestion } from '../../core/flow/question'
import type { RunStep } from '../../core/flow/run-progress'
import { getFinalSteps, getStepOutput, type RunSnapshot } from '../../core/flow/run-snapshot'
import type { RunController } from '../../core/flow/run-controller'
import { executeFlow } from '../../core/flow/runner'
import { textPart, type Part } from '../../core/protocol/model'
import type { Finding } from '../../core/protocol/rules/finding'
import type { StepRecord } from '../../core/trace/format/run-record'
import { getTaskSnapshot } from '../../core/trace/task-snapshot'
import type { Trace } from '../../core/trace/trace'
import { assertRunnableFlow } from '../../host/agent-registry/runnable-flow'
import { findFlow } from '../../host/storage/find-flow'
import type { TraceCopyOptions } from '../../host/traces/trace-copy'
import type { ToolPart } from '../../core/protocol/tool-parts'
import { authenticateFlowAgents, type FlowAuthenticationParams } from './shared/authenticate-flow'
import { toFindingJson, type FindingJson } from './shared/finding-json'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

const MAX_TITLE_INPUT_LENGTH = 200

export interface RunFlowParams extends FlowAuthenticationParams {
  /** A flow id, name or file path. */
  flow: string
  /** May be empty if there are `attachments`. */
  input: string
  /** The parts of the input that follow its text. */
  attachments?: Part[]
  /** A file that receives a copy of the trace. */
  traceCopy?: TraceCopyOptions
  /** Aborting it cancels the run. */
  signal?: AbortSignal
  onStep?(record: StepRecord): void
  /** Receives the reasoning of an agent step when the step ends or waits. */
  onReasoning?(node: string, reasoning: string): void
  /** Receives each new tool call and tool result of an agent step when the step ends or waits. */
  onToolPart?(node: string, toolPart: ToolPart): void
  /** Receives the findings that the client records while the flow runs. */
  onFinding?(finding: Finding): void
  /**
   * Returns the answer to the question of a waiting step, or undefined to cancel the run. Without this callback,
   * `runFlow` resolves at the first question.
   */
  askQuestion?(question: string): Promise<string | undefined>
}

export interface RunFlowResult {
  run: RunSnapshot
  /** The pending question, or else the output of the run. */
  text: string
  /** The parts that the flow's output received. */
  parts: Part[]
  /** Set if the run failed. */
  error?: string
  findings: Finding[]
}

interface StepJson extends Pick<RunStep, 'node' | 'branch'> {
  state: string
  error?: string
  agent?: string
  taskId?: string
  contextId?: string
  text?: string
  reasoning?: string
  toolParts?: ToolPart[]
}

export interface RunFlowJson extends Pick<RunFlowResult, 'text' | 'error'> {
  state: RunSnapshot['state']
  steps: StepJson[]
  findings: FindingJson[]
}

export async function runFlow(getHost: HostProvider, params: RunFlowParams): Promise<RunFlowResult> {
  const { input, attachments = [], signal } = params
  const host = await getHost()
  const inputParts = input.trim() ? [textPart(input), ...attachments] : attachments
  if (inputParts.length === 0) throw createInputError('--input is empty. Give some text, --data, --file or --part.')
  const { flow } = findFlow(params.flow, host.flows)
  assertRunnableFlow(flow, host.agentRegistry)
  const authenticatedAddresses = await authenticateFlowAgents(getHost, flow, params)

  const title = input.trim() ? `${flow.name}: ${input.slice(0, MAX_TITLE_INPUT_LENGTH)}` : flow.name
  const transport = host.createTrace('run', title, { copy: params.traceCopy })
  const { trace } = transport
  const unsubscribe = trace.subscribe(() => {
    const record = trace.records.at(-1)
    if (record?.type === 'step') reportStep(trace, record, params)
    else if (record?.type === 'finding') params.onFinding?.(record.finding)
  })
  const controller = executeFlow(transport, (agent) => authenticatedAddresses.get(agent) ?? host.locate(agent), {
    flow,
    input: inputParts,
  })
  if (signal?.aborted) controller.cancel()
  signal?.addEventListener('abort', controller.cancel)
  try {
    const run = await answerQuestions(controller, params)
    const question = getPendingQuestion(run)
    return {
      run,
      text: question ? formatQuestion(question, detectLanguage(input), 'last') : run.text,
      parts: getFinalSteps(run).flatMap((step) => getStepOutput(step).parts),
      error: run.state === 'failed' ? describeRunFailure(run).en : undefined,
      findings: trace.findings,
    }
  } finally {
    signal?.removeEventListener('abort', controller.cancel)
    unsubscribe()
  }
}

function reportStep(trace: Trace, record: StepRecord, { onStep, onReasoning, onToolPart }: RunFlowParams): void {
  const taskHistory = trace.stepExchanges.get(record.step)?.findLast(({ task }) => task)?.task
  const reasoning = taskHistory && record.state !== 'running' && getTaskSnapshot(taskHistory).reasoning
  if (reasoning) onReasoning?.(record.node, reasoning)
  const sendSeq = trace.stepExchanges.get(record.step)?.findLast(({ call }) => call?.message)?.seq ?? 0
  const hasResult = record.state !== 'running' && record.state !== 'canceled'
  const toolEntries = hasResult && taskHistory ? taskHistory.toolLog.entries : []
  for (const { seq, toolPart } of toolEntries) if (seq > sendSeq) onToolPart?.(record.node, toolPart)
  onStep?.(record)
}

async function answerQuestions(controller: RunController, { input, askQuestion }: RunFlowParams): Promise<RunSnapshot> {
  for (;;) {
    const run = await controller.waitUntilPaused()
    const question = getPendingQuestion(run)
    if (!question || !askQuestion) return run
    const answer = await askQuestion(formatQuestion(question, detectLanguage(input), 'last'))
    if (answer === undefined) controller.cancel()
    else if (answer.trim()) question.reply(controller, [textPart(answer)])
  }
}

function toStepJson(step: RunStep): StepJson {
  const { node, state, branch, problem, task } = step
  const stepJson = { node, state, branch, error: problem?.en }
  if (!task) return stepJson
  const output = getTaskSnapshot(task)
  return {
    ...stepJson,
    state: state === 'waiting' ? output.state : state,
    agent: task.to,
    taskId: task.id,
    contextId: task.contextId,
    text: output.text,
    reasoning: output.reasoning,
    toolParts: output.toolParts,
  }
}

export function toRunFlowJson({ run, text, error, findings }: RunFlowResult): RunFlowJson {
  return { state: run.state, text, error, steps: run.steps.map(toStepJson), findings: findings.map(toFindingJson) }
}

// Runs a flow for one turn of a task. The task requires input when the run has a pending question.
import * as z from 'zod'
import type { Language } from '../../core/common/localized-text'
import { textPart } from '../../core/protocol/model'
import type { Flow } from '../../core/trace/format/flow-schema'
import type { TraceRecord } from '../../core/trace/format/record'
import { maskFlowCredentials } from '../../core/flow/agent-urls'
import { describeRunFailure, formatQuestion, getPendingQuestion } from '../../core/flow/question'
import { getFinalSteps, getRunSnapshot, getStepOutput, type RunSnapshot } from '../../core/flow/run-snapshot'
import { executeFlow } from '../../core/flow/runner'
import { localizeFlow } from '../../core/flow/localize'
import { recordSchema } from '../../core/trace/format/record-schema'
import type { Trace } from '../../core/trace/trace'
import type { RecordingTransport } from '../../core/trace/recording/transport'
import type { AgentOutput, Turn } from '../api'
import { detectTaskLanguage } from '../shared/text/language'

const memorySchema = z.object({ records: z.array(recordSchema).default([]) })

/** Returns a transport whose trace starts with the records of the task's earlier turns. */
function restoreTransport({ outlet, memory }: Pick<Turn, 'outlet' | 'memory'>): RecordingTransport {
  const transport = outlet.wire()
  for (const record of memorySchema.parse(memory).records) transport.trace.add(record)
  return transport
}

/** The relay has masked every record but the run's own, which has the URLs of the flow's agents. */
const maskRunCredentials = (record: TraceRecord): TraceRecord =>
  record.type === 'run' ? { ...record, flow: maskFlowCredentials(record.flow) } : record

/** Yields each change of a step's state after the first `reportedCount` run records, until `paused` resolves. */
async function* streamRunProgress(
  trace: Trace,
  reportedCount: number,
  paused: Promise<RunSnapshot>,
): AsyncGenerator<AgentOutput, RunSnapshot> {
  for (;;) {
    const run = await Promise.race([paused, trace.waitUntil(() => trace.runRecords.length > reportedCount)])
    for (const { record } of trace.runRecords.slice(reportedCount)) {
      reportedCount++
      if (record.type === 'step') yield { kind: 'progress', text: `${record.node}: ${record.state}\n` }
    }
    if (run) return run
  }
}

/** A flow that continues after a failed step can copy that step's error into a question or into its result. */
function redactStepErrors(text: string, { steps }: RunSnapshot, { outlet }: Turn, language: Language): string {
  let redactedText = text
  for (const { problem } of steps) {
    if (!problem) continue
    for (const causeLanguage of new Set([language, 'en'] as const)) {
      const cause = problem[causeLanguage]
      if (cause && redactedText.includes(cause))
        redactedText = redactedText.split(cause).join(outlet.redactError(problem)[causeLanguage])
    }
  }
  return redactedText
}

export async function* runFlow(flow: Flow, turn: Turn): AsyncGenerator<AgentOutput> {
  const language = detectTaskLanguage([...turn.history, turn.message])
  if (turn.outlet.reentered) {
    const text = {
      en: `The flow "${flow.name}" reached itself, so it was stopped.`,
      zh: `流程“${flow.name}”调用到了自身，已被停止。`,
    }
    return yield { kind: 'reject', text: text[language] }
  }

  const transport = restoreTransport(turn)
  const previousRun = getRunSnapshot(transport.trace)
  const reportedCount = transport.trace.runRecords.length
  const driver = executeFlow(
    transport,
    turn.services.locateAgent,
    previousRun ? undefined : { flow: localizeFlow(flow, language), input: turn.message.parts },
    // The caller sees a request for authorisation only when the run pauses.
    { sourceFlow: flow, returnsOnAuthRequired: true },
  )
  if (previousRun) getPendingQuestion(previousRun)?.reply(driver, turn.message.parts)
  turn.signal.addEventListener('abort', driver.cancel)

  const run = yield* streamRunProgress(transport.trace, reportedCount, driver.waitUntilPaused())
  const question = getPendingQuestion(run)
  if (question) {
    yield { kind: 'remember', memory: { records: transport.trace.records.map(maskRunCredentials) } }
    const questionText = redactStepErrors(formatQuestion(question, language, 'first'), run, turn, language)
    return yield { kind: 'ask', parts: [textPart(questionText)] }
  }
  if (run.state === 'failed') throw new Error(describeRunFailure(run)[language])
  if (run.state === 'canceled')
    return yield { kind: 'cancel', text: { en: 'The run was stopped.', zh: '运行已被停止。' }[language] }
  const nonTextParts = getFinalSteps(run).flatMap((step) =>
    getStepOutput(step).parts.filter(({ kind }) => kind !== 'text'),
  )
  const resultText = redactStepErrors(run.text, run, turn, language)
  yield { kind: 'artifact', id: 'result', name: 'result', parts: [textPart(resultText), ...nonTextParts], last: true }
}

export async function cancelRun(sourceFlow: Flow, turn: Pick<Turn, 'outlet' | 'memory' | 'services'>): Promise<void> {
  const driver = executeFlow(restoreTransport(turn), turn.services.locateAgent, undefined, { sourceFlow })
  driver.cancel()
  await driver.done
}

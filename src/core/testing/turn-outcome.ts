// Reads what one turn produced from a trace. The runner checks it, and the generator derives expectations from it.
import type { LocalizedText } from '../common/localized-text'
import { describeRunFailure } from '../flow/question'
import type { RunStep } from '../flow/run-progress'
import { getFinalSteps, getStepOutput, type RunSnapshot } from '../flow/run-snapshot'
import { getCodec } from '../protocol/codecs/registry'
import type { Artifact, Part, TaskState } from '../protocol/model'
import type { Finding } from '../protocol/rules/finding'
import type { Exchange } from '../trace/exchange'
import { isAuthRejection } from '../trace/exchange-summary'
import { findLastThroughSeq } from '../trace/seq'
import type { TaskHistory } from '../trace/task-history'
import { getTaskSnapshot } from '../trace/task-snapshot'
import type { Trace } from '../trace/trace'

/** The records of a turn. Both ends are included. */
export interface SeqRange {
  firstSeq: number
  lastSeq: number
}

export interface TurnOutcome {
  state: TaskState
  /** The answer, the pending question, the text to approve, or the message of an error. */
  text: string
  parts: Part[]
  artifacts: Artifact[]
  /** Without those about a card, which `baton check` covers. */
  findings: Finding[]
  /** From the turn's first message to the first event of its response. */
  firstEventMs?: number
  /** Why the state is `failed`, `rejected` or `unknown`. */
  problem?: LocalizedText
  /** Set if an agent gave no complete answer, for example because it was unreachable. No expectation accepts that. */
  noAnswerCause?: LocalizedText
}

const isInRange = (seq: number, { firstSeq, lastSeq }: SeqRange): boolean => seq >= firstSeq && seq <= lastSeq

function hasProtocolError(exchange: Exchange): boolean {
  const { call, error } = exchange
  return !!call && !!error && !isAuthRejection(exchange) && getCodec(call).isProtocolError(error)
}

/** An A2A error in response to the message is an answer. A network failure or a proxy's error page is not. */
function getNoAnswerCause(taskHistory: TaskHistory, lastSeq: number): LocalizedText | undefined {
  const problem = findLastThroughSeq(taskHistory.statuses, lastSeq)?.problem
  const sendExchange = taskHistory.exchanges.findLast(({ seq, call }) => seq <= lastSeq && call?.message)
  return sendExchange && hasProtocolError(sendExchange) ? undefined : problem
}

function getFirstEventMs(trace: Trace, exchanges: readonly Exchange[], range: SeqRange): number | undefined {
  const sendExchange = exchanges.find(
    ({ seq, call, task }) => call?.message && task?.path.length && isInRange(seq, range),
  )
  const eventSeq = sendExchange?.chunks.find((seq) => trace.getSummaryAt(seq)?.kind !== 'comment')
  const eventRecord = trace.records[eventSeq ?? -1]
  return sendExchange && eventRecord && eventRecord.t - sendExchange.request.t
}

function listFindings(trace: Trace, range: SeqRange): Finding[] {
  return trace.findings.filter(
    ({ seq, exchange = '' }) => isInRange(seq, range) && trace.getExchange(exchange)?.call?.operation !== 'card',
  )
}

export function readTaskOutcome(trace: Trace, taskHistory: TaskHistory, range: SeqRange): TurnOutcome {
  const { state, text, parts, artifacts, problem } = getTaskSnapshot(taskHistory, range.lastSeq)
  return {
    state,
    text: text || (problem?.en ?? ''),
    parts,
    artifacts,
    findings: listFindings(trace, range),
    firstEventMs: getFirstEventMs(trace, taskHistory.exchanges, range),
    problem,
    noAnswerCause: getNoAnswerCause(taskHistory, range.lastSeq),
  }
}

/** An agent step has no task if its card could not be read. A waiting step has a problem if its answer was lost. */
function getStepNoAnswerCause(step: RunStep, lastSeq: number): LocalizedText | undefined {
  const { node, agent, task, state, problem } = step
  if (!agent || state === 'canceled') return undefined
  const cause = task && state !== 'waiting' ? getNoAnswerCause(task, lastSeq) : problem
  return cause && { en: `Step "${node}": ${cause.en}`, zh: `步骤“${node}”：${cause.zh}` }
}

export const listWaitingSteps = (run: RunSnapshot): RunStep[] =>
  [...run.current.values()].filter(({ state }) => state === 'waiting')

/** `run` is the snapshot at `range.lastSeq`. */
export function readRunOutcome(trace: Trace, run: RunSnapshot, range: SeqRange): TurnOutcome {
  const { lastSeq } = range
  const resultSteps = run.state === 'input-required' ? listWaitingSteps(run) : getFinalSteps(run)
  const outputs = resultSteps.map((step) => getStepOutput(step, lastSeq))
  const problem = run.state === 'failed' ? describeRunFailure(run) : undefined
  const stepExchanges = trace.exchanges.filter(({ request }) => request.step)
  return {
    state: run.state,
    text: outputs.map(({ text }) => text).join('\n\n') || (problem?.en ?? ''),
    parts: outputs.flatMap(({ parts }) => parts),
    artifacts: [...run.current.values()].flatMap((step) => getStepOutput(step, lastSeq).artifacts),
    findings: listFindings(trace, range),
    firstEventMs: getFirstEventMs(trace, stepExchanges, range),
    problem,
    noAnswerCause: run.steps.map((step) => getStepNoAnswerCause(step, lastSeq)).find(Boolean),
  }
}

// Reads each run of a flow in a trace as turns: its input, and then each answer of the user.
import { isJsonEqual } from '../../common/three-way-merge'
import { getRunSnapshot, type RunSnapshot } from '../../flow/run-snapshot'
import { getHeaderValue } from '../../protocol/http'
import { getPartsText, textPart } from '../../protocol/model'
import type { Flow } from '../../trace/format/flow-schema'
import type { RunStartRecord, StepRecord } from '../../trace/format/run-record'
import type { Trace } from '../../trace/trace'
import { listWaitingSteps, readRunOutcome, type SeqRange } from '../turn-outcome'
import { isReproducible } from './derive-expectations'
import { usesModelOrSearch, type RecordedTest, type RecordedTurn } from './recorded-test'

export interface KnownFlow {
  id: string
  flow: Flow
}

type RunEntry = Trace['runRecords'][number]
type UserInput = Pick<RecordedTurn, 'parts' | 'metadata' | 'node'> & { seq: number }

/** A stored flow is named by its id, so that the test follows later edits. Any other flow is written into the test. */
function getFlowReference(flow: Flow, flows: readonly KnownFlow[]): Pick<RecordedTest, 'flow' | 'inlineFlow'> {
  const listNodeIds = ({ nodes }: Flow): string[] => nodes.map(({ id }) => id)
  const entry = flows.find(
    ({ flow: stored }) =>
      [stored.name, stored.zh?.name].includes(flow.name) && isJsonEqual(listNodeIds(stored), listNodeIds(flow)),
  )
  if (entry) return { flow: entry.id }
  const nodes = flow.nodes.map(({ position: _position, ...node }) => node)
  return { inlineFlow: { version: flow.version, name: flow.name, nodes, edges: flow.edges } }
}

function readAnswer({ state, branch, answer, metadata }: StepRecord): Omit<UserInput, 'seq'> | undefined {
  if (branch === 'yes') return { parts: [textPart('yes')] }
  if (branch === 'no') return { parts: [textPart(answer ? `no: ${getPartsText(answer)}` : 'no')] }
  return state === 'running' && answer ? { parts: answer, metadata } : undefined
}

function listAnswers(entries: RunEntry[]): UserInput[] {
  const answers: UserInput[] = []
  const waitingSteps = new Set<string>()
  for (const { seq, record } of entries) {
    if (record.type !== 'step') continue
    const answer = (waitingSteps.has(record.step) || record.state === 'running') && readAnswer(record)
    if (answer) answers.push({ ...answer, node: record.node, seq })
    if (record.state === 'waiting') waitingSteps.add(record.step)
    else waitingSteps.delete(record.step)
  }
  return answers
}

/** Whether the user changed the flow, or the input at a breakpoint, during the run. A test repeats neither. */
function isEdited(entries: RunEntry[]): boolean {
  const heldInputs = new Map<string, unknown>()
  return entries.some(({ record }) => {
    if (record.type !== 'step') return record.type === 'run-edit'
    if (record.state === 'held') heldInputs.set(record.step, record.input)
    return heldInputs.has(record.step) && !!record.input && !isJsonEqual(heldInputs.get(record.step), record.input)
  })
}

function readTurns(trace: Trace, entries: RunEntry[], { input }: RunStartRecord, range: SeqRange): RecordedTurn[] {
  const inputs = [{ parts: input, seq: range.firstSeq }, ...listAnswers(entries)] as UserInput[]
  const wasEdited = isEdited(entries)
  const modelExchange = trace.exchanges.find(
    (exchange) => exchange.seq > range.firstSeq && exchange.request.step && usesModelOrSearch(exchange),
  )
  let waitingStepCount = 0
  return inputs.map(({ seq, node, ...message }, index) => {
    const nextInput = inputs[index + 1]
    const lastSeq = nextInput ? nextInput.seq - 1 : range.lastSeq
    const run = getRunSnapshot(trace, lastSeq) as RunSnapshot
    const outcome = readRunOutcome(trace, run, { firstSeq: seq, lastSeq })
    const isAmbiguous = waitingStepCount !== 1
    // The user can answer while another step still runs, whereas a test waits until the run pauses.
    const isAnsweredEarly = !!nextInput && run.state === 'working'
    waitingStepCount = isAnsweredEarly ? 0 : listWaitingSteps(run).length
    if (isAnsweredEarly) outcome.state = 'input-required'
    const isHeld = [...run.current.values()].some(({ state }) => state === 'held')
    return {
      ...message,
      node: isAmbiguous ? node : undefined,
      outcome: isReproducible(outcome) && (!isHeld || nextInput) ? outcome : undefined,
      isContentVariable: wasEdited || isAnsweredEarly || isHeld || (modelExchange?.seq ?? Infinity) <= lastSeq,
    }
  })
}

/** A rerun from a node depends on the results of an earlier run, so it is not a test. */
export function readRuns(trace: Trace, flows: readonly KnownFlow[]): RecordedTest[] {
  const stepExchange = trace.exchanges.find(({ request }) => request.step)
  const language = stepExchange && getHeaderValue(stepExchange.request.headers, 'accept-language')
  return trace.runRecords.flatMap(({ seq: firstSeq, record: start }, startIndex) => {
    if (start.type !== 'run' || start.from !== undefined) return []
    const laterEntries = trace.runRecords.slice(startIndex + 1)
    const end = laterEntries.find(({ record }) => record.type === 'run-end' || record.type === 'run-cancel')
    let lastSeq = end?.seq ?? trace.records.length - 1
    if (end?.record.type === 'run-cancel') lastSeq--
    const entries = laterEntries.filter(({ seq }) => seq <= lastSeq)
    const turns = readTurns(trace, entries, start, { firstSeq, lastSeq })
    return [{ ...getFlowReference(start.flow, flows), language, turns }]
  })
}

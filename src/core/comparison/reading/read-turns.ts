import { getRunSnapshot, type RunSnapshot } from '../../flow/run-snapshot'
import type { RunStep } from '../../flow/run-progress'
import type { Exchange } from '../../trace/exchange'
import { parties } from '../../trace/format/record'
import type { Trace } from '../../trace/trace'
import type { Turn } from '../model/turn'
import { groupExchanges } from './exchange-groups'
import { readExchangeTurn } from './exchange-turn'
import { createFields, readPartFields } from './part-fields'
import { readFindingFields } from './problem-fields'

const localParties = { caller: parties.client, callee: parties.client }

/** A step's input is left out, because it is the result of an earlier turn. */
function readStepTurn({ flow }: RunSnapshot, step: RunStep): Turn {
  const { node, state, branch, answer, problem, seq, changedSeq } = step
  const fields = [
    ...createFields('state', 'state', state, changedSeq),
    ...createFields('state', 'branch', branch, changedSeq),
    ...readPartFields(answer ?? [], changedSeq, 'request'),
    ...createFields('error', 'error', problem?.en, changedSeq).map((field) => ({ ...field, label: problem })),
  ]
  const label = flow.nodes.find(({ id }) => id === node)?.label || node
  return { kind: 'step', operation: 'step', label, nodeId: node, ...localParties, seq, endSeq: changedSeq, fields }
}

function readRunTurns(trace: Trace, run: RunSnapshot): Turn[] {
  const [first, last] = [trace.runRecords[0], trace.runRecords.at(-1)]
  if (!first || !last) return []
  const { seq } = last
  const runTurn: Turn = {
    kind: 'run',
    operation: 'run',
    label: '',
    ...localParties,
    seq,
    endSeq: seq,
    state: run.state,
    timing: { durationMs: last.record.t - first.record.t },
    fields: [
      ...readPartFields(run.input, first.seq, 'request'),
      ...createFields('state', 'state', run.state, seq),
      ...createFields('text', 'text', run.text, seq),
    ],
  }
  return [...run.steps.filter(({ task }) => !task).map((step) => readStepTurn(run, step)), runTurn]
}

/** Returns the turns of `trace` in the order in which they started. */
export function readTurns(trace: Trace): Turn[] {
  const run = getRunSnapshot(trace)
  const nodeIdByStep = new Map(run?.steps.map(({ id, node }) => [id, node]))
  const turnByExchangeId = new Map<string | undefined, Turn>()
  const turns = groupExchanges(trace).map((exchanges) => {
    const { parent, request } = exchanges[0] as Exchange
    const turn = readExchangeTurn(trace, exchanges)
    turn.nodeId = nodeIdByStep.get(request.step ?? '')
    turn.parent = turnByExchangeId.get(parent?.id)
    for (const { id } of exchanges) turnByExchangeId.set(id, turn)
    return turn
  })
  if (run) turns.push(...readRunTurns(trace, run))

  for (const [turn, findings] of Map.groupBy(trace.findings, ({ exchange }) => turnByExchangeId.get(exchange))) {
    const fields = readFindingFields(findings)
    const seq = trace.records.length - 1
    if (turn) turn.fields.push(...fields)
    else if (fields.length > 0)
      turns.push({ kind: 'trace', operation: 'trace', label: '', ...localParties, seq, endSeq: seq, fields })
  }
  return turns.toSorted((first, second) => first.seq - second.seq)
}

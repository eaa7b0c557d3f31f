import { isCausedBy, isStudentParty } from '../../../../core/trace/students'
import type { Trace } from '../../../../core/trace/trace'

export interface PartyIndex {
  indexedCount: number
  /** In order of first appearance. */
  laneByParty: Map<string, number>
  /** The parties of each lane. All students share the first lane, because a lane for each would not fit on the screen. */
  lanes: string[][]
}

/** Keyed by `trace.partyNames`, because a card that changes a name can also change the callee of its own request. */
const partyIndexes = new WeakMap<object, Map<string, PartyIndex>>()

function addParty({ laneByParty, lanes }: PartyIndex, party: string): void {
  if (laneByParty.has(party)) return
  if (!isStudentParty(party)) lanes.push([party])
  else if (lanes[0]?.some(isStudentParty)) lanes[0].push(party)
  else {
    lanes.unshift([party])
    for (const [otherParty, lane] of laneByParty) laneByParty.set(otherParty, lane + 1)
  }
  laneByParty.set(party, isStudentParty(party) ? 0 : lanes.length - 1)
}

/** Indexes the parties of the trace, or those of the calls that `student` caused. */
export function getPartyIndex(trace: Trace, student = ''): PartyIndex {
  const indexesByStudent = partyIndexes.get(trace.partyNames) ?? new Map<string, PartyIndex>()
  partyIndexes.set(trace.partyNames, indexesByStudent)
  const index = indexesByStudent.get(student) ?? { indexedCount: 0, laneByParty: new Map(), lanes: [] }
  indexesByStudent.set(student, index)
  for (; index.indexedCount < trace.exchanges.length; index.indexedCount++) {
    const exchange = trace.exchanges[index.indexedCount]!
    if (student && !isCausedBy(exchange, student)) continue
    addParty(index, exchange.caller)
    addParty(index, exchange.callee)
  }
  return index
}

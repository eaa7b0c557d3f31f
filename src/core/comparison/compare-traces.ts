// Compares two traces: docs/testing.md. Import it dynamically, because it loads the diff library.
import { scaleProgress, trackProgress, type ProgressListener } from '../common/progress'
import { parties } from '../trace/format/record'
import { getPartyName, type NamedAgent } from '../trace/party-names'
import type { Trace } from '../trace/trace'
import { compareTurnFields, type ChangeContext } from './changes/field-changes'
import { Normalizer } from './changes/normalizer'
import { findOrderChanges } from './changes/order-changes'
import type { Change, TraceComparison, TurnComparison } from './model/comparison'
import {
  describeUnpairedTurn,
  getRequestExcerpt,
  getTurnDepth,
  getTurnLabel,
  getTurnRoute,
  summarizeTurn,
} from './describe-turn'
import { matchParties, type Party } from './matching/match-parties'
import { matchTurns, type TurnKeys } from './matching/match-turns'
import { readTurns } from './reading/read-turns'
import { collectRunValues } from './reading/run-values'
import { isContentField, type Field, type Pair, type Turn } from './model/turn'

/** The time for all word comparisons together. It never affects which values differ. */
const WORD_DIFF_TIMEOUT_MS = 2000

interface TraceSide {
  turns: Turn[]
  parties: Party[]
  names: NamedAgent[]
}

function readSide(trace: Trace, agents: readonly NamedAgent[]): TraceSide {
  const turns = readTurns(trace)
  const names = [...agents, ...trace.partyNames]
  const receivedTurns = Map.groupBy(
    turns.filter(({ callee }) => callee !== parties.client),
    ({ callee }) => callee,
  )
  const callees = [...receivedTurns].map(([id, partyTurns]) => ({
    id,
    cardName: getPartyName([...trace.partyNames, ...agents], id).en,
    turns: partyTurns,
  }))
  return { turns, names, parties: callees }
}

function createKeyLookup(left: TraceSide, right: TraceSide, normalizer: Normalizer): (turn: Turn) => TurnKeys {
  const serializeFields = (fields: Field[]): string =>
    fields.map(({ value }) => normalizer.serializeValue(value)).join()
  const getRequestKey = ({ fields }: Turn): string => serializeFields(fields.filter(({ kind }) => kind === 'request'))
  const keysByTurn = new Map<Turn | undefined, TurnKeys>()
  function addKeys(turns: Turn[], sharedIds: Map<string, string>): void {
    // A party that only calls is the client, whether that is Baton or another program.
    const getSharedId = (id: string): string => sharedIds.get(id) ?? parties.client
    for (const turn of turns) {
      const { kind, caller, callee, operation, nodeId = '', parent, fields } = turn
      keysByTurn.set(turn, {
        group: JSON.stringify([kind === 'card' ? '' : getSharedId(caller), getSharedId(callee), operation]),
        context: nodeId + (keysByTurn.get(parent)?.request ?? ''),
        request: getRequestKey(turn),
        result: serializeFields(fields.filter((field) => field.kind !== 'request')),
        content: serializeFields(fields.filter(isContentField)),
      })
    }
  }
  addKeys(left.turns, new Map(left.parties.map(({ id }) => [id, id])))
  addKeys(right.turns, matchParties(left.parties, right.parties, getRequestKey))
  return (turn) => keysByTurn.get(turn) as TurnKeys
}

function listChanges({ left, right }: Pair<Turn>, context: ChangeContext): Change[] {
  if (left && right) return compareTurnFields(left, right, context)
  if ((left ?? right)?.isCacheable) return []
  return [{ kind: 'turn', path: '', left: describeUnpairedTurn(left), right: describeUnpairedTurn(right) }]
}

/** `agents` names the parties whose card is not in a trace. */
export function compareTraces(
  leftTrace: Trace,
  rightTrace: Trace,
  agents: readonly NamedAgent[] = [],
  onProgress?: ProgressListener,
): TraceComparison {
  onProgress?.(0)
  const [left, right] = [readSide(leftTrace, agents), readSide(rightTrace, agents)]
  onProgress?.(0.35)
  const normalizer = new Normalizer(collectRunValues([leftTrace, rightTrace]))
  onProgress?.(0.5)
  const getKeys = createKeyLookup(left, right, normalizer)
  const pairs = matchTurns(left.turns, right.turns, getKeys)
  const orderChanges = findOrderChanges(pairs, (turn) => getKeys(turn).request)
  const context = { normalizer, deadline: Date.now() + WORD_DIFF_TIMEOUT_MS }
  const turns = Array.from(trackProgress(pairs, scaleProgress(onProgress, 0.75, 1)), (pair): TurnComparison => {
    const turn = (pair.left ?? pair.right) as Turn
    const { names } = pair.left ? left : right
    const orderChange = orderChanges.get(pair.left)
    return {
      kind: turn.kind,
      route: getTurnRoute(turn, names),
      label: getTurnLabel(turn),
      excerpt: getRequestExcerpt(turn),
      depth: getTurnDepth(turn),
      left: summarizeTurn(pair.left),
      right: summarizeTurn(pair.right),
      changes: [...(orderChange ? [orderChange] : []), ...listChanges(pair, context)],
    }
  })
  const changeCount = turns.reduce((count, { changes }) => count + changes.length, 0)
  return { same: changeCount === 0, changeCount, turns }
}

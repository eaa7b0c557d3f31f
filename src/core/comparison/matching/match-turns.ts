// Pairs the turns of two traces by their content, so that a missing turn or another order does not shift the rest.
import { addToGroup } from '../../common/grouping'
import type { Pair, Turn } from '../model/turn'
import { zipLists } from './align-lists'
import { Matcher } from './matcher'

/** Each is equal for two turns if that aspect of them is equal. */
export interface TurnKeys {
  /** The caller, the callee and the operation. Only turns of one group are paired. */
  group: string
  /** The flow node, and the request that caused the turn. */
  context: string
  request: string
  result: string
  /** The text, data and files of the request and of the result. */
  content: string
}

type KeyLookup = (turn: Turn) => TurnKeys

/** With more candidate pairs than this, the remaining turns are paired in order. */
const MAX_SCORED_PAIRS = 10_000
const MAX_SCORED_LENGTH = 2000
/** Below this score, two turns are one missing turn and one extra turn. Being at the same position is sufficient. */
const MIN_SCORE = 0.7

function listBigrams({ content }: TurnKeys): Set<string> {
  const text = content.slice(0, MAX_SCORED_LENGTH)
  return new Set(Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2)))
}

function getSimilarity(first: Set<string>, second: Set<string>): number {
  const sharedCount = first.intersection(second).size
  return sharedCount / (first.size + second.size - sharedCount || 1)
}

/** Describes each unpaired turn. Its `position` is the number of paired turns before it. */
function describeCandidates(turns: Turn[], unpaired: Turn[], getKeys: KeyLookup) {
  const unpairedTurns = new Set(unpaired)
  const indexedTurns = [...turns.entries()].filter(([, turn]) => unpairedTurns.has(turn))
  return indexedTurns.map(([index, turn], unpairedCount) => ({
    turn,
    position: index - unpairedCount,
    bigrams: listBigrams(getKeys(turn)),
  }))
}

function matchBySimilarity(matcher: Matcher<Turn>, left: Turn[], right: Turn[], getKeys: KeyLookup): void {
  const unpaired = matcher.listUnpaired()
  if (unpaired.left.length * unpaired.right.length > MAX_SCORED_PAIRS) {
    for (const pair of zipLists(unpaired.left, unpaired.right)) matcher.addPair(pair.left, pair.right)
    return
  }
  const rightCandidates = describeCandidates(right, unpaired.right, getKeys)
  const scoredPairs = describeCandidates(left, unpaired.left, getKeys).flatMap((first) =>
    rightCandidates.map((second) => {
      const { context } = getKeys(first.turn)
      const contextScore = context && context === getKeys(second.turn).context ? 2 : 0
      const positionScore = first.position === second.position ? 1 : 0
      return { first, second, score: contextScore + positionScore + getSimilarity(first.bigrams, second.bigrams) }
    }),
  )
  for (const { first, second, score } of scoredPairs.toSorted((a, b) => b.score - a.score))
    if (score >= MIN_SCORE) matcher.addPair(first.turn, second.turn)
}

function matchGroup(left: Turn[], right: Turn[], getKeys: KeyLookup): Map<Turn, Turn> {
  const matcher = new Matcher(left, right)
  const passes: (keyof TurnKeys)[][] = [
    ['context', 'request', 'result'],
    ['context', 'request'],
    ['request', 'result'],
    ['request'],
  ]
  for (const names of passes) matcher.matchByKey((turn) => names.map((name) => getKeys(turn)[name]).join('\n'))
  matchBySimilarity(matcher, left, right, getKeys)
  return matcher.pairs
}

/** Returns the pairs in the order of `left`. A turn that only `right` has follows the turn that precedes it there. */
export function matchTurns(left: Turn[], right: Turn[], getKeys: KeyLookup): Pair<Turn>[] {
  const getGroup = (turn: Turn): string => getKeys(turn).group
  const rightGroups = Map.groupBy(right, getGroup)
  const rightByLeft = new Map(
    Map.groupBy(left, getGroup)
      .entries()
      .flatMap(([group, turns]) => matchGroup(turns, rightGroups.get(group) ?? [], getKeys)),
  )
  const pairedTurns = new Set(rightByLeft.values())
  const extraPairs = new Map<Turn | undefined, Pair<Turn>[]>()
  let precedingTurn: Turn | undefined
  for (const turn of right)
    if (pairedTurns.has(turn)) precedingTurn = turn
    else addToGroup(extraPairs, precedingTurn, { right: turn })
  const pairs = left.flatMap((turn) => {
    const rightTurn = rightByLeft.get(turn)
    return [{ left: turn, right: rightTurn }, ...((rightTurn && extraPairs.get(rightTurn)) ?? [])]
  })
  return [...(extraPairs.get(undefined) ?? []), ...pairs]
}

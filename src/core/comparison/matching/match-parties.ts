// Decides which party of one trace is which party of the other. Ids and ports alone do not say: a mock has its own.
import { parties } from '../../trace/format/record'
import type { Turn } from '../model/turn'
import { Matcher } from './matcher'

export interface Party {
  id: string
  /** The name in its card, or else the name that Baton knows it by. */
  cardName: string
  /** The turns that it received. */
  turns: Turn[]
}

const getRole = ({ turns }: Party): string =>
  turns.some(({ kind }) => kind === 'card' || kind === 'message') ? 'agent' : (turns[0]?.operation.split(' ')[0] ?? '')

/** Returns the id of the left party for the id of each right party. An unpaired party gets an id of its own. */
export function matchParties(
  left: Party[],
  right: Party[],
  getRequestKey: (turn: Turn) => string,
): Map<string, string> {
  const matcher = new Matcher(left, right)
  matcher.matchByKey(({ id, cardName }) => JSON.stringify([id, cardName]))
  matcher.matchByKey(({ cardName }) => cardName)
  matcher.matchByKey(({ id }) => id)
  matcher.matchByKey((party) => {
    const firstRequest = party.turns.find(({ kind }) => kind !== 'card')
    return firstRequest ? getRequestKey(firstRequest) : getRole(party)
  })
  matcher.matchByKey(getRole)
  const leftIdByRightId = new Map(right.map(({ id }) => [id, `right ${id}`]))
  for (const [leftParty, rightParty] of matcher.pairs) leftIdByRightId.set(rightParty.id, leftParty.id)
  return leftIdByRightId.set(parties.client, parties.client)
}

// Finds the recorded turn for a message in constant time.
import type { MessageRequest } from './message-request'
import { getFinalState, isSettled, type Turn, type TurnPosition } from './turns'

export type TurnLookup = (request: MessageRequest, position: TurnPosition) => Turn | undefined

const ANY_FORMAT = 'any'

/** From the most specific key to the least. Only the content and the task's earlier messages must be equal. */
function* listKeys(request: MessageRequest, { contextKey, taskKey }: TurnPosition): Generator<string> {
  for (const positionKey of [contextKey, taskKey])
    for (const metadataKey of [request.metadataKey, ''])
      for (const formatKey of [request.formatKey, ANY_FORMAT]) yield `${positionKey} ${metadataKey} ${formatKey}`
}

/** A turn that its caller interrupted ranks last. In another format, an error may not apply, so a result outranks it. */
function getRank(turn: Turn, key: string): number {
  const { error, end } = turn.exchange
  const wasAbandoned = (!end || end.failure?.cause === 'aborted') && !error && !isSettled(getFinalState(turn))
  if (turn.wasCanceled || wasAbandoned) return 0
  return error && key.endsWith(ANY_FORMAT) ? 1 : 2
}

/** Of several turns with the same key and rank, the last one is used. */
export function createTurnLookup(turns: Turn[]): TurnLookup {
  const turnByKey = new Map<string, Turn>()
  for (const turn of turns)
    for (const key of listKeys(turn.request, turn)) {
      const indexedTurn = turnByKey.get(key)
      if (!indexedTurn || getRank(turn, key) >= getRank(indexedTurn, key)) turnByKey.set(key, turn)
    }
  return (request, position) => {
    for (const key of listKeys(request, position)) {
      const turn = turnByKey.get(key)
      if (turn) return turn
    }
    return undefined
  }
}

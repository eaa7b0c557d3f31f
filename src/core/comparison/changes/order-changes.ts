import { parties } from '../../trace/format/record'
import type { Change } from '../model/comparison'
import type { Pair, Turn } from '../model/turn'

/** The order of a flow's branches, of nested calls and of outside callers can vary between runs. */
const isSentByUser = (turn: Turn | undefined): turn is Turn =>
  turn?.kind === 'message' && turn.caller === parties.client && !turn.nodeId && !turn.parent

/** Finds the messages that the user sent after the previous one in the left trace, and before it in the right. */
export function findOrderChanges(
  pairs: Pair<Turn>[],
  getRequestKey: (turn: Turn) => string,
): Map<Turn | undefined, Change> {
  const messagePairs = pairs.flatMap(({ left, right }) =>
    isSentByUser(left) && isSentByUser(right) ? [{ left, right }] : [],
  )
  const changes = new Map<Turn | undefined, Change>()
  for (const [index, { left, right }] of messagePairs.entries()) {
    const previous = messagePairs[index - 1]
    if (!previous || previous.left.endSeq > left.seq || right.endSeq > previous.right.seq) continue
    if (left.callee === previous.left.callee && getRequestKey(left) === getRequestKey(previous.left)) continue
    changes.set(left, {
      kind: 'order',
      path: '',
      left: {
        value: 'after',
        label: { en: 'Sent after the message above', zh: '在上一条消息之后发送' },
        seq: left.seq,
      },
      right: {
        value: 'before',
        label: { en: 'Sent before the message above', zh: '在上一条消息之前发送' },
        seq: right.seq,
      },
    })
  }
  return changes
}

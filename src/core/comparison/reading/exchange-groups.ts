// Groups the exchanges that belong to one turn. How many it takes depends on timing and caches.
import { addToGroup } from '../../common/grouping'
import { PROBE_TASK_ID } from '../../protocol/operations'
import type { Exchange } from '../../trace/exchange'
import { isSendExchange } from '../../trace/task-index'
import type { TaskHistory } from '../../trace/task-history'
import type { Trace } from '../../trace/trace'

const FOLLOWING_OPERATIONS = new Set(['get', 'subscribe', 'notify'])

export const isDiscoveryExchange = ({ call }: Exchange): boolean =>
  call?.operation === 'card' || call?.taskId === PROBE_TASK_ID

export const isFollowingExchange = ({ call }: Exchange): boolean => FOLLOWING_OPERATIONS.has(call?.operation ?? '')

function getGroupKey(exchange: Exchange, latestKeyByTask: Map<TaskHistory, string>): string {
  const { id, call, caller, callee, task } = exchange
  if (isDiscoveryExchange(exchange)) return `discovery ${callee}`
  if (!task || !isFollowingExchange(exchange)) {
    const messageId = isSendExchange(exchange) && call?.message?.messageId
    return messageId ? JSON.stringify([caller, callee, messageId]) : id
  }
  return latestKeyByTask.get(task) ?? id
}

/** Whether the agent accepted the message, so that another request with its id is not a second attempt. */
const isAccepted = (exchange: Exchange): boolean =>
  isSendExchange(exchange) && !!exchange.task?.statuses.some(({ problem }) => !problem)

/** A group is the search for one card, or a request with its repeated attempts and the polls for its task. */
export function groupExchanges(trace: Trace): Exchange[][] {
  const groups = new Map<string, Exchange[]>()
  const latestKeyByTask = new Map<TaskHistory, string>()
  for (const exchange of trace.exchanges) {
    const sharedKey = getGroupKey(exchange, latestKeyByTask)
    const isReusedId = isSendExchange(exchange) && groups.get(sharedKey)?.some(isAccepted)
    const key = isReusedId ? exchange.id : sharedKey
    addToGroup(groups, key, exchange)
    if (exchange.task && (isSendExchange(exchange) || isFollowingExchange(exchange)))
      latestKeyByTask.set(exchange.task, key)
  }
  return [...groups.values()]
}

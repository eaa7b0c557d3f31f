import { getRunSnapshot } from '../../../core/flow/run-snapshot'
import { isWaiting, type TaskState } from '../../../core/protocol/model'
import { parties } from '../../../core/trace/format/record'
import { isNamedByAddress } from '../../../core/trace/server-parties'
import type { Trace } from '../../../core/trace/trace'

export interface TraceSummary {
  /** The agents that received A2A calls, in order of first call: each one's id or host, or a watched one's card name. */
  agents: string[]
  /** The state of the run, or else of a waiting task, of the last task, or of the last exchange. */
  outcome: TaskState
  /** The time of the last record, in milliseconds since 1970. */
  lastActivity: number
}

function getOutcome(trace: Trace): TaskState {
  const run = getRunSnapshot(trace)
  if (run) return run.state
  // A delegated task is an implementation detail of the task that caused it.
  const tasks = trace.tasks.filter(({ exchanges }) => !exchanges[0]?.parent?.task)
  const states = tasks.map(({ statuses }) => statuses.at(-1)?.state ?? 'submitted')
  const taskState = states.find(isWaiting) ?? states.at(-1)
  if (taskState) return taskState
  const exchange = trace.exchanges.at(-1)
  if (!exchange) return 'unknown'
  if (!exchange.end) return 'working'
  return exchange.end.failure || exchange.error || (exchange.response?.status ?? 0) >= 400 ? 'failed' : 'completed'
}

export function summarizeTrace(trace: Trace): TraceSummary {
  const cardNames = new Map(trace.partyNames.map(({ id, name }) => [id, name.en]))
  const recipients = trace.exchanges
    .filter(({ call }) => call)
    .map(({ request, callee }) => (isNamedByAddress(request) ? (cardNames.get(callee) ?? callee) : callee))
  return {
    agents: [...new Set(recipients)].filter((party) => party !== parties.client),
    outcome: getOutcome(trace),
    lastActivity: Math.max(trace.header.t, trace.records.at(-1)?.t ?? 0),
  }
}

import { getRunSnapshot } from '../../../core/flow/run-snapshot'
import { isCauseInferred } from '../../../core/trace/exchange-summary'
import type { TaskHistory } from '../../../core/trace/task-history'
import type { Trace } from '../../../core/trace/trace'

/** The tasks whose output a flow passed to this one, through any conditions, joins and approvals between. */
function findHandoffSources(trace: Trace, taskHistory: TaskHistory, cursorSeq: number): TaskHistory[] {
  const steps = new Map(getRunSnapshot(trace, cursorSeq)?.steps.map((step) => [step.id, step]))
  const predecessorIds = new Set(steps.get(taskHistory.exchanges[0]?.request.step ?? '')?.after)
  const taskHistories: TaskHistory[] = []
  for (const id of predecessorIds) {
    const step = steps.get(id)
    if (step?.task) taskHistories.push(step.task)
    else for (const predecessorId of step?.after ?? []) predecessorIds.add(predecessorId)
  }
  return taskHistories
}

/** Returns the tasks that handed off to, delegated, or are referenced by `taskHistory`. */
export function getTaskLinks(
  trace: Trace,
  taskHistory: TaskHistory,
  cursorSeq: number,
): { relation: 'handedFrom' | 'delegatedBy' | 'inferredFrom' | 'refersTo'; other: TaskHistory }[] {
  const handoffSources = findHandoffSources(trace, taskHistory, cursorSeq)
  const [exchange] = taskHistory.exchanges
  const caller = exchange?.parent?.task
  const callerRelation = exchange && isCauseInferred(exchange) ? ('inferredFrom' as const) : ('delegatedBy' as const)
  const referencedTasks = (taskHistory.messages[0]?.message.referenceTaskIds ?? []).flatMap(
    (id) => trace.tasks.find((other) => other.id === id) ?? [],
  )
  return [
    ...handoffSources.map((other) => ({ relation: 'handedFrom' as const, other })),
    ...(caller ? [{ relation: callerRelation, other: caller }] : []),
    ...referencedTasks
      .filter((other) => !handoffSources.includes(other))
      .map((other) => ({ relation: 'refersTo' as const, other })),
  ]
}

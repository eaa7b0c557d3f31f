import { getPartsText, type TaskState } from '../../../core/protocol/model'
import type { Finding } from '../../../core/protocol/rules/finding'
import type { ToolPart } from '../../../core/protocol/tool-parts'
import { countThroughSeq } from '../../../core/trace/seq'
import type { TaskHistory, TaskSnapshot } from '../../../core/trace/task-history'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import type { Trace } from '../../../core/trace/trace'

/** Records are batched, because a task snapshot for each record of a fast stream is too slow. */
const REPORT_INTERVAL_MS = 30

export interface TaskProgressListener {
  /** Receives the whole text of the artifacts so far. An agent can replace text, so it may not extend the last. */
  onText?(text: string, reasoning?: string): void
  /** Receives each new status message until the task has an artifact. */
  onStatus?(state: TaskState, statusText: string): void
  /** Receives each new tool call and tool result. */
  onToolPart?(toolPart: ToolPart): void
  onFinding(finding: Finding): void
  /** Receives the task as soon as it has ended or waits for input. No `onText` call follows. */
  onSettled?(task: TaskSnapshot): void
}

/** Reports the progress of the task of the latest call that is added to `trace`. Returns the function that unsubscribes. */
export function subscribeToTaskProgress(trace: Trace, listener: TaskProgressListener): () => void {
  let lastStatusText = ''
  let reportedFindingCount = trace.findings.length
  const firstSeq = trace.records.length
  let timer: NodeJS.Timeout | undefined
  let reportedToolSeq = firstSeq - 1

  function findTaskHistory(): TaskHistory | undefined {
    const exchange = trace.exchanges.findLast(({ task, parent }) => task && !parent)
    return exchange && exchange.seq >= firstSeq ? exchange.task : undefined
  }

  function reportToolParts(): void {
    const entries = findTaskHistory()?.toolLog.entries ?? []
    for (const { seq, toolPart } of entries.slice(countThroughSeq(entries, reportedToolSeq, (entry) => entry.seq))) {
      listener.onToolPart?.(toolPart)
      reportedToolSeq = seq
    }
  }

  function reportProgress(): void {
    timer = undefined
    for (const finding of trace.findings.slice(reportedFindingCount)) listener.onFinding(finding)
    reportedFindingCount = trace.findings.length
    reportToolParts()

    if (!listener.onText && !listener.onStatus) return
    const taskHistory = findTaskHistory()
    const task = taskHistory && getTaskSnapshot(taskHistory)
    if (task?.state !== 'working' && task?.state !== 'submitted') return
    if (task.artifacts.length > 0) {
      listener.onText?.(task.text, task.reasoning)
      return
    }
    const statusText = getPartsText(task.statusMessage?.parts ?? [])
    if (!statusText || statusText === lastStatusText) return
    lastStatusText = statusText
    listener.onStatus?.(task.state, statusText)
  }

  const unsubscribe = trace.subscribe(() => {
    timer ??= setTimeout(reportProgress, REPORT_INTERVAL_MS)
  })
  return () => {
    unsubscribe()
    clearTimeout(timer)
    reportToolParts()
  }
}

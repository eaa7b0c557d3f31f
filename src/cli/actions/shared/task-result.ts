// The result that `send`, `chat` and the `task` commands share.
import type { JsonObject } from '../../../core/common/json'
import type { Artifact, FilePart, Message, TaskState } from '../../../core/protocol/model'
import { dedupeFindings, type Finding } from '../../../core/protocol/rules/finding'
import type { ToolPart } from '../../../core/protocol/tool-parts'
import type { TaskHistory, TaskSnapshot } from '../../../core/trace/task-history'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import type { Trace } from '../../../core/trace/trace'
import { toFindingJson, type FindingJson } from './finding-json'
import { subscribeToTaskProgress, type TaskProgressListener } from './task-progress'

/** Has `path` if the part was saved, and `error` if it was not. */
export interface SavedFile extends Pick<FilePart, 'filename' | 'url'> {
  path?: string
  error?: string
}

export interface TaskResult {
  task: TaskSnapshot
  findings: Finding[]
  /** One entry for each file part, if an output directory was given. */
  files?: SavedFile[]
  /** The `history` and `metadata` of the stored task. Only `getTask` sets them. */
  history?: Message[]
  metadata?: JsonObject
}

export interface TaskResultJson extends Pick<TaskResult, 'files' | 'history' | 'metadata'> {
  state: TaskState
  text: string
  reasoning?: string
  toolParts?: ToolPart[]
  taskId?: string
  contextId?: string
  statusMessage?: Message
  artifacts: Artifact[]
  findings: FindingJson[]
  error?: { kind: 'failed'; message: string }
}

/** Reports the progress in `trace` to `listener` until `followTask` settles, and returns the task at that time. */
export async function observeTask(
  trace: Trace,
  listener: TaskProgressListener | undefined,
  followTask: () => Promise<TaskHistory>,
): Promise<TaskSnapshot> {
  const unsubscribe = listener && subscribeToTaskProgress(trace, listener)
  const task = getTaskSnapshot(await followTask().finally(unsubscribe))
  listener?.onSettled?.(task)
  return task
}

export const createTaskResult = (task: TaskSnapshot, trace: Trace, firstFindingIndex = 0): TaskResult => ({
  task,
  findings: dedupeFindings(trace.findings.slice(firstFindingIndex)),
})

export function toTaskResultJson({ task, findings, files, history, metadata }: TaskResult): TaskResultJson {
  return {
    state: task.state,
    text: task.text,
    reasoning: task.reasoning,
    toolParts: task.toolParts,
    taskId: task.id,
    contextId: task.contextId,
    statusMessage: task.statusMessage,
    artifacts: task.artifacts,
    history,
    metadata,
    files,
    findings: findings.map(toFindingJson),
    error: task.problem && { kind: 'failed', message: task.problem.en },
  }
}

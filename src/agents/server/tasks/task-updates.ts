// Applies an agent's outputs to its task.
import { randomUUID } from 'node:crypto'
import {
  textPart,
  type AgentEvent,
  type Message,
  type Part,
  type Task,
  type TaskState,
} from '../../../core/protocol/model'
import { getIsoTimestamp } from '../../../core/common/iso-timestamp'
import type { Language, LocalizedText } from '../../../core/common/localized-text'
import type { AgentOutput } from '../../shared/agent-definition'
import { detectTaskLanguage } from '../../shared/text/language'
import type { CallerId } from '../access/caller'
import type { HostedTask, StoredTask, TimestampedStatus } from '../storage/stored-task'
import { createTimeOrderedId } from '../storage/time-ordered-id'
import { normalizePart } from './normalize'

export type TaskUpdate = Extract<AgentEvent, { kind: 'status-update' | 'artifact-update' }>

/** Returns a copy that later updates do not change, with only the last `historyLength` messages. */
export const copyTask = <T extends Task>(task: T, historyLength = Infinity): T => ({
  ...task,
  artifacts: task.artifacts.map((artifact) => ({ ...artifact, parts: artifact.parts.map((part) => ({ ...part })) })),
  history: task.history.slice(Math.max(0, task.history.length - historyLength)),
})

export const createStatus = (state: TaskState): TimestampedStatus => ({ state, timestamp: getIsoTimestamp() })

export const createAgentMessage = (parts: Part[], contextId: string, taskId?: string): Message => ({
  messageId: randomUUID(),
  role: 'agent',
  parts: parts.map(normalizePart),
  taskId,
  contextId,
})

export const createStatusWithMessage = (
  task: HostedTask,
  state: TaskState,
  parts: Part[],
): TimestampedStatus & { message: Message } => ({
  ...createStatus(state),
  message: createAgentMessage(parts, task.contextId, task.id),
})

/** `cause` is rendered in the language of the task's first message. */
export function createFailedStatus(
  task: HostedTask,
  cause: LocalizedText,
  language: Language = detectTaskLanguage(task.history),
): TimestampedStatus & { message: Message } {
  return createStatusWithMessage(task, 'failed', [textPart(cause[language])])
}

export function createTask(firstMessage: Message, owner: CallerId): StoredTask {
  const id = createTimeOrderedId()
  const { contextId = createTimeOrderedId() } = firstMessage
  const history = [{ ...firstMessage, taskId: id, contextId }]
  const task = { id, contextId, status: createStatus('submitted'), artifacts: [], history }
  return { task, memory: {}, owner, revision: 0 }
}

/** Returns the next revision of `stored`, with `status`, and with `message` appended to its history. */
export function createNextRevision(stored: StoredTask, status: TimestampedStatus, message?: Message): StoredTask {
  const { task, memory, owner, revision } = stored
  const history = message ? [...task.history, message] : task.history
  return { task: { ...task, status, history }, memory, owner, revision: revision + 1 }
}

export function applyStatus(task: HostedTask, status: TimestampedStatus): TaskUpdate {
  task.status = status
  return { kind: 'status-update', taskId: task.id, contextId: task.contextId, status }
}

/** Appended text is merged into the previous part, so the number of parts does not grow with each chunk. */
export function applyArtifactChunk(task: HostedTask, output: Extract<AgentOutput, { kind: 'artifact' }>): TaskUpdate {
  // An artifact must have at least one part, even in a chunk that only marks the end.
  const parts = output.parts.length > 0 ? output.parts.map(normalizePart) : [textPart('')]
  const chunk = { artifactId: output.id, name: output.name || undefined, metadata: output.metadata, parts }
  const existingArtifact = task.artifacts.findLast((artifact) => artifact.artifactId === output.id)
  if (existingArtifact) {
    if (output.name !== undefined) existingArtifact.name = chunk.name
    if (output.metadata) existingArtifact.metadata = { ...existingArtifact.metadata, ...output.metadata }
    if (output.replace) existingArtifact.parts = []
    for (const part of parts) appendPart(existingArtifact.parts, part)
  } else task.artifacts.push({ ...chunk, parts: parts.map((part) => ({ ...part })) })
  return {
    kind: 'artifact-update',
    taskId: task.id,
    contextId: task.contextId,
    artifact: chunk,
    append: !!existingArtifact && !output.replace,
    lastChunk: output.last ?? false,
  }
}

function appendPart(parts: Part[], part: Part): void {
  const lastPart = parts.at(-1)
  if (lastPart && part.kind === 'text' && !part.text) return
  if (lastPart?.kind === 'text' && part.kind === 'text' && !part.metadata && lastPart.mediaType === part.mediaType)
    lastPart.text += part.text
  else parts.push({ ...part })
}

// Appends an agent's events to a `TaskHistory`. Nothing is overwritten, so the state at any earlier seq stays readable.
import { addToGroup } from '../common/grouping'
import { isFinished, isWaiting, getPartsText } from '../protocol/model'
import type { AgentEvent, Artifact, Message, Part, Task, TaskStatus } from '../protocol/model'
import { isReasoningPart, removeReasoningParts } from '../protocol/reasoning'
import { addProgressText } from './progress-log'
import { appendReplyMessage, createStreamedReply, type StreamedReply } from './streamed-reply'
import type { ArtifactRevision, StatusEntry, TaskHistory } from './task-history'
import { appendText, createTextLog } from './text-log'
import { addToolParts } from './tool-log'

export function addStatusEntry(taskHistory: TaskHistory, entry: StatusEntry): void {
  if (taskHistory.path.at(-1)?.state !== entry.state) taskHistory.path.push(entry)
  taskHistory.statuses.push(entry)
  taskHistory.lastSeq = entry.seq
}

export function addMessage(taskHistory: TaskHistory, seq: number, message: Message): void {
  const last = taskHistory.messages.at(-1)?.message
  // Every snapshot of a waiting task repeats its question.
  if (message.role === 'agent' && last?.role === 'agent' && getPartsText(last.parts) === getPartsText(message.parts))
    return
  taskHistory.messages.push({ seq, message })
  taskHistory.lastSeq = seq
}

/** Moves the reasoning of `message` to `taskHistory.reasoning`. Set `mayRepeat` unless `message` is a delta. */
function extractReasoning(taskHistory: TaskHistory, seq: number, message: Message, mayRepeat: boolean): Message {
  if (!message.parts.some(isReasoningPart)) return message
  const text = getPartsText(message.parts.filter(isReasoningPart))
  if (!mayRepeat || !taskHistory.reasoning.text.endsWith(text)) appendText(taskHistory.reasoning, seq, text)
  return { ...message, parts: removeReasoningParts(message.parts) }
}

export function addStatus(taskHistory: TaskHistory, seq: number, status: TaskStatus, isSnapshot: boolean): void {
  const { state } = status
  const mayRepeat = isSnapshot || state !== 'working'
  // Some agents echo the prompt in their first status.
  const message =
    status.message?.role === 'agent' ? extractReasoning(taskHistory, seq, status.message, mayRepeat) : undefined
  addStatusEntry(taskHistory, { seq, state, message })
  if (!message) return
  addToolParts(taskHistory.toolLog, seq, message.parts, mayRepeat)
  const text = getPartsText(message.parts)
  if (isWaiting(state)) addMessage(taskHistory, seq, message)
  else if (state === 'working' && !(isSnapshot && taskHistory.progress.current.textLog.text.endsWith(text)))
    addProgressText(taskHistory.progress, seq, text)
}

const hasSameMetadata = (a: Part, b: Part): boolean =>
  a.metadata === b.metadata || JSON.stringify(a.metadata) === JSON.stringify(b.metadata)

/** Consecutive text parts with equal metadata are merged into one `TextLog`. */
function addPart({ parts }: ArtifactRevision, seq: number, part: Part): void {
  if (part.kind !== 'text') {
    parts.push({ seq, part })
    return
  }
  const lastEntry = parts.at(-1)
  let textLog = lastEntry?.textLog && hasSameMetadata(lastEntry.part, part) ? lastEntry.textLog : undefined
  if (!textLog) {
    textLog = createTextLog()
    parts.push({ seq, part, textLog })
  }
  appendText(textLog, seq, part.text)
}

function addArtifact(
  taskHistory: TaskHistory,
  seq: number,
  artifact: Artifact,
  append: boolean,
  lastChunk = false,
): void {
  let revision = append ? taskHistory.artifacts.get(artifact.artifactId)?.at(-1) : undefined
  if (!revision) {
    const { parts: _parts, ...attributes } = artifact
    revision = { seq, attributes, isContinuation: append, parts: [] }
    addToGroup(taskHistory.artifacts, artifact.artifactId, revision)
  }
  for (const part of artifact.parts) addPart(revision, seq, part)
  addToolParts(taskHistory.toolLog, seq, artifact.parts, true)
  if (lastChunk) revision.lastChunkSeq ??= seq
  taskHistory.lastSeq = seq
}

function addSnapshot(taskHistory: TaskHistory, seq: number, { status, artifacts, history }: Task): void {
  for (const { role, parts } of history) if (role === 'agent') addToolParts(taskHistory.toolLog, seq, parts, true)
  // Some agents store each chunk as one more artifact with the same id.
  for (const artifact of artifacts)
    addArtifact(taskHistory, seq, artifact, taskHistory.artifacts.get(artifact.artifactId)?.at(-1)?.seq === seq)
  // Some agents leave their answer, or their question, only in the history. A canceled task has neither, and its history
  // can end with the question that it was waiting on.
  const mayHaveReply = status.state !== 'canceled' && (isFinished(status.state) || isWaiting(status.state))
  const last = history.at(-1)
  const isOnlyInHistory =
    mayHaveReply && !status.message && taskHistory.artifacts.size === 0 && !taskHistory.progress.current.textLog.text
  addStatus(taskHistory, seq, isOnlyInHistory && last ? { ...status, message: last } : status, true)
}

/** Returns undefined unless `message` continues an earlier Message reply. */
function continueReply({ statuses, id }: TaskHistory, seq: number, message: Message): StreamedReply | undefined {
  const previous = id === message.taskId ? statuses.at(-1) : undefined
  if (previous?.state !== 'completed' || !previous.message || statuses[0]?.state !== 'completed') return undefined
  const reply = previous.streamedReply ?? createStreamedReply(previous.seq, previous.message)
  appendReplyMessage(reply, seq, message)
  return reply
}

export type TaskEvent = Extract<AgentEvent, { kind: 'task' | 'message' | 'status-update' | 'artifact-update' }>

export function addEvent(taskHistory: TaskHistory, seq: number, event: TaskEvent): void {
  switch (event.kind) {
    case 'task':
      return addSnapshot(taskHistory, seq, event.task)
    case 'status-update':
      return addStatus(taskHistory, seq, event.status, false)
    case 'artifact-update':
      return addArtifact(taskHistory, seq, event.artifact, event.append, event.lastChunk)
    case 'message': {
      const { message } = event
      const state = taskHistory.statuses.at(-1)?.state
      if (message.role === 'user' && message.messageId === taskHistory.messages.at(-1)?.message.messageId) return
      // A Message in the stream of a running task is a progress update, not the result.
      if (state === 'submitted' || state === 'working')
        return addStatus(taskHistory, seq, { state: 'working', message }, false)
      const reply = extractReasoning(taskHistory, seq, message, false)
      addMessage(taskHistory, seq, reply)
      addToolParts(taskHistory.toolLog, seq, reply.parts, false)
      return addStatusEntry(taskHistory, {
        seq,
        state: 'completed',
        message: reply,
        streamedReply: continueReply(taskHistory, seq, reply),
      })
    }
  }
}

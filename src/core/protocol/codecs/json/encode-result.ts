import type { JsonObject } from '../../../common/json'
import { isFinished, isWaiting, type AgentEvent, type Operation } from '../../model'
import { encodeArtifact, encodeKind, encodeMessage, encodeStatus, encodeTask } from './encode-objects'
import { wrapperFieldByKind, type JsonFormat } from './format'

type TaskEvent = Extract<AgentEvent, { kind: keyof typeof wrapperFieldByKind }>

/** Encodes `event` as the result of `operation`, without the binding's envelope. */
export function encodeResult(event: AgentEvent, operation: Operation, format: JsonFormat): unknown {
  switch (event.kind) {
    case 'card':
    case 'result':
      return event.json
    case 'error':
      // Each binding has its own error body, so an error has no result.
      return undefined
    case 'task-list': {
      const { nextPageToken, pageSize, totalSize, includesArtifacts } = event
      const tasks = event.tasks.map((task) => encodeTask(task, format))
      // When artifacts were requested, a task that has none has an empty list (1.0 §3.1.4).
      if (includesArtifacts) for (const task of tasks) task.artifacts ??= []
      return { tasks, nextPageToken, pageSize, totalSize }
    }
    default: {
      const json = encodeTaskEvent(event, format)
      const isUnwrapped = format.hasKindField || operation === 'get' || operation === 'cancel'
      if (isUnwrapped) return json
      // A computed key in an object literal is several times slower, and this runs for each chunk.
      const wrapper: JsonObject = {}
      wrapper[wrapperFieldByKind[event.kind]] = json
      return wrapper
    }
  }
}

function encodeTaskEvent(event: TaskEvent, format: JsonFormat): JsonObject {
  if (event.kind === 'task') return encodeTask(event.task, format)
  if (event.kind === 'message') return encodeMessage(event.message, format)
  const kind = encodeKind(event.kind, format)
  if (event.kind === 'status-update') {
    const { state } = event.status
    const isFinal = event.final ?? (isFinished(state) || isWaiting(state))
    return { ...event, kind, status: encodeStatus(event.status, format), final: format.isCurrent ? undefined : isFinal }
  }
  const json: JsonObject = { ...event, kind, artifact: encodeArtifact(event.artifact, format) }
  if (format.hasKindField) return json
  // ProtoJSON omits a boolean field that is false.
  json.append ||= undefined
  json.lastChunk ||= undefined
  return json
}

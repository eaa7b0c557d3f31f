// Collects the values that differ in every run: generated ids, the time, and the addresses of the parties.
import { tryParseJson } from '../../common/json'
import { readArray, readObject, readString } from '../../common/json-fields'
import type { AgentEvent, Message, TaskStatus } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import { parseServerAddress } from '../../trace/server-address'
import type { Trace } from '../../trace/trace'

export interface RunValues {
  ids: Set<string>
  /** Each minute since 1970 in which a record was written or an agent stamped a status. */
  minutes: Set<number>
  /** The `authority` of each server that was called. */
  authorities: Set<string>
}

export const getMinute = (time: number): number => Math.floor(time / 60_000)

/** A UUID, or a long hexadecimal number with at least one letter. */
export const OPAQUE_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![\da-f])(?=\d*[a-f])[\da-f]{16,}/gi

function addIds({ ids }: RunValues, ...candidates: (string | undefined)[]): void {
  for (const id of candidates) if (id) ids.add(id)
}

/** Frameworks put their own session and invocation ids in metadata. */
function addMetadataIds(values: RunValues, metadata: unknown): void {
  if (metadata) for (const [id] of JSON.stringify(metadata).matchAll(OPAQUE_ID)) addIds(values, id)
}

function addMessage(values: RunValues, { messageId, taskId, contextId }: Message): void {
  addIds(values, messageId, taskId, contextId)
}

function addAgentMessage(values: RunValues, message: Message): void {
  addMessage(values, message)
  if (message.role === 'agent') for (const { metadata } of [message, ...message.parts]) addMetadataIds(values, metadata)
}

function addStatus(values: RunValues, { timestamp, message }: TaskStatus): void {
  if (timestamp) values.minutes.add(getMinute(Date.parse(timestamp)))
  if (message) addAgentMessage(values, message)
}

function addEvent(values: RunValues, event: AgentEvent | undefined): void {
  if (event?.kind === 'message') addAgentMessage(values, event.message)
  if (event?.kind === 'status-update') addStatus(values, event.status)
  if (event?.kind === 'result') addIds(values, readString(readObject(event.json)?.id))
  const listedTasks = event?.kind === 'task-list' ? event.tasks : []
  for (const task of event?.kind === 'task' ? [event.task] : listedTasks) {
    addIds(values, task.id, task.contextId, ...task.artifacts.map(({ artifactId }) => artifactId))
    addMetadataIds(values, task.metadata)
    addStatus(values, task.status)
    for (const message of task.history) addAgentMessage(values, message)
  }
}

function addExchange(values: RunValues, trace: Trace, { id, call, request, parent, chunks }: Exchange): void {
  addIds(values, id, request.step, call?.taskId)
  const address = parseServerAddress(request.url)
  if (address) values.authorities.add(address.authority)
  if (call?.message) addMessage(values, call.message)
  // The metadata of a top-level message is the user's input.
  if (parent) addMetadataIds(values, call?.message?.metadata)
  if (request.protocol === 'model')
    for (const message of readArray(readObject(tryParseJson(request.body))?.messages))
      addIds(values, readString(readObject(message)?.tool_call_id))
  if (!call) return
  for (const seq of chunks)
    if (trace.getSummaryAt(seq)?.kind !== 'artifact-update') addEvent(values, trace.getEventAt(seq))
}

function addArtifacts(values: RunValues, { tasks }: Trace): void {
  for (const { id, contextId, artifacts, toolLog } of tasks) {
    addIds(values, id, contextId)
    for (const { toolPart } of toolLog.entries) addIds(values, toolPart.id)
    for (const { attributes, parts } of artifacts.values().flatMap((revisions) => revisions)) {
      addIds(values, attributes.artifactId)
      addMetadataIds(values, attributes.metadata)
      for (const { part } of parts) addMetadataIds(values, part.metadata)
    }
  }
}

/** The values of all `traces` are pooled, because a mock repeats values from the run that it was recorded in. */
export function collectRunValues(traces: Trace[]): RunValues {
  const values: RunValues = { ids: new Set(), minutes: new Set(), authorities: new Set() }
  for (const trace of traces) {
    addIds(values, trace.header.id)
    for (const { t } of trace.records) values.minutes.add(getMinute(t))
    for (const exchange of trace.exchanges) addExchange(values, trace, exchange)
    addArtifacts(values, trace)
  }
  values.minutes.delete(NaN)
  return values
}

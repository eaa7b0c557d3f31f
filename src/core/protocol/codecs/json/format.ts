// The JSON representations of the protocol's objects. Encoders leave absent fields undefined, which
// JSON.stringify omits.
import { isObject, type JsonObject } from '../../../common/json'
import type { Part, TaskState } from '../../model'

export interface JsonFormat {
  /** Whether this is the 1.0 format, which has no `kind` and no `final`, and has flat push configurations. */
  isCurrent: boolean
  /** Whether each object has a `kind` discriminator. If not, a field named after the kind wraps each event. */
  hasKindField: boolean
  /** Whether the value of a data part is nested in a second field named `data`. */
  wrapsDataPart: boolean
  hasReferenceTaskIds: boolean
  /** The field of a message that contains its parts. */
  partsField: 'parts' | 'content'
  /** The field of a send configuration that contains the push configuration. */
  pushConfigField: string
  encodePart(part: Part): JsonObject
  encodeState(state: TaskState): string
}

/** The field that wraps each kind of event in ProtoJSON (1.0 §3.2.3). */
export const wrapperFieldByKind = {
  'artifact-update': 'artifactUpdate',
  'status-update': 'statusUpdate',
  task: 'task',
  message: 'message',
} as const

const protoStateNames: Record<TaskState, string> = {
  submitted: 'TASK_STATE_SUBMITTED',
  working: 'TASK_STATE_WORKING',
  'input-required': 'TASK_STATE_INPUT_REQUIRED',
  'auth-required': 'TASK_STATE_AUTH_REQUIRED',
  completed: 'TASK_STATE_COMPLETED',
  failed: 'TASK_STATE_FAILED',
  canceled: 'TASK_STATE_CANCELED',
  rejected: 'TASK_STATE_REJECTED',
  unknown: 'TASK_STATE_UNSPECIFIED',
}

export const toProtoState = (state: TaskState): string => protoStateNames[state]

/** Before 1.0, the value of a data part must be an object. */
const toLegacyData = (data: unknown): JsonObject => (isObject(data) ? data : { value: data })

/** ProtoJSON of 1.0, used by every binding. */
export const currentFormat: JsonFormat = {
  isCurrent: true,
  hasKindField: false,
  wrapsDataPart: false,
  hasReferenceTaskIds: true,
  partsField: 'parts',
  pushConfigField: 'taskPushNotificationConfig',
  encodePart(part) {
    const { mediaType, metadata } = part
    if (part.kind === 'text') return { text: part.text, mediaType, metadata }
    if (part.kind === 'data') return { data: part.data, mediaType, metadata }
    return { raw: part.bytes, url: part.url, filename: part.filename, mediaType, metadata }
  },
  encodeState: toProtoState,
}

/** JSON-RPC in 0.2.5 and 0.3. */
export const legacyRpcFormat: JsonFormat = {
  isCurrent: false,
  hasKindField: true,
  wrapsDataPart: false,
  hasReferenceTaskIds: true,
  partsField: 'parts',
  pushConfigField: 'pushNotificationConfig',
  encodePart(part) {
    const { kind, mediaType, metadata } = part
    if (kind === 'text') return { kind, text: part.text, metadata }
    if (kind === 'data') return { kind, data: toLegacyData(part.data), metadata }
    return { kind, file: { bytes: part.bytes, uri: part.url, name: part.filename, mimeType: mediaType }, metadata }
  },
  encodeState: (state) => state,
}

/** ProtoJSON of 0.3, used by REST. */
export const legacyRestFormat: JsonFormat = {
  isCurrent: false,
  hasKindField: false,
  wrapsDataPart: true,
  // The 0.3 proto has no such field, and its parsers reject unknown fields.
  hasReferenceTaskIds: false,
  partsField: 'content',
  pushConfigField: 'pushNotification',
  encodePart(part) {
    // The proto gained `metadata` after 0.3.0. An older server ignores or rejects it.
    const { metadata } = part
    if (part.kind === 'text') return { text: part.text, metadata }
    if (part.kind === 'data') return { data: { data: toLegacyData(part.data) }, metadata }
    return { file: { fileWithBytes: part.bytes, fileWithUri: part.url, mimeType: part.mediaType }, metadata }
  },
  encodeState: (state) => (state === 'canceled' ? 'TASK_STATE_CANCELLED' : toProtoState(state)),
}

/** ProtoJSON of 0.3, used by gRPC. It also has a file's name, because a server skips a binary field that it lacks. */
export const legacyGrpcFormat: JsonFormat = {
  ...legacyRestFormat,
  encodePart(part) {
    const json = legacyRestFormat.encodePart(part)
    return part.kind === 'file' ? { ...json, file: { ...(json.file as JsonObject), name: part.filename } } : json
  },
}

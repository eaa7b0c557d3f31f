// The model shared by every protocol version. Field names and enum values follow 0.3.
import type { JsonNumber } from '../common/json-number'
import type { JsonObject } from '../common/json'

export const taskStates = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'failed',
  'canceled',
  'rejected',
  'unknown',
] as const
export type TaskState = (typeof taskStates)[number]

export const isFinished = (state: TaskState): boolean =>
  state === 'completed' || state === 'failed' || state === 'canceled' || state === 'rejected'

export const isWaiting = (state: TaskState): boolean => state === 'input-required' || state === 'auth-required'

export const versions = ['1.0', '0.3', '0.2.5', '0.1'] as const
export type Version = (typeof versions)[number]

export const bindings = ['JSONRPC', 'HTTP+JSON', 'GRPC'] as const
export type Binding = (typeof bindings)[number]

export const operations = [
  'card',
  'extended-card',
  'send',
  'stream',
  'get',
  'list',
  'cancel',
  'subscribe',
  'push-set',
  'push-get',
  'push-list',
  'push-delete',
  // A push notification from an agent to a webhook. The event is in the request body.
  'notify',
  'unknown',
] as const
export type Operation = (typeof operations)[number]

export interface TextPart {
  kind: 'text'
  text: string
  mediaType?: string
  metadata?: JsonObject
}
export interface DataPart {
  kind: 'data'
  data: unknown
  mediaType?: string
  metadata?: JsonObject
}
export interface FilePart {
  kind: 'file'
  /** Base64. A file has either this or `url`. */
  bytes?: string
  url?: string
  filename?: string
  mediaType?: string
  metadata?: JsonObject
}
export type Part = TextPart | DataPart | FilePart

export const textPart = (text: string): TextPart => ({ kind: 'text', text })

export const getPartsText = (parts: readonly Part[]): string =>
  parts.map((part) => (part.kind === 'text' ? part.text : '')).join('')

export interface Message {
  messageId: string
  role: 'user' | 'agent'
  parts: Part[]
  taskId?: string
  contextId?: string
  referenceTaskIds?: string[]
  extensions?: string[]
  metadata?: JsonObject
}

export interface Artifact {
  artifactId: string
  name?: string
  description?: string
  parts: Part[]
  metadata?: JsonObject
}

export interface TaskStatus {
  state: TaskState
  message?: Message
  timestamp?: string
}

export interface Task {
  id: string
  contextId?: string
  status: TaskStatus
  artifacts: Artifact[]
  history: Message[]
  metadata?: JsonObject
}

/** An error response: a JSON-RPC error, a REST error body, a gRPC status, or only an HTTP status. */
export interface AgentError {
  /** The JSON-RPC code; a REST error is mapped to the equivalent code. */
  code?: number
  /** The HTTP status, or the one that `grpcStatus` is equivalent to. */
  status?: number
  /** The name of the gRPC status, such as `NOT_FOUND`. */
  grpcStatus?: string
  message: string
  data?: unknown
}

interface TaskUpdateIds {
  taskId?: string
  contextId?: string
}

/** A decoded response body, or one decoded event of a stream. */
export type AgentEvent =
  | { kind: 'task'; task: Task }
  | { kind: 'message'; message: Message }
  | ({ kind: 'status-update'; status: TaskStatus; final?: boolean } & TaskUpdateIds)
  | ({ kind: 'artifact-update'; artifact: Artifact; append: boolean; lastChunk: boolean } & TaskUpdateIds)
  /** `pageSize`, `totalSize` and `includesArtifacts` are set by a server, and are not decoded. */
  | {
      kind: 'task-list'
      tasks: Task[]
      nextPageToken?: string
      pageSize?: number
      totalSize?: number
      includesArtifacts?: boolean
    }
  | { kind: 'card'; json: JsonObject }
  | { kind: 'error'; error: AgentError }
  /** A result that stays JSON, such as a push configuration. */
  | { kind: 'result'; json: unknown }

/** The operation, version and binding of a request, detected from its URL, headers and body. */
export interface Call {
  operation: Operation
  /** The method as sent: `SendMessage`, `message/send`, `POST /message:send`. */
  method: string
  version: Version
  binding: Binding
  rpcId?: string | JsonNumber | null
  taskId?: string
  message?: Message
}

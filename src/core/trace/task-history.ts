import type { Artifact, Message, Part, TaskState } from '../protocol/model'
import type { LocalizedText } from '../common/localized-text'
import type { ToolPart } from '../protocol/tool-parts'
import type { Exchange } from './exchange'
import type { ProgressLog } from './progress-log'
import type { StreamedReply } from './streamed-reply'
import type { TextLog } from './text-log'
import type { ToolLog } from './tool-log'

/** One version of an artifact, from the record that created or replaced it until the next replacement. */
export interface ArtifactRevision {
  seq: number
  attributes: Omit<Artifact, 'parts'>
  /** True if an append created it. Its text then continues the previous artifact's text. */
  isContinuation: boolean
  /** The record that had `lastChunk: true`. */
  lastChunkSeq?: number
  parts: { seq: number; part: Part; textLog?: TextLog }[]
}

export interface StatusEntry {
  seq: number
  state: TaskState
  message?: Message
  /** Set if `message` continues earlier Messages, and so is only the last fragment of the reply. */
  streamedReply?: StreamedReply
  /** Set when the client, not the agent, ended the attempt: the send was rejected or not delivered. */
  problem?: LocalizedText
}

/** The first lost event that no stored task has replaced, as of `seq`. */
export interface GapEntry {
  seq: number
  artifactsGapSeq?: number
  /** Separate from `artifactsGapSeq`, because a stored task need not contain its `working` messages. */
  progressGapSeq?: number
}

/**
 * One task's history across all of its exchanges. It is created for the request, before the agent has returned a task
 * id. Read it with `getTaskSnapshot`.
 */
export interface TaskHistory {
  /** Its index in `trace.tasks`. */
  key: number
  seq: number
  /** The last record that changed it. */
  lastSeq: number
  from: string
  to: string
  id?: string
  contextId?: string
  exchanges: Exchange[]
  statuses: StatusEntry[]
  /** The statuses that changed the state. */
  path: StatusEntry[]
  /** The client's messages, and the agent's questions and Message replies. */
  messages: { seq: number; message: Message }[]
  /** The last of `artifactSets`. */
  artifacts: Map<string, ArtifactRevision[]>
  /** A set is added when a stored task replaces the artifacts of a stream that lost an event. */
  artifactSets: { seq: number; artifacts: Map<string, ArtifactRevision[]> }[]
  /** The `working` messages, joined. */
  progress: ProgressLog
  /** The reasoning parts of the agent's messages, which are stored without them. */
  reasoning: TextLog
  toolLog: ToolLog
  gaps: GapEntry[]
}

/** The state of a task at one seq. */
export interface TaskSnapshot {
  id?: string
  contextId?: string
  /**
   * A Message reply counts as `completed`, and a rejected send as `failed`. A result that lacks a lost event is
   * `unknown`.
   */
  state: TaskState
  /**
   * The first of these that exists: a waiting task's question, the artifacts' text, the last status message or the
   * Message reply, and the `working` messages.
   */
  text: string
  /** The parts that `text` was taken from, and the accompanying file and data parts. */
  parts: Part[]
  artifacts: Artifact[]
  /** The text of the parts that are marked as reasoning. No other field contains those parts. */
  reasoning?: string
  /** The tool calls and results that the agent has reported, in order. Undefined if there are none. */
  toolParts?: ToolPart[]
  /** The message of the latest status. */
  statusMessage?: Message
  /** Each change of state. */
  path: { seq: number; state: TaskState }[]
  messages: Message[]
  /** Why it failed, was rejected or could not be sent. */
  problem?: LocalizedText
}

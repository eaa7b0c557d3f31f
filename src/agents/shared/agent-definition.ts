// The types of an agent: its definition, its input for one turn, and its outputs.
import type { IncomingMessage } from 'node:http'
import type { Express } from 'express'
import type { Message, Part, TaskState } from '../../core/protocol/model'
import type { AgentAddress } from '../../core/client/connection/agent-address'
import type { JsonObject } from '../../core/common/json'
import type { Language, LocalizedText } from '../../core/common/localized-text'
import type { ExchangeFailure, TrafficProtocol } from '../../core/trace/format/record'
import type { KnownCredential } from '../../core/trace/masking/echo-finder'
import type { RecordingTransport } from '../../core/trace/recording/transport'

/** A value that `answer` yields. The task completes when `answer` returns, and fails with the cause when it throws. */
export type AgentOutput =
  /** Moves the task to `working`. */
  | { kind: 'progress'; text?: string }
  /** Creates the artifact, or appends to it when `id` has been yielded before. `replace` discards its earlier parts. */
  | {
      kind: 'artifact'
      id: string
      parts: Part[]
      name?: string
      metadata?: JsonObject
      last?: boolean
      replace?: boolean
    }
  /** Ends the turn in `input-required`. The client's next message calls `answer` again. */
  | { kind: 'ask'; parts: Part[]; state?: 'input-required' | 'auth-required' }
  | { kind: 'reject'; text: string }
  | { kind: 'cancel'; text: string }
  /** Replaces `turn.memory` for the task's later turns. It survives a restart and is never sent to a client. */
  | { kind: 'remember'; memory: JsonObject }

/** A recorded MCP request that is not sent over HTTP. Call one of the two methods. */
export interface LocalCall {
  respond(message: object): void
  fail(failure: ExchangeFailure): void
}

/** The clients for an agent's outbound requests, which are recorded as children of the request being served. */
export interface OutboundClients {
  /** `credentials` are masked in the records, in addition to those that their position reveals. */
  fetch(protocol: TrafficProtocol, to: string, credentials?: KnownCredential[]): typeof fetch
  /** Records a request to a child process or to a tool in this process. It sends nothing. */
  recordLocalCall(request: { to: string; url: string; message: object }): LocalCall
  /** A transport for outbound A2A calls. Its trace holds only the calls made through it. */
  wire(): RecordingTransport
  /**
   * Returns the text that the caller may receive for the error `cause`. If a student's request started the call chain,
   * that is a fixed text, and `cause` is recorded in the trace. For any other caller it is `cause`.
   */
  redactError(cause: LocalizedText): LocalizedText
  /** True when an outbound call of this same agent caused the request, so delegating again would loop forever. */
  reentered: boolean
}

/** The text of another task of this agent. Messages and artifacts that have no text are omitted. */
export interface EarlierTask {
  id: string
  state: TaskState
  /** The time of the last status change, in ISO 8601 format. */
  timestamp: string
  /** Whether the incoming message names this task in `referenceTaskIds`. */
  isReferenced: boolean
  messages: { role: Message['role']; text: string }[]
  artifacts: { id: string; name?: string; text: string }[]
  memory: JsonObject
  /** Whether a size limit removed any text, or `memory`. */
  isTruncated: boolean
}

export interface Turn {
  message: Message
  /** The text parts of `message`, joined. */
  text: string
  /** The task's earlier messages, from the user and the agent. */
  history: Message[]
  memory: JsonObject
  taskId: string
  contextId: string
  /**
   * Reads the caller's finished and waiting tasks that have this `contextId` or are in `referenceTaskIds`, oldest
   * first. It returns at most 20 tasks and 64,000 characters, and prefers referenced tasks, then recent ones.
   */
  getEarlierTasks(): Promise<EarlierTask[]>
  /** The language in the request's `Accept-Language` header. The window sends its own. */
  preferredLanguage?: Language
  /** Aborted on cancel and when the agent stops. */
  signal: AbortSignal
  outlet: OutboundClients
  services: AgentContext
}

export interface AgentDefinition {
  id: string
  /** The name shown in the window's agent list. */
  title: LocalizedText
  /** The preferred port. When it is 0 or in use, a free port is chosen. */
  port: number
  /** The path of the JSON-RPC endpoint. The default is `/`. */
  rpcPath?: string
  card: {
    name: string
    description: string
    streaming: boolean
    skills: { id: string; name: string; description: string; tags: string[]; examples?: string[] }[]
    inputModes?: string[]
    outputModes?: string[]
  }
  /** Replaces the card's texts when a request's `Accept-Language` prefers Chinese. `skills` is keyed by skill id. */
  chineseCard?: {
    name?: string
    description: string
    skills: Record<string, { name: string; description: string; examples?: string[] }>
  }
  /** Also serve the non-standard requests of a popular tutorial's client, at `/jsonrpc`. */
  tutorialDialect?: boolean
  answer(turn: Turn): AsyncIterable<AgentOutput>
  /** Called first for a message with no `taskId`. If it returns parts, they are sent as a Message and no task is created. */
  reply?(message: Message): Part[] | undefined
  /** Called when a task is canceled while it waits for input, and so has no running turn to abort. */
  cancelWaiting?(turn: Omit<Turn, 'message' | 'text'>): Promise<void>
  /** Called once the agent listens on `port`. It resolves to a function that is called when the agent stops. */
  start?(context: { services: AgentContext; port: number }): Promise<() => Promise<void>>
  /** Registers additional express routes. `request.body` holds the parsed JSON; `getOutlet` returns a request's clients. */
  routes?(app: Express, context: { services: AgentContext; getOutlet(request: IncomingMessage): OutboundClients }): void
}

export interface ModelConfig {
  baseUrl: string
  chatPath: string
  model: string
  apiKey?: string
}

export interface SearchConfig {
  apiKey: string
  baseUrl?: string
}

/** `turn.services`. Each getter reads the current settings, so a changed setting needs no restart. */
export interface AgentContext {
  getModelConfig(): ModelConfig | undefined
  getSearchConfig(): SearchConfig | undefined
  getLibraryDirectories(): string[]
  /** The paths of the user's orders and policy. An empty path selects the built-in sample. */
  getAfterSalesFiles(): { ordersFile: string; policyFile: string }
  /** Resolves an agent id or URL, and starts the agent if it is hosted and the user has not stopped it. */
  locateAgent(agent: string): Promise<AgentAddress>
  resourcesDir: string
  /** The directory that stores the search indexes of notes. Without it, they are only in memory. */
  notesIndexDir?: string
}

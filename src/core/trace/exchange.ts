import type { AgentError, AgentEvent, Call, TaskState } from '../protocol/model'
import type { EndRecord, RequestRecord, ResponseRecord } from './format/record'
import type { TaskHistory } from './task-history'

/** Who called whom, and why. A party's id is named by `getPartyName`, with `trace.partyNames` among the agents. */
export interface ExchangeCause {
  /** `request.from`, unless that is `outside`: then an agent of the trace, one outside caller, or `unknown`. */
  caller: string
  /** `request.to`, with one id for all the addresses of a party. */
  callee: string
  /** If `caller` is `unknown`, this is an ancestor, which need not be the direct cause. */
  parent?: Exchange
  /** True if `caller` was chosen by elimination, so it must not be shown as a fact. */
  isCallerInferred: boolean
  /** True if `parent` was chosen because it was the only possible cause, so it must not be shown as a fact. */
  isParentInferred: boolean
}

/** One HTTP request and its response. A `seq` is an index into `trace.records`. */
export interface Exchange extends ExchangeCause {
  id: string
  seq: number
  request: RequestRecord
  response?: ResponseRecord
  responseSeq?: number
  /** The seq of each chunk, in ascending order. */
  chunks: number[]
  end?: EndRecord
  endSeq?: number
  children: Exchange[]
  /** The display name: the A2A or MCP method, else the HTTP method and path. */
  label: string
  /** The size of the response body so far, in UTF-8 bytes. */
  bytes: number
  /** Set for A2A traffic. */
  call?: Call
  task?: TaskHistory
  /** The last error that the agent returned. */
  error?: AgentError
  /** Set for a model call whose response reports token usage. */
  tokens?: { input: number; output: number }
}

/** The kind of a chunk's content. `comment` is a heartbeat; `body` is anything that is not an A2A event. */
export interface ChunkSummary {
  kind: AgentEvent['kind'] | 'comment' | 'body'
  state?: TaskState
}

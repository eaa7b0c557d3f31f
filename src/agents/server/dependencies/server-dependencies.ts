import type { EventEmitter } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { HeaderList } from '../../../core/protocol/http'
import type { TrafficProtocol } from '../../../core/trace/format/record'
import type { Mask } from '../../../core/trace/masking/mask'
import type { AgentContext, OutboundClients } from '../../shared/agent-definition'

/** The part of a request that HTTP/1.1 and gRPC share. */
export type ReceivedRequest = Pick<IncomingMessage, 'method' | 'url' | 'headers' | 'rawHeaders' | 'socket'>

/** What a gRPC response has sent, in the form that a trace holds. */
export interface GrpcResponseEvents {
  head: [headers: HeaderList]
  message: [jsonText: string]
  trailers: [trailers: HeaderList]
  close: [isResetByAgent: boolean]
}

/** What the host supplies to an agent's server. Only `agentContext` reaches the agent's own code. */
export interface ServerDependencies {
  agentContext: AgentContext
  dataDir: string
  /** Removes Baton's own credentials, such as the model key, from a task before it is stored. */
  mask: Mask
  /** Whether a webhook URL may name a host other than loopback. */
  allowsRemotePush(): boolean
  /** Reports a failure that belongs to no task, such as a full disk. */
  showNotice(text: LocalizedText): void
  /**
   * Records a request to a hosted agent and its response, unless the caller is this process, which
   * records the exchange already. Call it after the body has been read.
   */
  recordRequest(call: {
    agent: string
    protocol: TrafficProtocol
    request: ReceivedRequest
    /** For gRPC, the message as ProtoJSON. */
    body?: Uint8Array
    response: ServerResponse | EventEmitter<GrpcResponseEvents>
    /** The request has no valid token. It has no `body`, and only some such requests are recorded. */
    isUnauthorized?: boolean
    /** The student whose token the request has. */
    studentName?: string
    /** Returns the clients without recording the request. */
    isOmitted?: boolean
  }): OutboundClients
}

import type { Codec } from '../../../core/protocol/codecs/codec'
import type { OutboundClients } from '../../shared/agent-definition'
import type { CallerId } from '../access/caller'
import type { ReceivedRequest } from '../dependencies/server-dependencies'

/** The part of a response that HTTP/1.1 and gRPC share. */
export interface CallResponse {
  req: ReceivedRequest
  once(event: 'close', listener: () => void): unknown
  destroy(): unknown
}

/** What the request handler needs from a request, other than its parameters. */
export interface CallContext {
  /** The codec of the request's version and binding. */
  codec: Codec
  caller: CallerId
  outlet: OutboundClients
  response: CallResponse
}

import type { AgentDefinition } from '../../shared/agent-definition'
import type { CallerId } from '../access/caller'
import type { ReceivedRequest, ServerDependencies } from '../dependencies/server-dependencies'
import type { ServerBehavior } from '../faults/faults'
import type { RequestHandler } from '../handler/request-handler'

/** What the HTTP bindings and the gRPC binding of one agent share. */
export interface BindingOptions {
  definition: AgentDefinition
  dependencies: ServerDependencies
  handler: RequestHandler
  identifyCaller(request: ReceivedRequest): CallerId
  getBehavior(): ServerBehavior
}

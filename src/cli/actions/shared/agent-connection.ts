import type { AgentAddress } from '../../../core/client/connection/agent-address'
import { parseGrpcOverride } from '../../../core/client/connection/grpc-endpoints'
import type { HeaderList } from '../../../core/protocol/http'
import type { Host } from '../../../host/host'
import type { TraceCopyOptions } from '../../../host/traces/trace-copy'

/** The parameters of every action that calls one agent. */
export interface AgentConnection {
  /** An agent id, a URL or a card file. */
  agent: string
  /** Sent only to the origin of the agent, and to a gRPC endpoint in `overrides`. */
  headers?: HeaderList
  /** Each field that is set takes precedence over the saved override of a connected agent. */
  overrides?: AgentAddress['overrides']
  /** A file that receives a copy of the trace. */
  traceCopy?: TraceCopyOptions
}

/**
 * gRPC usually has its own port, so it is another origin than the card's. The user has entered both. The card may
 * select the binding later, so the grant applies to whichever calls turn out to be gRPC.
 */
export function grantGrpcEndpoint({ credentials }: Host, address: AgentAddress, { overrides }: AgentConnection): void {
  const grant = credentials.get(address.id)
  if (!grant || !overrides?.endpoint) return
  const { origin } = new URL(parseGrpcOverride(overrides.endpoint))
  credentials.setTemporary(address.id, { ...grant, grpcOrigin: origin })
}

export async function resolveAgentAddress(
  host: Host,
  { agent, headers, overrides }: AgentConnection,
): Promise<AgentAddress> {
  const address = await host.locate(agent, headers, overrides)
  const savedOverrides = address.overrides
  return {
    ...address,
    overrides: {
      endpoint: overrides?.endpoint ?? savedOverrides?.endpoint,
      version: overrides?.version ?? savedOverrides?.version,
      binding: overrides?.binding ?? savedOverrides?.binding,
      tenant: overrides?.tenant ?? savedOverrides?.tenant,
      idleSeconds: overrides?.idleSeconds ?? savedOverrides?.idleSeconds,
      extensions: overrides?.extensions ?? savedOverrides?.extensions,
    },
  }
}

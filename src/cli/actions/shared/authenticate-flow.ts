// Gives the agents of a flow the sign-in and the client certificate that a command asks for.
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import type { Flow } from '../../../core/trace/format/flow-schema'
import { findAgentId } from '../../../host/agent-registry/locate'
import type { Host } from '../../../host/host'
import { createAgentTrace } from './agent-trace'
import type { AuthenticationParams } from './authenticate'
import { createInputError } from './input-error'
import type { HostProvider } from './with-host'

export interface FlowAuthenticationParams extends AuthenticationParams {
  /** The ids of the nodes whose agents are authenticated. The default is the flow's only remote agent. */
  authNodeIds?: string[]
  signal?: AbortSignal
}

/** A client secret goes to the provider that a card names, so with several remote agents none is assumed. */
function selectAgents({ agentRegistry }: Host, flow: Flow, nodeIds: string[]): Set<string> {
  const agentNodes = flow.nodes.filter((node) => node.type === 'agent')
  const remoteNodes = agentNodes.filter(
    ({ agent }) => !agentRegistry.hosted.has(findAgentId(agent, agentRegistry) ?? ''),
  )
  const choices = agentNodes.map(({ id }) => id).join(', ')
  const unknownId = nodeIds.find((id) => !agentNodes.some((node) => node.id === id))
  if (unknownId !== undefined)
    throw createInputError(`--auth-node names “${unknownId}”, which is not an agent node. Give one of: ${choices}.`)
  const selectedNodes = nodeIds.length > 0 ? agentNodes.filter(({ id }) => nodeIds.includes(id)) : remoteNodes
  const agents = new Set(selectedNodes.map(({ agent }) => agent))
  if (nodeIds.length === 0 && agents.size !== 1)
    throw createInputError(`Select the agent to authenticate to with --auth-node, and one of: ${choices}.`)
  return agents
}

/** Resolves to the address of each authenticated agent, by its name in `flow`. Each agent has its own sign-in. */
export async function authenticateFlowAgents(
  getHost: HostProvider,
  flow: Flow,
  { authNodeIds = [], signIn, certificate, signal }: FlowAuthenticationParams,
): Promise<Map<string, AgentAddress>> {
  const addresses = new Map<string, AgentAddress>()
  if (!signIn && !certificate) {
    if (authNodeIds.length > 0) throw createInputError('--auth-node needs --sign-in or --cert.')
    return addresses
  }
  for (const agent of selectAgents(await getHost(), flow, authNodeIds)) {
    const { address } = await createAgentTrace(getHost, { agent, signIn, certificate, signal }, { scratch: true })
    addresses.set(agent, address)
  }
  return addresses
}

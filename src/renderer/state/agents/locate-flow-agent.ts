import type { AgentAddress } from '../../../core/client/connection/agent-address'
import { isEntryUrl } from '../../../core/client/registry/entry-url'
import { callHost } from '../../host-client/host'
import { toAgentSource } from '../workspace/agent-source'
import { resolveAgentAddress } from './agent-lookup'

/** Like `resolveAgentAddress`, but also reads the card of a registry's entry URL. */
export async function locateFlowAgent(agent: string): Promise<AgentAddress> {
  const address = resolveAgentAddress(agent)
  if (!isEntryUrl(address.url)) return address
  return { ...address, ...toAgentSource(await callHost('registries.readCard', { url: address.url })) }
}

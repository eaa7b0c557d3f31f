// The card requests that conversations are waiting for, so that the user can cancel them.
import { create } from 'zustand'
import { A2AClient } from '../../../core/client/a2a-client'
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import { createDiscoveryCanceledProblem } from '../../../core/client/discovery/discover'
import type { RecordingTransport } from '../../../core/trace/recording/transport'

interface PendingDiscovery {
  agentId: string
  controller: AbortController
}

const usePendingDiscoveries = create<PendingDiscovery[]>(() => [])

export const useIsDiscovering = (agentId: string): boolean =>
  usePendingDiscoveries((discoveries) => discoveries.some((discovery) => discovery.agentId === agentId))

/** Like `A2AClient.discover`, but `cancelDiscovery` makes it reject. The returned client has no signal. */
export async function discoverCancelably(transport: RecordingTransport, address: AgentAddress): Promise<A2AClient> {
  const discovery = { agentId: address.id, controller: new AbortController() }
  usePendingDiscoveries.setState((discoveries) => [...discoveries, discovery], true)
  try {
    const client = await A2AClient.discover(transport, address, { signal: discovery.controller.signal })
    return client.withOptions({ signal: undefined })
  } finally {
    usePendingDiscoveries.setState((discoveries) => discoveries.filter((other) => other !== discovery), true)
  }
}

export function cancelDiscovery(agentId: string): void {
  for (const discovery of usePendingDiscoveries.getState())
    if (discovery.agentId === agentId) discovery.controller.abort(createDiscoveryCanceledProblem())
}

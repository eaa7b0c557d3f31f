import type { HostProvider } from './shared/with-host'

/** Returns the ids that a command accepts as an AGENT or a FLOW. It starts no agent and sends no request. */
export async function listIds(getHost: HostProvider, kind: 'agent' | 'flow'): Promise<string[]> {
  const { agents, flows } = (await getHost()).state.current
  return (kind === 'agent' ? agents : flows).map(({ id }) => id)
}

import type { AgentEntry } from '../../core/host-api/agent-entry'
import { startWebServer } from '../../host/api/web-server'
import type { HostProvider } from './shared/with-host'

export interface ServeAppResult {
  /** The URL of the app. Its fragment holds the access token. */
  url: string
  /** The URL of the JSON list of the running agents. */
  agentListUrl?: string
  /** Includes those that failed to start. */
  hostedAgents: AgentEntry[]
  /** Stops the web server. The agents stop when the host closes. */
  close(): Promise<void>
}

export interface ServeAppJson {
  url: string
  agentListUrl?: string
  /** The URL of each running agent, by id. */
  agents: Record<string, string>
}

/** Starts the hosted agents and the web server, and resolves when they are listening. */
export async function serveApp(getHost: HostProvider, { port }: { port?: number }): Promise<ServeAppResult> {
  const host = await getHost()
  const { url, close } = await startWebServer(host, port)
  const { agents, agentListUrl } = host.state.current
  return { url, agentListUrl, hostedAgents: agents.filter(({ kind }) => kind !== 'remote'), close }
}

export function toServeAppJson({ url, agentListUrl, hostedAgents }: ServeAppResult): ServeAppJson {
  const runningAgents = hostedAgents.filter(({ status }) => status === 'running')
  return { url, agentListUrl, agents: Object.fromEntries(runningAgents.map((agent) => [agent.id, agent.url])) }
}

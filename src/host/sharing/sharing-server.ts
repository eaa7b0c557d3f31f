// The one server that the network can reach: the shared agents and the join page. It is imported when sharing starts.
import { createServer } from 'node:http'
import { closeServer, createLoopbackGuard, listenOnPort } from '../../agents/shared/system/loopback'
import { getProblemText, Problem } from '../../core/common/problem'
import type { HostedAgent } from '../agent-registry/hosted-agent'
import { AGENTS_PATH, createAgentGateway, type AgentGateway } from './session/agent-gateway'
import { generateJoinCode } from './session/codes'
import { createJoinApp } from './join/join-app'
import type { Roster } from './session/roster'

interface SharingServerOptions {
  address: string
  /** A free port is used if this one is 0 or in use. */
  port: number
  roster: Roster
  requestsPerMinute: number
  listSharedAgents(): HostedAgent[]
  /** Called when a student requests a name or calls an agent. */
  onRosterChange(): void
}

export interface SharingServer {
  joinUrl: string
  gateway: AgentGateway
  close(): Promise<void>
}

export async function startSharingServer({ address, port, ...options }: SharingServerOptions): Promise<SharingServer> {
  const server = createServer()
  const boundPort = await listenOnPort(server, port, address).catch((error: unknown) => {
    const { en, zh } = getProblemText(error)
    throw new Problem({
      en: `Baton cannot listen on ${address} (${en}). Choose another network.`,
      zh: `Baton 无法监听 ${address}（${zh}）。请选择其他网络。`,
    })
  })
  const origin = `http://${address}:${boundPort}`
  const joinPath = `/${generateJoinCode()}`
  const gateway = createAgentGateway({ ...options, origin, onUsageChange: options.onRosterChange })
  const joinApp = createJoinApp({ ...options, origin, joinPath })
  // A student's own web page on a loopback origin may call the agents, because it still needs the token.
  const guard = createLoopbackGuard((hostname) => hostname === address)
  server.on('request', (request, response) => {
    if (request.url?.startsWith(AGENTS_PATH)) guard(request, response, () => gateway.handleRequest(request, response))
    else joinApp(request, response)
  })
  return { joinUrl: origin + joinPath, gateway, close: () => closeServer(server) }
}

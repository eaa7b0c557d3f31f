// The HTTP server of the MCP tools. It listens for as long as the agent does, so a recorded call can be sent again.
import { createServer } from 'node:http'
import type { AgentContext } from '../shared/agent-definition'
import { closeServer, listenOnPort, LOOPBACK_ADDRESS, createLoopbackGuard } from '../shared/system/loopback'

/** Several hosts in one process each have their own `AgentContext`, and their own tool server. */
const portByContext = new WeakMap<AgentContext, Promise<number>>()

/** Listens on `port`, or on a free port if it is 0 or in use. Resolves to a function that closes the server. */
export async function startToolServer(services: AgentContext, port: number): Promise<() => Promise<void>> {
  const guard = createLoopbackGuard()
  const server = createServer((request, response) =>
    guard(request, response, () => {
      import('./tool-handler')
        .then(({ handleMcpRequest }) => handleMcpRequest(services, request, response))
        .catch(() => response.destroy())
    }),
  )
  const boundPort = listenOnPort(server, port)
  portByContext.set(services, boundPort)
  await boundPort
  return () => closeServer(server)
}

export async function getToolServerUrl(services: AgentContext): Promise<URL> {
  const port = await portByContext.get(services)
  if (port === undefined) throw new Error('startToolServer has not been called for this AgentContext.')
  return new URL(`http://${LOOPBACK_ADDRESS}:${port}/mcp`)
}

// The after-sales tools, served over MCP. The SDK is large, so this module loads at the first request.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node'
import { McpServer, type CallToolResult } from '@modelcontextprotocol/server'
import * as z from 'zod'
import type { JsonObject } from '../../core/common/json'
import { getProblemText } from '../../core/common/problem'
import type { AgentContext } from '../shared/agent-definition'
import { getDataPaths, readOrders, readPolicy, type DataPaths } from './data/data-files'
import { getOrderKey } from './text/order-numbers'

const toToolResult = (json: JsonObject): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(json) }],
  structuredContent: json,
})

/** MCP has no language negotiation, so an error result has its cause in both languages. */
function toToolError(error: unknown): CallToolResult {
  return { ...toToolResult({ error: getProblemText(error) }), isError: true }
}

function createMcpServer({ ordersFile, policyFile }: DataPaths): McpServer {
  const server = new McpServer({ name: 'after-sales-tools', version: '1.0.0' })
  const annotations = { readOnlyHint: true }
  server.registerTool(
    'findOrder',
    {
      description: 'Looks up an order: its product, days since delivery and warranty.',
      inputSchema: z.object({ orderId: z.string().describe('The order number that the customer gave') }),
      annotations,
    },
    ({ orderId }) =>
      readOrders(ordersFile).then((orders) => {
        const order = orders.get(getOrderKey(orderId))
        return toToolResult({ orderId, found: order !== undefined, order })
      }, toToolError),
  )
  server.registerTool('readPolicy', { description: "Reads the shop's exchange policy.", annotations }, () =>
    readPolicy(policyFile).then(toToolResult, toToolError),
  )
  return server
}

export async function handleMcpRequest(
  services: AgentContext,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  // In stateless mode, the SDK requires a server and a transport for each request.
  const mcpServer = createMcpServer(getDataPaths(services))
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true })
  response.on('close', () => void mcpServer.close())
  await mcpServer.connect(transport)
  await transport.handleRequest(request, response)
}

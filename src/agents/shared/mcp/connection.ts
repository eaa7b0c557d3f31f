// A client of one MCP server. The SDK is large, so import this module on first use.
import { Client, ProtocolError, type CallToolResult, type Transport } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../core/common/json'
import { Problem, getProblemText } from '../../../core/common/problem'
import { getServerLabel, type ToolServer } from '../../../core/host-api/custom-agent'
import type { OutboundClients } from '../agent-definition'
import { truncateText } from '../text/plain-text'
import { createHttpTransport } from './http-transport'
import type { ServerSecrets } from './server-secrets'
import { outletStorage, StdioTransport } from './stdio-transport'

export interface CallContext {
  signal: AbortSignal
  outlet: Pick<OutboundClients, 'fetch' | 'recordLocalCall'>
}

export interface ServerTool {
  name: string
  description: string
  /** A JSON Schema. */
  parameters: JsonObject
}

export interface ToolResult {
  text: string
  isError: boolean
  structuredContent?: unknown
}

export interface ServerConnection {
  readonly isClosed: boolean
  listTools(context: CallContext): Promise<ServerTool[]>
  callTool(name: string, input: JsonObject, context: CallContext): Promise<ToolResult>
  close(): Promise<void>
}

/** `npx` and `uvx` may have to download the server first. */
const REQUEST_TIMEOUT_MS = 120_000
const CLOSE_TIMEOUT_MS = 2000
const UNSUPPORTED_VERSION_PATTERN = /-32022|unsupported protocol version/i

function formatToolResult({ content, structuredContent }: CallToolResult): string {
  const texts = content.map((block) => {
    if (block.type === 'text') return block.text
    if (block.type === 'resource_link') return block.uri
    return block.type === 'resource' && 'text' in block.resource ? block.resource.text : `[${block.type} omitted]`
  })
  return texts.join('\n\n') || (JSON.stringify(structuredContent) ?? '')
}

async function openConnection(
  server: ToolServer,
  secrets: ServerSecrets,
  connectContext: CallContext,
  label: string,
  mode: 'legacy' | 'auto',
): Promise<ServerConnection> {
  const client = new Client({ name: 'baton', version: '1.0.0' }, { versionNegotiation: { mode } })
  const transport =
    server.transport === 'stdio'
      ? new StdioTransport(server, secrets)
      : createHttpTransport(server, secrets, connectContext.outlet.fetch('mcp', label, secrets.credentials))

  /** The client keeps listening to a request's signal after the response, so each request gets its own. */
  async function sendRequest<Result>(
    { signal, outlet }: CallContext,
    send: (options: { signal: AbortSignal; timeout: number }) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted()
    const controller = new AbortController()
    const abortRequest = (): void => controller.abort(signal.reason)
    signal.addEventListener('abort', abortRequest)
    try {
      const options = { signal: controller.signal, timeout: REQUEST_TIMEOUT_MS }
      return secrets.redact(await outletStorage.run(outlet, () => send(options)))
    } catch (error) {
      signal.throwIfAborted()
      const cause = secrets.redact(getProblemText((transport instanceof StdioTransport && transport.problem) || error))
      throw new Problem({
        en: `The MCP server “${label}” failed. ${truncateText(cause.en, 900)}`,
        zh: `MCP 服务器“${label}”出错。${truncateText(cause.zh, 900)}`,
      })
    } finally {
      signal.removeEventListener('abort', abortRequest)
    }
  }

  async function close(): Promise<void> {
    if (transport instanceof StdioTransport) return transport.close()
    // Closing the transport aborts the request that ends the session.
    const timer = setTimeout(() => void transport.close(), CLOSE_TIMEOUT_MS)
    await transport.terminateSession().catch(() => {})
    clearTimeout(timer)
    await transport.close()
  }

  try {
    await sendRequest(connectContext, (options) => client.connect(transport as Transport, options))
  } catch (error) {
    await close()
    throw error
  }
  return {
    get isClosed() {
      return !client.transport
    },
    async listTools(context) {
      const { tools } = await sendRequest(context, (options) => client.listTools(undefined, options))
      return tools.map(({ name, description = '', inputSchema }) => ({ name, description, parameters: inputSchema }))
    },
    callTool: (name, input, context) =>
      sendRequest(context, async (options) => {
        try {
          const result = await client.callTool({ name, arguments: input }, options)
          return {
            text: formatToolResult(result),
            isError: !!result.isError,
            structuredContent: result.structuredContent,
          }
        } catch (error) {
          // The server is working, and has rejected this call.
          if (error instanceof ProtocolError) return { text: error.message, isError: true }
          throw error
        }
      }),
    close,
  }
}

/**
 * Starts with `initialize`, because some servers exit if the first request is the newer `server/discover`. `label`
 * names an HTTP server in the trace, and any server in an error.
 */
export function connectToServer(
  server: ToolServer,
  secrets: ServerSecrets,
  context: CallContext,
  label = getServerLabel(server),
): Promise<ServerConnection> {
  return openConnection(server, secrets, context, label, 'legacy').catch((error: unknown) => {
    if (!UNSUPPORTED_VERSION_PATTERN.test(getProblemText(error).en)) throw error
    return openConnection(server, secrets, context, label, 'auto')
  })
}

// The tables, notes and MCP servers that one turn can use. Each module loads when an agent first needs it.
import type { JsonObject } from '../../core/common/json'
import type { CustomAgent, ToolServer } from '../../core/host-api/custom-agent'
import type { HeaderList } from '../../core/protocol/http'
import type { Turn } from '../api'
import type { ServerConnection, ServerTool, ToolResult } from '../shared/mcp/connection'
import type { ProcessPool } from './process-pool'
import { resolveSecrets } from '../shared/mcp/server-secrets'
import { resolveUserPath } from '../shared/system/user-path'
import type { Lookup } from './tools/lookup'

export type SecretReader = (server: ToolServer) => HeaderList

export interface ConnectedTool extends ServerTool {
  call(input: JsonObject): Promise<ToolResult>
}

/** `errors` has one entry for each server that failed. */
export interface ToolListing {
  tools: ConnectedTool[]
  errors: unknown[]
}

export interface Toolbox {
  listLookups(): Promise<Lookup[]>
  listServerTools(): Promise<ToolListing>
  /** Ends the HTTP sessions and their pending requests. The processes stay in the pool. */
  close(): Promise<void>
}

export function createToolbox(config: CustomAgent, turn: Turn, pool: ProcessPool, readSecrets: SecretReader): Toolbox {
  const { tables = [], notesDirectory, servers = [] } = config
  const httpConnections: ServerConnection[] = []
  const closeController = new AbortController()

  async function connectServer(server: ToolServer): Promise<ServerConnection> {
    const secrets = resolveSecrets(server, readSecrets(server))
    if (server.transport === 'stdio') return pool.connect(server, secrets, turn)
    const { connectToServer } = await import('../shared/mcp/connection')
    const signal = AbortSignal.any([turn.signal, closeController.signal])
    const connection = await connectToServer(server, secrets, { outlet: turn.outlet, signal })
    httpConnections.push(connection)
    return connection
  }

  async function listTools(server: ToolServer): Promise<ConnectedTool[]> {
    const connection = await connectServer(server)
    const tools = await connection.listTools(turn).catch(async (error: unknown) => {
      // A process that has hung would otherwise fail every later task too.
      if (!turn.signal.aborted && server.transport === 'stdio') await connection.close()
      throw error
    })
    return tools.map((tool) => ({ ...tool, call: (input) => connection.callTool(tool.name, input, turn) }))
  }

  return {
    async listLookups() {
      const lookups: Lookup[] = []
      for (const { path } of tables) {
        const { createTableLookup } = await import('./tools/table-lookup')
        lookups.push(createTableLookup(resolveUserPath(path)))
      }
      if (!notesDirectory) return lookups
      const { createNotesLookup } = await import('./tools/notes-lookup')
      return [...lookups, createNotesLookup(notesDirectory, turn)]
    },
    async listServerTools() {
      const results = await Promise.allSettled(servers.map(listTools))
      turn.signal.throwIfAborted()
      return {
        tools: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
        errors: results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : [])),
      }
    },
    async close() {
      closeController.abort()
      await Promise.all(httpConnections.map((connection) => connection.close()))
    },
  }
}

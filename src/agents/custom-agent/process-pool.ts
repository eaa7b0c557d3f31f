// The running stdio servers of one agent. A process starts at its first use, and serves all the agent's tasks.
import { rejectOnAbort } from '../../core/common/progress'
import type { ToolServer } from '../../core/host-api/custom-agent'
import type { CallContext, ServerConnection } from '../shared/mcp/connection'
import type { ServerSecrets } from '../shared/mcp/server-secrets'

interface PoolEntry {
  /** The process is replaced when its environment changes. */
  environmentKey: string
  connection: Promise<ServerConnection>
}

async function closeEntry({ connection }: PoolEntry): Promise<void> {
  const openedConnection = await connection.catch(() => undefined)
  await openedConnection?.close()
}

export class ProcessPool {
  readonly #entries = new Map<string, PoolEntry>()
  readonly #closeController = new AbortController()

  async connect(
    server: ToolServer,
    secrets: ServerSecrets,
    { outlet, signal }: CallContext,
  ): Promise<ServerConnection> {
    const { connectToServer } = await import('../shared/mcp/connection')
    const key = JSON.stringify(server)
    const environmentKey = JSON.stringify(secrets.entries)
    const entry = this.#entries.get(key)
    if (entry?.environmentKey === environmentKey) {
      const connection = await rejectOnAbort(
        entry.connection.catch(() => undefined),
        signal,
      )
      if (connection && !connection.isClosed) return connection
    } else if (entry) await closeEntry(entry)
    signal.throwIfAborted()
    // Another task may have replaced the entry during the wait.
    if (this.#entries.get(key) !== entry) return this.connect(server, secrets, { outlet, signal })
    const connection = connectToServer(server, secrets, { outlet, signal: this.#closeController.signal })
    this.#entries.set(key, { environmentKey, connection })
    return rejectOnAbort(connection, signal)
  }

  async close(): Promise<void> {
    this.#closeController.abort()
    await Promise.all(Array.from(this.#entries.values(), closeEntry))
  }
}

import type { IndexingProgress } from '../../core/host-api/contract'
import type { TaskState } from '../../core/protocol/model'
import type { TraceKind } from '../../core/trace/format/record'
import type { HostProvider } from './shared/with-host'

export interface HistoryEntry {
  id: string
  title: string
  kind: TraceKind
  /** The ids or hosts of the agents that were called, or the card names of watched and tapped ones. */
  agents: string[]
  outcome: TaskState
  /** In ISO 8601. */
  startedAt: string
  bytes: number
}

export interface ListHistoryParams {
  search?: string
  /** Called while many or large traces are indexed. */
  onProgress?(progress: IndexingProgress): void
}

/** Returns the stored traces that match `search`, or all of them, newest first. */
export async function listHistory(
  getHost: HostProvider,
  { search, onProgress }: ListHistoryParams,
): Promise<HistoryEntry[]> {
  const { history, state } = await getHost()
  const unsubscribe = state.subscribe(({ historyIndexing }) => {
    if (historyIndexing) onProgress?.(historyIndexing)
  })
  const traces = await history.listSummaries(search).finally(unsubscribe)
  return traces.map(({ id, title, kind, agents, outcome, t, bytes }) => {
    return { id, title, kind, agents, outcome, startedAt: new Date(t).toISOString(), bytes }
  })
}

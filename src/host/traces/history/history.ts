// Lists and searches the stored traces. The index is opened and updated only when it is read, never while recording.
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as waitForNextTurn } from 'node:timers/promises'
import { Problem } from '../../../core/common/problem'
import type { TraceListing } from '../../../core/host-api/contract'
import { getSearchTerms } from '../../../core/trace/search/search-query'
import type { HostStateStore } from '../../system/state-store'
import type { TraceStore } from '../trace-store'
import type { IndexingOptions } from './content-indexer'
import { HistoryIndex, type SummarizedTraceEntry } from './history-index'
import { IndexDatabase, IndexError, removeIndexFiles } from './index-database'
import { purgeDeletedText } from './text-index'

export const INDEX_FILE_NAME = 'history.sqlite'
const REMOVALS_PER_TURN = 20

export interface History {
  /** Without a query it reads only headers, and then indexes text in the background for a later search. */
  list(options?: { query?: string; limit?: number }): Promise<TraceListing>
  /** Waits until every trace is indexed. Rejects if the indexing is canceled, because a summary may then be stale. */
  listSummaries(query?: string): Promise<SummarizedTraceEntry[]>
  /** Deletes the files of the traces, and their text in the index. */
  remove(ids: string[]): Promise<void>
  /** A search that waits for the indexing gets the matches so far. Only a later search continues the indexing. */
  cancelIndexing(): void
  getIndexBytes(): number
  close(): void
}

const createCanceledProblem = (): Problem =>
  new Problem({
    en: 'The indexing of the history was canceled. Try again to continue it.',
    zh: '历史记录的索引已取消。请重试以继续建立索引。',
  })

export function openHistory(dataDir: string, store: TraceStore, state: HostStateStore): History {
  const indexPath = join(dataDir, INDEX_FILE_NAME)
  const createIndex = (path?: string): HistoryIndex => new HistoryIndex(new IndexDatabase(path), store)
  let currentIndex = createIndex(indexPath)
  let isClosed = false
  let indexingController = new AbortController()

  const getIndexingOptions = (): IndexingOptions => ({
    signal: indexingController.signal,
    onProgress: (historyIndexing) => state.setChanged({ historyIndexing }),
  })

  function replaceIndex(path?: string): void {
    currentIndex.database.close()
    currentIndex = createIndex(path)
  }

  function discardIndex({ useMemory }: { useMemory: boolean }): void {
    // If another process has already replaced the file, its index is used.
    const { isDetached } = currentIndex.database
    replaceIndex(useMemory ? undefined : indexPath)
    try {
      if (!isDetached) removeIndexFiles(indexPath)
    } catch {
      replaceIndex()
    }
  }

  /** Rebuilds an index that is damaged or has another version. If that fails too, as on a read-only disk, uses memory. */
  async function withIndex<T>(operation: (index: HistoryIndex) => Promise<T>, failureCount = 0): Promise<T> {
    if (!isClosed && currentIndex.database.isDetached) replaceIndex(indexPath)
    const index = currentIndex
    try {
      return await operation(index)
    } catch (error) {
      if (!(error instanceof IndexError) || isClosed) throw error
      // A concurrent operation has already replaced the index.
      if (index !== currentIndex) return withIndex(operation, failureCount)
      if (failureCount === 2) throw error
      discardIndex({ useMemory: failureCount === 1 })
      return withIndex(operation, failureCount + 1)
    }
  }

  async function searchTraces(query: string, limit?: number): Promise<TraceListing<SummarizedTraceEntry>> {
    store.flush()
    const terms = getSearchTerms(query)
    if (indexingController.signal.aborted) indexingController = new AbortController()
    const indexingOptions = getIndexingOptions()
    return withIndex(async (index) => {
      await (terms.length > 0 ? index.scanner.scanChanges() : index.scanner.scanAll())
      const unindexedCount = await index.indexContent(indexingOptions)
      const ids = terms.length > 0 ? await index.search(terms, state.current.agents) : undefined
      return { ...(await index.selectTraces(ids, limit)), ...(unindexedCount > 0 && { unindexedCount }) }
    })
  }

  async function listHeaders(limit?: number): Promise<TraceListing> {
    store.flush()
    return withIndex(async (index) => {
      await index.scanner.scanAll()
      const listing = await index.selectTraces(undefined, limit)
      // A trace that is being written would be read again at each listing. An error recurs at the next search.
      index.indexContent(getIndexingOptions(), index.scanner.activeIds).catch(() => {})
      return listing
    })
  }

  return {
    async list({ query = '', limit } = {}) {
      if (!existsSync(store.directory) && !existsSync(indexPath)) return { traces: [], count: 0, bytes: 0 }
      const listing = await (query.trim() ? searchTraces(query, limit) : listHeaders(limit))
      return {
        ...listing,
        traces: listing.traces.map(({ id, kind, title, t, bytes }) => ({ id, kind, title, t, bytes })),
      }
    },
    async listSummaries(query = '') {
      if (!existsSync(store.directory)) return []
      const { traces, unindexedCount } = await searchTraces(query)
      if (unindexedCount) throw createCanceledProblem()
      return traces
    },
    cancelIndexing: () => indexingController.abort(),
    async remove(ids) {
      for (const [index, id] of ids.entries()) {
        if (index % REMOVALS_PER_TURN === REMOVALS_PER_TURN - 1) await waitForNextTurn()
        store.remove(id)
      }
      if (ids.includes(state.current.incoming?.traceId ?? '')) state.set({ incoming: null })
      await withIndex(async ({ scanner, database }) => {
        await scanner.scanAll()
        await purgeDeletedText(database)
      })
    },
    getIndexBytes: () => statSync(indexPath, { throwIfNoEntry: false })?.size ?? 0,
    close() {
      isClosed = true
      currentIndex.database.close()
    },
  }
}

// The queries of one connection to the history index. Each first updates the part of the index that it reads.
import type { TraceEntry, TraceListing } from '../../../core/host-api/contract'
import type { NamedAgent } from '../../../core/trace/party-names'
import { matchesPartyName } from '../../../core/trace/search/search-query'
import type { TraceStore } from '../trace-store'
import { indexTraces, type IndexingOptions, type UnindexedTrace } from './content-indexer'
import { DirectoryScanner } from './directory-scanner'
import type { IndexDatabase } from './index-database'
import { findTraceIds, purgeDeletedText } from './text-index'
import type { TraceSummary } from './trace-summary'

export type SummarizedTraceEntry = TraceEntry & TraceSummary

/** Skips from each party to the next in the primary key, where DISTINCT would read one row per trace. */
const SELECT_PARTIES = `
  WITH RECURSIVE names (party) AS (
    SELECT min(party) FROM parties
    UNION ALL SELECT (SELECT min(party) FROM parties WHERE party > names.party) FROM names WHERE party IS NOT NULL
  ) SELECT party FROM names WHERE party IS NOT NULL`

const SELECT_UNINDEXED_TRACES = `
  SELECT id, kind, title, t, bytes, signature FROM traces WHERE indexed_signature IS NOT signature ORDER BY t DESC`

export class HistoryIndex {
  readonly database: IndexDatabase
  readonly scanner: DirectoryScanner
  readonly #store: TraceStore
  #lastIndexing: Promise<unknown> = Promise.resolve()

  constructor(database: IndexDatabase, store: TraceStore) {
    this.database = database
    this.scanner = new DirectoryScanner(database, store)
    this.#store = store
  }

  /**
   * Indexes the text of every new or changed trace but `skippedIds`, newest first, and returns the number that `signal`
   * left unindexed. Calls run one after another.
   */
  indexContent(options: IndexingOptions, skippedIds: ReadonlySet<string> = new Set()): Promise<number> {
    const { database } = this
    const indexing = this.#lastIndexing.then(async () => {
      const rows = await database.runTransaction(() => database.selectAll<UnindexedTrace>(SELECT_UNINDEXED_TRACES))
      const traces = rows.filter(({ id }) => !skippedIds.has(id))
      const unindexedCount = await indexTraces(database, this.#store, traces, options)
      if (!options.signal.aborted) await purgeDeletedText(database)
      return unindexedCount
    })
    this.#lastIndexing = indexing.catch(() => {})
    return indexing
  }

  /** Returns the ids of the traces that contain one of `terms`, or that have a party with such a name. */
  async search(terms: readonly string[], agents: readonly NamedAgent[]): Promise<string[]> {
    const { database } = this
    const ids = await database.runTransaction(() =>
      database
        .selectAll<{ party: string }>(SELECT_PARTIES)
        .filter(({ party }) => matchesPartyName(agents, party, terms))
        .flatMap(({ party }) =>
          database.selectAll<{ id: string }>('SELECT trace_id AS id FROM parties WHERE party = ?', party),
        )
        .map(({ id }) => id),
    )
    const idsByTerm = await Promise.all(terms.map((term) => findTraceIds(database, term)))
    return [...ids, ...idsByTerm.flatMap((termIds) => [...termIds])]
  }

  /** Returns the traces with `ids`, or all. A summary is current only after `indexContent`. */
  selectTraces(ids: string[] | undefined, limit = -1): Promise<TraceListing<SummarizedTraceEntry>> {
    const { database } = this
    const source = ids ? 'FROM traces WHERE id IN (SELECT value FROM json_each(?))' : 'FROM traces'
    const values = ids ? [JSON.stringify(ids)] : []
    const columns = 'id, kind, title, t, bytes, agents, outcome, coalesce(last_activity, t) AS lastActivity'
    return database.runTransaction(() => {
      type Row = Omit<SummarizedTraceEntry, 'agents'> & { agents: string }
      const rows = database.selectAll<Row>(`SELECT ${columns} ${source} ORDER BY t DESC LIMIT ?`, ...values, limit)
      const totals = database.selectOne<TraceListing>(
        `SELECT count(*) AS count, total(bytes) AS bytes ${source}`,
        ...values,
      )
      const traces = rows.map((row) => ({ ...row, agents: JSON.parse(row.agents) as string[] }))
      return { traces, count: totals?.count ?? 0, bytes: totals?.bytes ?? 0 }
    })
  }
}

// Indexes the text of trace files, in steps that are short enough not to delay the host's other work.
import { limits } from '../../../core/common/limits'
import type { IndexingProgress, TraceEntry } from '../../../core/host-api/contract'
import { createTraceReader } from '../../../core/trace/files/native'
import { createTraceHeader, type TraceRecord } from '../../../core/trace/format/record'
import { getContentPassages, getWirePassages } from '../../../core/trace/search/searchable-text'
import { Trace } from '../../../core/trace/trace'
import { readBytes } from '../trace-file'
import type { TraceStore } from '../trace-store'
import { IndexError, type IndexDatabase } from './index-database'
import { BlockPacker } from './text-blocks'
import { deleteNextBlocks, writeBlock } from './text-index'
import { summarizeTrace } from './trace-summary'
import { WriteBatch } from './write-batch'

const BYTES_PER_READ = 2 ** 16
/** Even an empty trace takes as long as this many bytes of records. */
const COST_PER_TRACE = 2 ** 12
/** Less work than this ends before a person could read its progress. */
const MIN_REPORTED_COST = 2 ** 21

export interface UnindexedTrace extends TraceEntry {
  signature: string
}

export interface IndexingOptions {
  /** Aborting it leaves the remaining traces unindexed. */
  signal: AbortSignal
  /** Receives null when the indexing has ended. */
  onProgress(progress: IndexingProgress | null): void
}

interface IndexingContext {
  database: IndexDatabase
  store: TraceStore
  batch: WriteBatch
  signal: AbortSignal
  /** Counts toward the progress and toward the batch. */
  addCost(cost: number): Promise<void>
}

function writeSummary(database: IndexDatabase, id: string, trace: Trace): void {
  const { agents, outcome, lastActivity } = summarizeTrace(trace)
  const sql = 'UPDATE traces SET agents = ?, outcome = ?, last_activity = ? WHERE id = ?'
  database.run(sql, JSON.stringify(agents), outcome, lastActivity, id)
  for (const party of new Set(trace.exchanges.flatMap(({ request }) => [request.from, request.to])))
    database.run('INSERT OR IGNORE INTO parties (party, trace_id) VALUES (?, ?)', party, id)
}

/** Yields the records of each part of the file. An asynchronous stream would cost more than a small file's records. */
async function* readRecords({ store, addCost }: IndexingContext, id: string): AsyncGenerator<readonly TraceRecord[]> {
  const reader = createTraceReader()
  const decoder = new TextDecoder()
  for (let offset = 0; ; offset += BYTES_PER_READ) {
    const bytes = readBytes(store.getPath(id), offset, BYTES_PER_READ)
    await addCost(bytes.length)
    reader.feed(decoder.decode(bytes, { stream: true }))
    if (bytes.length < BYTES_PER_READ) break
    yield reader.takeRecords()?.records ?? []
  }
  yield reader.finish().records
}

/** Adds `records` to `trace`, and yields the blocks that their text completes. */
function* packRecords(trace: Trace, records: readonly TraceRecord[], packer: BlockPacker): Generator<string> {
  for (const record of records) {
    const seq = trace.records.length
    trace.add(record)
    for (const passage of [...getWirePassages(trace, seq), ...getContentPassages(trace, seq)])
      yield* packer.add(passage)
  }
}

/** Returns false if `signal` aborted it. A file that Baton cannot open is indexed by its title, with outcome `unknown`. */
async function indexTrace(context: IndexingContext, entry: UnindexedTrace): Promise<boolean> {
  const { database, batch, signal } = context
  const { id, kind, title, t, bytes, signature } = entry
  const packer = new BlockPacker()
  let blockCount = 0
  let trace: Trace | undefined

  /** The trace may have been deleted meanwhile, and its text must not be written again. */
  const isListed = (): boolean => !!database.selectOne('SELECT 1 FROM traces WHERE id = ?', id)

  async function storeBlocks(blocks: Iterable<string>): Promise<void> {
    for (const block of blocks) {
      const position = blockCount
      blockCount++
      batch.addWrite(() => {
        if (isListed()) writeBlock(database, id, position, block)
        return false
      })
      await batch.addCost(block.length)
    }
  }

  try {
    const reducedTrace = new Trace({ ...createTraceHeader(kind, title), id, t })
    if (bytes <= limits.traceBytes)
      for await (const records of readRecords(context, id)) {
        if (signal.aborted) return false
        await storeBlocks(packRecords(reducedTrace, records, packer))
      }
    trace = reducedTrace
  } catch (error) {
    if (error instanceof IndexError) throw error
  }
  // The title is last, so that renaming a trace changes only its last block.
  await storeBlocks(packer.add({ text: title }))
  await storeBlocks(packer.finish())

  batch.addWrite(() => {
    if (deleteNextBlocks(database, id, blockCount)) return true
    const sql = "UPDATE traces SET indexed_signature = ?, agents = '[]', outcome = 'unknown' WHERE id = ?"
    database.run(sql, signature, id)
    database.run('DELETE FROM parties WHERE trace_id = ?', id)
    if (trace && isListed()) writeSummary(database, id, trace)
    return false
  })
  return true
}

/** Returns the number of `traces` that are left unindexed, which is 0 unless `signal` aborts. */
export async function indexTraces(
  database: IndexDatabase,
  store: TraceStore,
  traces: UnindexedTrace[],
  { signal, onProgress }: IndexingOptions,
): Promise<number> {
  if (traces.length === 0) return 0
  const batch = new WriteBatch(database)
  const totalCost = traces.reduce((sum, { bytes }) => sum + bytes + COST_PER_TRACE, 0)
  let finishedCost = 0
  function addCost(cost: number): Promise<void> {
    // A file may have grown since its size was read.
    finishedCost = Math.min(totalCost, finishedCost + cost)
    if (totalCost >= MIN_REPORTED_COST)
      onProgress({ traceCount: traces.length, percent: Math.floor((100 * finishedCost) / totalCost) })
    return batch.addCost(cost)
  }

  let unindexedCount = traces.length
  try {
    for (const trace of traces) {
      if (signal.aborted) break
      await addCost(COST_PER_TRACE)
      if (await indexTrace({ database, store, batch, signal, addCost }, trace)) unindexedCount--
    }
    await batch.commit()
  } finally {
    onProgress(null)
  }
  return unindexedCount
}

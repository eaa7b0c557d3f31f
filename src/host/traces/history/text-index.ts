// Stores and searches blocks of text. Each synchronous function must be called in a transaction.
import { loadZlib } from '../../system/zlib'
import type { IndexDatabase } from './index-database'

const TRIGRAM_LENGTH = 3
const MAX_CODE_POINT = '\u{10ffff}'
const BLOCKS_PER_TRANSACTION = 50
const PAGES_PER_MERGE = 32

interface BlockRow {
  id: number
  data: Uint8Array
}

const decompressText = (data: Uint8Array): string => loadZlib().inflateRawSync(data).toString()

/**
 * Removes the start of each line that repeats the previous line, such as the ids of a stream's events. Every trigram
 * that starts in a line is kept, and the tokenizer has less than half as much to read.
 */
function omitRepeatedPrefixes(text: string): string {
  const lines = text.split('\n')
  const shortenedLines = lines.map((line, index) => {
    const previousLine = lines[index - 1] ?? ''
    let length = 0
    while (length < line.length && line.charCodeAt(length) === previousLine.charCodeAt(length)) length++
    // A character has up to two code units, and the slice may split the first one.
    return line.slice(Math.max(0, length - 2 * TRIGRAM_LENGTH))
  })
  return shortenedLines.join('\n').toWellFormed()
}

function deleteBlock(database: IndexDatabase, id: number): void {
  database.run('DELETE FROM trigrams WHERE rowid = ?', id)
  database.run('DELETE FROM blocks WHERE id = ?', id)
}

/** Does not write if the block at `position` already has `text`, as most do when a trace has only grown. */
export function writeBlock(database: IndexDatabase, traceId: string, position: number, text: string): void {
  const sql = 'SELECT id, data FROM blocks WHERE trace_id = ? AND position = ?'
  const existingBlock = database.selectOne<BlockRow>(sql, traceId, position)
  if (existingBlock && decompressText(existingBlock.data) === text) return
  if (existingBlock) deleteBlock(database, existingBlock.id)
  const data = loadZlib().deflateRawSync(text, { level: 1 })
  const id = database.run('INSERT INTO blocks (trace_id, position, data) VALUES (?, ?, ?)', traceId, position, data)
  database.run('INSERT INTO trigrams (rowid, text) VALUES (?, ?)', id, omitRepeatedPrefixes(text))
}

/** Deletes a batch of the blocks at `minPosition` or later. Returns false if there are none. */
export function deleteNextBlocks(database: IndexDatabase, traceId: string, minPosition: number): boolean {
  const sql = 'SELECT id FROM blocks WHERE trace_id = ? AND position >= ? LIMIT ?'
  const blocks = database.selectAll<{ id: number }>(sql, traceId, minPosition, BLOCKS_PER_TRANSACTION)
  for (const { id } of blocks) deleteBlock(database, id)
  if (blocks.length > 0) database.run('INSERT INTO pending_purges DEFAULT VALUES')
  return blocks.length > 0
}

/** Returns false if there was nothing to merge. A negative `pageCount` starts to merge all segments into one. */
function mergeSegments(database: IndexDatabase, pageCount: number): boolean {
  const getChangeCount = (): number =>
    database.selectOne<{ count: number }>('SELECT total_changes() AS count')?.count ?? 0
  const previousCount = getChangeCount()
  database.run("INSERT INTO trigrams (trigrams, rank) VALUES ('merge', CAST(? AS INTEGER))", pageCount)
  return getChangeCount() - previousCount > 1
}

/**
 * Removes the trigrams of deleted blocks, which FTS5 only marks as deleted until it merges their segment. Its
 * `secure-delete` option removes them at once, but takes most of a minute for a trace of 100,000 events.
 */
export async function purgeDeletedText(database: IndexDatabase): Promise<void> {
  const sql = 'SELECT id FROM pending_purges ORDER BY id DESC LIMIT 1'
  const lastPurge = await database.runTransaction(() => database.selectOne<{ id: number }>(sql))
  if (!lastPurge) return
  // The first call may only finish a merge that began before the deletion, so this repeats until it finds no work.
  while (await database.runTransaction(() => mergeSegments(database, -PAGES_PER_MERGE))) {
    let isMerging = true
    while (isMerging) isMerging = await database.runTransaction(() => mergeSegments(database, PAGES_PER_MERGE))
  }
  await database.runTransaction(() => database.run('DELETE FROM pending_purges WHERE id <= ?', lastPurge.id))
}

/** A block is a candidate if it has every trigram of `term`, or a trigram that starts with a shorter `term`. */
function selectCandidateBlocks(database: IndexDatabase, term: string): { id: number; traceId: string }[] {
  const select = 'SELECT id, trace_id AS traceId FROM blocks WHERE id IN'
  const characters = Array.from(term)
  if (characters.length < TRIGRAM_LENGTH) {
    const sql = `${select} (SELECT doc FROM trigram_instances WHERE term >= ? AND term <= ?)`
    return database.selectAll(sql, term, term + MAX_CODE_POINT.repeat(2))
  }
  const trigrams = characters
    .slice(TRIGRAM_LENGTH - 1)
    .map((_, index) => characters.slice(index, index + TRIGRAM_LENGTH))
  const query = trigrams.map((trigram) => `"${trigram.join('').replaceAll('"', '""')}"`).join(' AND ')
  return database.selectAll(`${select} (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)`, query)
}

/** Returns the ids of the traces whose text contains the normalized `term`. */
export async function findTraceIds(database: IndexDatabase, term: string): Promise<Set<string>> {
  const candidates = await database.runTransaction(() => selectCandidateBlocks(database, term))
  const traceIds = new Set<string>()
  for (let offset = 0; offset < candidates.length; offset += BLOCKS_PER_TRANSACTION)
    await database.runTransaction(() => {
      for (const { id, traceId } of candidates.slice(offset, offset + BLOCKS_PER_TRANSACTION)) {
        if (traceIds.has(traceId)) continue
        const block = database.selectOne<BlockRow>('SELECT data FROM blocks WHERE id = ? AND trace_id = ?', id, traceId)
        if (block && decompressText(block.data).includes(term)) traceIds.add(traceId)
      }
    })
  return traceIds
}

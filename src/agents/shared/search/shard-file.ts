// Stores indexed notes in a file: a header line, and two lines of JSON for each note. The file is only a cache, so a
// failed read or write costs time and nothing else. The checksum rejects a partial write, so writers need no lock.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { crc32 } from 'node:zlib'
import type { IndexedNote } from './indexed-note'
import { chineseCompounds, stopWords, synonyms } from './vocabulary'

/** Increment it when `IndexedNote`, `parsePassages` or `extractTerms` changes. */
const FORMAT_VERSION = 1
const VOCABULARY_CHECKSUM = crc32(JSON.stringify([[...stopWords], synonyms, chineseCompounds]))
const NEWLINE = Buffer.from('\n')

const formatHeader = (body: Buffer): string => `baton-notes ${FORMAT_VERSION} ${VOCABULARY_CHECKSUM} ${crc32(body)}\n`

function parseNotes(body: Buffer): IndexedNote[] {
  const notes: IndexedNote[] = []
  let start = 0
  while (start < body.length) {
    const passagesStart = body.indexOf(NEWLINE, start) + 1
    const end = body.indexOf(NEWLINE, passagesStart)
    const note = JSON.parse(body.toString('utf8', start, passagesStart)) as Omit<IndexedNote, 'passagesJson'>
    notes.push({ ...note, passagesJson: body.subarray(passagesStart, end) })
    start = end + 1
  }
  return notes
}

/** Returns an empty list if there is no file, and undefined if it is unreadable, corrupt or of another version. */
export async function readShardFile(path: string): Promise<IndexedNote[] | undefined> {
  try {
    const content = await readFile(path)
    const bodyStart = content.indexOf(NEWLINE) + 1
    const body = content.subarray(bodyStart)
    return content.toString('utf8', 0, bodyStart) === formatHeader(body) ? parseNotes(body) : undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? [] : undefined
  }
}

/** Removes the file if `notes` is empty. */
export async function writeShardFile(path: string, notes: IndexedNote[]): Promise<void> {
  const body = Buffer.concat(
    notes.flatMap(({ passagesJson, ...note }) => [Buffer.from(JSON.stringify(note)), NEWLINE, passagesJson, NEWLINE]),
  )
  try {
    if (notes.length === 0) return await rm(path, { force: true })
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    await writeFile(path, [formatHeader(body), body], { mode: 0o600 })
  } catch {
    // On a full or read-only disk, the search uses the notes in memory.
  }
}

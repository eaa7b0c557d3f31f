// Keeps the indexed notes up to date with their files. They are divided into shards by path, so that a changed note
// rewrites a small file, and loading a shard blocks the event loop only briefly.
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { indexNote, type IndexedNote } from './indexed-note'
import type { NoteFile } from './note-files'
import { readShardFile, writeShardFile } from './shard-file'
import { createTermExtractor } from './terms'

export interface IndexingProgress {
  indexedCount: number
  /** The number of notes that are new or changed. */
  totalCount: number
}

export interface IndexingOptions {
  /** Aborting it rejects the search. The notes that were indexed until then are kept. */
  signal?: AbortSignal
  /** Called after each megabyte of notes, so a small change reports nothing. */
  onProgress?(progress: IndexingProgress): void
}

interface Shard {
  notesByPath: Map<string, IndexedNote>
  /** Whether `notesByPath` differs from the shard's file. */
  isDirty: boolean
}

const SHARD_COUNT = 16
const PROGRESS_INTERVAL_BYTES = 2 ** 20

const getShardIndex = ({ path }: NoteFile): number => crc32(path) % SHARD_COUNT

function findCurrentNote(shards: Shard[], file: NoteFile): IndexedNote | undefined {
  const note = shards[getShardIndex(file)]!.notesByPath.get(file.path)
  return note?.fingerprint === file.fingerprint ? note : undefined
}

function removeOutdatedNotes(shards: Shard[], files: NoteFile[]): void {
  const currentNotes = new Set(files.map((file) => findCurrentNote(shards, file)))
  for (const shard of shards)
    for (const note of shard.notesByPath.values()) {
      if (currentNotes.has(note)) continue
      shard.notesByPath.delete(note.path)
      shard.isDirty = true
    }
}

export class NoteIndex {
  readonly #directory: string | undefined
  #shards: Promise<Shard[]> | undefined
  #lastSave = Promise.resolve()

  /** Without `directory`, the index is only in memory. */
  constructor(directory: string | undefined) {
    this.#directory = directory
  }

  /** Makes the index hold exactly `files`, and returns the note of each, or undefined for one that is unreadable. */
  async update(files: NoteFile[], { signal, onProgress }: IndexingOptions): Promise<(IndexedNote | undefined)[]> {
    this.#shards ??= this.#loadShards()
    const shards = await this.#shards
    removeOutdatedNotes(shards, files)
    // A concurrent update can remove notes from the shards, so this one keeps its own.
    const notes = new Map(files.map((file) => [file, findCurrentNote(shards, file)]))
    const changedFiles = files.filter((file) => !notes.get(file))
    const extractTerms = createTermExtractor()
    let unreportedBytes = 0
    try {
      for (const [index, file] of changedFiles.entries()) {
        // A concurrent update may have indexed the file meanwhile.
        const note = findCurrentNote(shards, file) ?? (await indexNote(file, extractTerms, signal).catch(() => {}))
        signal?.throwIfAborted()
        if (!note) continue
        notes.set(file, note)
        const shard = shards[getShardIndex(file)]!
        shard.notesByPath.set(file.path, note)
        shard.isDirty = true
        unreportedBytes += file.size
        if (unreportedBytes < PROGRESS_INTERVAL_BYTES) continue
        unreportedBytes = 0
        onProgress?.({ indexedCount: index + 1, totalCount: changedFiles.length })
      }
    } finally {
      this.#lastSave = this.#lastSave.then(() => this.#saveShards(shards))
      await this.#lastSave
    }
    return [...notes.values()]
  }

  #getShardPath(index: number): string | undefined {
    return this.#directory && join(this.#directory, `${index}.shard`)
  }

  async #loadShards(): Promise<Shard[]> {
    const shards: Shard[] = []
    for (let index = 0; index < SHARD_COUNT; index++) {
      const path = this.#getShardPath(index)
      const notes = path ? await readShardFile(path) : []
      shards.push({ notesByPath: new Map(notes?.map((note) => [note.path, note])), isDirty: !notes })
    }
    return shards
  }

  async #saveShards(shards: Shard[]): Promise<void> {
    for (const [index, shard] of shards.entries()) {
      const path = this.#getShardPath(index)
      if (!path || !shard.isDirty) continue
      shard.isDirty = false
      await writeShardFile(path, [...shard.notesByPath.values()])
    }
  }
}

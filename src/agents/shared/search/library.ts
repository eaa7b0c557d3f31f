// Full-text search of local notes. Import this module on first use: it is not needed at start-up.
import { hash } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Language } from '../../../core/common/localized-text'
import { setMostRecent } from '../../../core/common/recent-entries'
import type { AgentContext } from '../agent-definition'
import type { IndexedNote } from './indexed-note'
import { listNoteFiles, type NoteFile } from './note-files'
import { NoteIndex, type IndexingOptions } from './note-index'
import { createPassageIndex } from './passage-search'
import { rankPassages, type Ranking } from './ranking'

/** `unreadablePaths` lists what was skipped. */
type SearchResult = Ranking & { unreadablePaths: string[] }

interface SearchOptions extends IndexingOptions, Pick<AgentContext, 'notesIndexDir'> {
  builtInDirectory?: string
  minCoverage?: number
}

const MAX_CACHED_INDEXES = 16
const noteIndexCache = new Map<string, NoteIndex>()

function getNoteIndex(name: string, notesIndexDir: string | undefined): NoteIndex {
  const directory = notesIndexDir && join(notesIndexDir, name)
  const noteIndex = noteIndexCache.get(directory ?? name) ?? new NoteIndex(directory)
  setMostRecent(noteIndexCache, directory ?? name, noteIndex, MAX_CACHED_INDEXES)
  return noteIndex
}

/** Each key of `filesByIndexName` names an index, which is updated to hold exactly those files. */
async function searchFiles(
  filesByIndexName: Record<string, NoteFile[]>,
  topic: string,
  options: SearchOptions,
  unreadablePaths: string[],
): Promise<SearchResult> {
  const notes: IndexedNote[] = []
  for (const [name, files] of Object.entries(filesByIndexName)) {
    const indexedNotes = await getNoteIndex(name, options.notesIndexDir).update(files, options)
    for (const [index, note] of indexedNotes.entries())
      if (note) notes.push(note)
      else unreadablePaths.push(files[index]!.path)
  }
  const { builtInDirectory = '', minCoverage } = options
  return { ...rankPassages(createPassageIndex(notes), topic, builtInDirectory, minCoverage), unreadablePaths }
}

/** Searches the built-in notes in `language` and the user's directories. */
export async function searchLibrary(
  services: Pick<AgentContext, 'resourcesDir' | 'getLibraryDirectories' | 'notesIndexDir'>,
  topic: string,
  language: Language,
  options: IndexingOptions = {},
): Promise<SearchResult> {
  const { resourcesDir, notesIndexDir } = services
  const builtInDirectory = join(resourcesDir, 'library', language)
  const unreadablePaths: string[] = []
  const files = await listNoteFiles([builtInDirectory, ...services.getLibraryDirectories()], unreadablePaths)
  // Both languages share the index of the user's notes.
  const { builtIn = [], library = [] } = Object.groupBy(files, ({ path }) =>
    dirname(path) === builtInDirectory ? 'builtIn' : 'library',
  )
  const filesByIndexName = { [`built-in-${language}`]: builtIn, library }
  return searchFiles(filesByIndexName, topic, { ...options, notesIndexDir, builtInDirectory }, unreadablePaths)
}

const getDirectoryIndexName = (directory: string): string => `directory-${hash('sha256', directory).slice(0, 16)}`

/** Deletes the index that `searchDirectory` has built for `directory`. */
export async function removeDirectoryIndex(directory: string, notesIndexDir: string): Promise<void> {
  const indexDirectory = join(notesIndexDir, getDirectoryIndexName(directory))
  noteIndexCache.delete(indexDirectory)
  await rm(indexDirectory, { recursive: true, force: true })
}

/** A few notes lack most of the words of a question, so they need to cover less of it than the library does. */
export async function searchDirectory(
  directory: string,
  topic: string,
  options: IndexingOptions & Pick<AgentContext, 'notesIndexDir'> = {},
): Promise<SearchResult> {
  const unreadablePaths: string[] = []
  const files = await listNoteFiles([directory], unreadablePaths)
  const indexName = getDirectoryIndexName(directory)
  return searchFiles({ [indexName]: files }, topic, { ...options, minCoverage: 0.35 }, unreadablePaths)
}

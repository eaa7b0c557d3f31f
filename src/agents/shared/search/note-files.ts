import type { Stats } from 'node:fs'
import { glob, readdir, readFile, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { limits } from '../../../core/common/limits'
import { Problem } from '../../../core/common/problem'
import { parsePassages, type Passage } from './passages'

export interface NoteFile {
  path: string
  size: number
  /** Changes when the content does. It includes the status change time, because a copy can preserve `mtime`. */
  fingerprint: string
}

const NOTE_FILE_PATTERN = /\.(md|markdown|txt)$/i

/** The number of files whose status is read concurrently. */
const BATCH_SIZE = 500

/** Yields the paths of the notes under `directory` in batches, except for hidden files and those in `node_modules`. */
async function* findNotePaths(directory: string, unreadablePaths: string[]): AsyncGenerator<string[]> {
  // `glob` skips a directory that it cannot read without an error, so each one is checked separately.
  const checkDirectory = (path: string): Promise<unknown> => readdir(path).catch(() => unreadablePaths.push(path))
  await checkDirectory(directory)
  const entries = glob('**/*', { cwd: directory, withFileTypes: true, exclude: ({ name }) => name === 'node_modules' })
  const paths: string[] = []
  for await (const entry of entries) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isDirectory()) await checkDirectory(path)
    else if (NOTE_FILE_PATTERN.test(entry.name)) paths.push(path)
    if (paths.length === BATCH_SIZE) yield paths.splice(0)
  }
  yield paths
}

async function readFileStatus(path: string): Promise<{ path: string; stats?: Stats }> {
  return { path, stats: await stat(path).catch(() => undefined) }
}

/** Lists the Markdown and text files under `directories`. Appends the paths that cannot be read to `unreadablePaths`. */
export async function listNoteFiles(directories: string[], unreadablePaths: string[]): Promise<NoteFile[]> {
  const files = new Map<string, NoteFile>()
  let totalBytes = 0
  for (const directory of directories)
    for await (const paths of findNotePaths(directory, unreadablePaths))
      for (const { path, stats } of await Promise.all(paths.map(readFileStatus))) {
        if (files.has(path)) continue
        if (!stats) unreadablePaths.push(path)
        if (!stats?.isFile()) continue
        totalBytes += stats.size
        if (totalBytes > limits.messageBytes) throw createLibraryTooLargeProblem(directory)
        files.set(path, { path, size: stats.size, fingerprint: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` })
      }
  return [...files.values()]
}

function createLibraryTooLargeProblem(directory: string): Problem {
  // The agent's callers see the problem, so it omits the path.
  const name = basename(directory)
  const megabytes = limits.messageBytes / 2 ** 20
  return new Problem({
    en: `With “${name}”, the notes hold more than ${megabytes} MB of text. Choose smaller directories.`,
    zh: `加上“${name}”后，笔记的文本超过了 ${megabytes} MB。请选择更小的目录。`,
  })
}

/** Rejects when the file is unreadable or not UTF-8. */
export async function readNotePassages(path: string): Promise<Passage[]> {
  const content = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))
  return parsePassages(content, basename(path), path)
}

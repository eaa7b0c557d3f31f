// Lists directories, for the path pickers and for the lessons in them.
import { readdirSync, statSync, type Stats } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import type { CallResult } from '../../core/host-api/socket'
import { createReadError } from '../system/files'
import { resolveUserPath } from '../../agents/shared/system/user-path'

interface DirectoryEntry {
  name: string
  path: string
}

function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}

const listVisibleEntries = (directory: string): DirectoryEntry[] =>
  readdirSync(directory)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => ({ name, path: join(directory, name) }))

export const listSubdirectories = (directory: string): DirectoryEntry[] =>
  listVisibleEntries(directory).filter(({ path }) => tryStat(path)?.isDirectory())

const listFiles = (directory: string, extensions: string[]): DirectoryEntry[] =>
  listVisibleEntries(directory).filter(
    ({ path }) => extensions.includes(extname(path).toLowerCase()) && tryStat(path)?.isFile(),
  )

export function browseDirectory(requestedPath = '', extensions: string[] = []): CallResult<'directories.list'> {
  const path = resolveUserPath(requestedPath)
  const parent = dirname(path) === path ? undefined : dirname(path)
  try {
    return { path, parent, directories: listSubdirectories(path), files: listFiles(path, extensions) }
  } catch (error) {
    throw createReadError(path, error)
  }
}

// The copies of tables and notes that came with an imported agent. Each import has a directory in `agent-files`.
import { randomUUID } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { resolveUserPath } from '../../agents/shared/system/user-path'
import type { CustomAgent } from '../../core/host-api/custom-agent'
import { createPrivateDirectory, createWriteError, PRIVATE_FILE_MODE } from '../system/files'
import type { ExportFile } from './agent-export-file'
import { listPermissions, type SavedAgent } from './saved-agent'

const getCopiesDirectory = (dataDir: string, copiesId: string): string => join(dataDir, 'agent-files', copiesId)

/** Returns the agent with the paths of the copies. `copiesId` is undefined if the file has no copies. */
export function writeCopies(
  { custom, files }: ExportFile,
  dataDir: string,
): { custom: CustomAgent; copiesId?: string } {
  if (files.length === 0) return { custom }
  const copiesId = randomUUID().slice(0, 8)
  const directory = getCopiesDirectory(dataDir, copiesId)
  for (const { path, base64 } of files)
    try {
      createPrivateDirectory(dirname(join(directory, path)))
      writeFileSync(join(directory, path), Buffer.from(base64, 'base64'), { mode: PRIVATE_FILE_MODE, flag: 'wx' })
    } catch (error) {
      rmSync(directory, { recursive: true, force: true })
      throw createWriteError(join(directory, path), error)
    }
  const locateCopy = (path: string): string =>
    files.some((file) => `${file.path}/`.startsWith(`${path}/`)) ? join(directory, path) : path
  const tables = custom.tables?.map(({ path }) => ({ path: locateCopy(path) }))
  const notesDirectory = custom.notesDirectory && locateCopy(custom.notesDirectory)
  return { custom: { ...custom, tables, notesDirectory }, copiesId }
}

/** Keeps the copies if one of `agents` reads them. */
export function removeUnusedCopies(copiesId: string | undefined, agents: Iterable<SavedAgent>, dataDir: string): void {
  if (!copiesId) return
  const directory = getCopiesDirectory(dataDir, copiesId)
  const isUsed = Array.from(agents)
    .flatMap(listPermissions)
    .some((permission) => 'path' in permission && (resolveUserPath(permission.path) + sep).startsWith(directory + sep))
  if (!isUsed) rmSync(directory, { recursive: true, force: true })
}

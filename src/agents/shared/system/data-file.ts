// Reads a file that the user gave an agent. An error omits the file's directory, because the agent's callers see it.
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { createInvalidProblem } from '../../../core/common/problem'
import { setMostRecent } from '../../../core/common/recent-entries'
import { assertFileSize, readTable } from '../../../core/common/table/read-table'
import type { Table } from '../../../core/common/table/table'

const MAX_CACHED_TABLES = 16
const tableCache = new Map<string, { bytes: Buffer; table: Table }>()

export async function readDataFile(path: string): Promise<Buffer> {
  const fileName = basename(path)
  function throwReadProblem({ code }: NodeJS.ErrnoException): never {
    throw createInvalidProblem(
      `${fileName} could not be read (${code}). Check that its path names a readable file.`,
      `无法读取 ${fileName}（${code}）。请检查它的路径是否指向一个可读的文件。`,
    )
  }
  const stats = await stat(path).catch(throwReadProblem)
  if (!stats.isFile()) throw createInvalidProblem(`${fileName} is not a file.`, `${fileName} 不是文件。`)
  assertFileSize(stats.size, fileName)
  return readFile(path).catch(throwReadProblem)
}

/** Returns the same object until the file's content changes, because a large table takes a second to parse. */
export async function loadTable(path: string): Promise<Table> {
  const bytes = await readDataFile(path)
  const cached = tableCache.get(path)
  const entry = cached?.bytes.equals(bytes) ? cached : { bytes, table: await readTable(bytes, basename(path)) }
  setMostRecent(tableCache, path, entry, MAX_CACHED_TABLES)
  return entry.table
}

// Measures and deletes stored tasks. These functions can run while agents in any process use the same databases.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { isFinished, taskStates } from '../../../core/protocol/model'
import { isCurrentProcess } from '../../shared/system/process-liveness'
import type { Connection } from './connection'
import { getActiveRowState } from './list-task-keys'
import { migrateLegacyFile } from './migrate-legacy-file'
import { openTaskDatabase, type TaskDatabase } from './task-database'
import { getDatabasePath, getLegacyFilePath, getTasksDirectory, parseTaskFileName } from './task-paths'
import { ACTIVE_STATES, type ActiveRow } from './task-rows'
import { createTaskWriter, type StorageDependencies } from './task-writer'

/** The event loop and other writers run between batches. */
const ROWS_PER_BATCH = 200

function listTaskFiles(dataDir: string): { path: string; agentId: string; isBackup: boolean }[] {
  const directory = getTasksDirectory(dataDir)
  return (existsSync(directory) ? readdirSync(directory) : []).flatMap((fileName) => {
    const file = parseTaskFileName(fileName)
    return file ? [{ ...file, path: join(directory, fileName) }] : []
  })
}

/** The bytes that the tasks of all agents occupy, including write-ahead logs and backups of damaged files. */
export function getTaskStorageBytes(dataDir: string): number {
  const sizes = listTaskFiles(dataDir).map(({ path }) => statSync(path, { throwIfNoEntry: false })?.size ?? 0)
  return sizes.reduce((sum, size) => sum + size, 0)
}

/** Deletes the rows that match the SQL `condition`, returns their pages to the file system, and returns their count. */
async function deleteRows(database: TaskDatabase, condition: string, values: (string | number)[]): Promise<number> {
  function deleteBatch(connection: Connection): number {
    const sql = `DELETE FROM tasks WHERE rowid IN (SELECT rowid FROM tasks WHERE ${condition} LIMIT ${ROWS_PER_BATCH})`
    const { changes } = connection.prepare(sql).run(...values)
    connection.exec('PRAGMA incremental_vacuum')
    return Number(changes)
  }

  let deletedCount = 0
  for (;;) {
    const batchCount = await database.write(deleteBatch)
    deletedCount += batchCount
    if (batchCount < ROWS_PER_BATCH) return deletedCount
    await setImmediate()
  }
}

interface RowFilter {
  condition: string
  values: (string | number)[]
}

/** Returns disjoint filters for the tasks that finished before `beforeMs`, or whose process ended while they ran. */
async function getFinishedRowFilters(database: TaskDatabase, dataDir: string, beforeMs: number): Promise<RowFilter[]> {
  const condition = `state IN (SELECT value FROM json_each(?)) AND updated_at < ?`
  const activeValues = [JSON.stringify(ACTIVE_STATES), beforeMs]
  const activeWriters = await database.read((connection) => {
    const sql = `SELECT DISTINCT state, writer_id AS writerId FROM tasks WHERE ${condition}`
    return connection.prepare(sql).all(...activeValues) as Pick<ActiveRow, 'state' | 'writerId'>[]
  })
  // There is no database, or a newer Baton wrote it.
  if (!activeWriters) return []
  const endedWriterIds = activeWriters
    .filter((row) => !isCurrentProcess(row.writerId) && getActiveRowState(dataDir, row) === 'failed')
    .map(({ writerId }) => writerId)
  return [
    { condition, values: [JSON.stringify(taskStates.filter(isFinished)), beforeMs] },
    ...[...new Set(endedWriterIds)].map((writerId) => ({
      condition: `${condition} AND writer_id = ?`,
      values: [...activeValues, writerId],
    })),
  ]
}

/** Applies `operation` to each agent's finished tasks whose last status is older than `before`, and sums its results. */
async function sumOverFinishedTasks(
  dependencies: StorageDependencies,
  before: Date,
  operation: (database: TaskDatabase, filters: RowFilter[]) => Promise<number>,
): Promise<number> {
  const { dataDir, showNotice } = dependencies
  let taskCount = 0
  for (const agentId of new Set(listTaskFiles(dataDir).map((file) => file.agentId))) {
    const database = openTaskDatabase(getDatabasePath(dataDir, agentId), showNotice)
    try {
      const writer = createTaskWriter(agentId, database, dependencies)
      await migrateLegacyFile(agentId, { database, writer }, dependencies)
      taskCount += await operation(database, await getFinishedRowFilters(database, dataDir, before.getTime()))
    } finally {
      database.close()
    }
  }
  return taskCount
}

/** Returns the number of tasks that `deleteFinishedTasks` would delete. */
export function countFinishedTasks(dependencies: StorageDependencies, before: Date): Promise<number> {
  return sumOverFinishedTasks(dependencies, before, async (database, filters) => {
    let taskCount = 0
    for (const { condition, values } of filters) {
      const sql = `SELECT count(*) AS taskCount FROM tasks WHERE ${condition}`
      const row = await database.read((connection) => connection.prepare(sql).get(...values))
      taskCount += Number(row?.taskCount ?? 0)
    }
    return taskCount
  })
}

/** Deletes each agent's finished tasks whose last status is older than `before`, and returns their count. */
export function deleteFinishedTasks(dependencies: StorageDependencies, before: Date): Promise<number> {
  return sumOverFinishedTasks(dependencies, before, async (database, filters) => {
    let deletedCount = 0
    for (const { condition, values } of filters) deletedCount += await deleteRows(database, condition, values)
    // Even with `secure_delete = ON`, a row that once moved to another page leaves a copy in unused space of the first.
    if (deletedCount > 0) await database.vacuum()
    return deletedCount
  })
}

/** Deletes every task of an agent, which the caller must stop first. The empty database remains. */
export async function deleteAgentTasks({ dataDir, showNotice }: StorageDependencies, agentId: string): Promise<void> {
  rmSync(getLegacyFilePath(dataDir, agentId), { force: true })
  // Another process may have the database open, so its rows are deleted instead of its files.
  const path = getDatabasePath(dataDir, agentId)
  const database = openTaskDatabase(path, showNotice)
  try {
    if (existsSync(path)) {
      await deleteRows(database, 'TRUE', [])
      await database.vacuum()
    }
  } finally {
    database.close()
  }
  for (const file of listTaskFiles(dataDir))
    if (file.agentId === agentId && file.isBackup) rmSync(file.path, { force: true })
}

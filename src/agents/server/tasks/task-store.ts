// An agent's stored tasks. A task is written when a turn starts and when it ends.
import type { TransientMap } from '../../../core/common/transient-map'
import { getActiveRowState, mergeKeyPages, selectDatabasePages, selectMemoryPage } from '../storage/list-task-keys'
import { migrateLegacyFile } from '../storage/migrate-legacy-file'
import {
  isTurnEnded,
  parseTaskBody,
  type HostedTask,
  type StoredTask,
  type TaskKeyPage,
  type TaskPageQuery,
} from '../storage/stored-task'
import { openTaskDatabase } from '../storage/task-database'
import { getDatabasePath } from '../storage/task-paths'
import { selectTaskRow } from '../storage/task-rows'
import { createTaskWriter, type StorageDependencies } from '../storage/task-writer'
import { createFailedStatus } from './task-updates'

export interface TaskStore {
  /** Resolves when `stored` is committed, or kept in memory because it cannot be. `stored` must not change afterwards. */
  save(stored: StoredTask): Promise<unknown>
  /** Like `save`, but among all processes that write one revision of a task, only one gets true. */
  saveIfFirst(stored: StoredTask): Promise<boolean>
  /** The result must not be modified. */
  find(id: string): Promise<StoredTask | undefined>
  list(query: TaskPageQuery): Promise<TaskKeyPage>
  /** Waits for the pending writes. */
  close(): Promise<void>
}

/** `runningTasks` has the tasks that this server is running, which are newer than their stored versions. */
export function openTaskStore(
  agentId: string,
  dependencies: StorageDependencies,
  runningTasks: Pick<TransientMap<string, StoredTask>, 'get' | 'values'>,
): TaskStore {
  const { dataDir, showNotice } = dependencies
  const database = openTaskDatabase(getDatabasePath(dataDir, agentId), showNotice)
  const writer = createTaskWriter(agentId, database, dependencies)
  const migrationController = new AbortController()
  // Reads wait for the migration. A new task does not.
  const migration = migrateLegacyFile(agentId, { database, writer, signal: migrationController.signal }, dependencies)

  const findInMemory = (id: string): StoredTask | undefined => runningTasks.get(id) ?? writer.unsavedTasks.get(id)

  async function findInDatabase(id: string): Promise<StoredTask | undefined> {
    await migration
    const row = await database.read((connection) => selectTaskRow(connection, id))
    const body = row && parseTaskBody(row.body)
    if (!body) return undefined
    const { task, memory } = body
    const { state } = task.status
    const isInterrupted = !isTurnEnded(state) && getActiveRowState(dataDir, { ...row, state }) === 'failed'
    return { task: isInterrupted ? markInterrupted(task) : task, memory, owner: row.owner, revision: row.revision }
  }

  return {
    save: (stored) => writer.write({ stored }),
    saveIfFirst: (stored) => writer.write({ stored, isContended: true }),
    async find(id) {
      const stored = findInMemory(id) ?? (await findInDatabase(id))
      // A turn may have started during the read.
      return findInMemory(id) ?? stored
    },
    async list(query) {
      await migration
      const memoryTasks = new Map(writer.unsavedTasks)
      for (const stored of runningTasks.values()) memoryTasks.set(stored.task.id, stored)
      const memoryPage = selectMemoryPage(memoryTasks.values(), query)
      const databasePages = await database.read((connection) =>
        selectDatabasePages(connection, dataDir, query, new Set(memoryTasks.keys())),
      )
      return mergeKeyPages([memoryPage, ...(databasePages ?? [])], query.limit)
    },
    async close() {
      migrationController.abort()
      await migration
      await writer.waitUntilIdle()
      database.close()
    },
  }
}

/** Every read returns the same status, so it has a fixed message id and keeps the stored timestamp. */
function markInterrupted(task: HostedTask): HostedTask {
  const status = createFailedStatus(task, {
    en: 'The agent’s process ended while this task was running. Send the message again.',
    zh: '任务运行期间，智能体的进程退出了。请重新发送消息。',
  })
  const message = { ...status.message, messageId: `${task.id}-interrupted` }
  return { ...task, status: { ...status, timestamp: task.status.timestamp, message } }
}

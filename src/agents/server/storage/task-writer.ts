// Commits all task writes of one event loop iteration in one transaction, and keeps tasks in memory if that fails.
import { setImmediate } from 'node:timers/promises'
import { getProblemText } from '../../../core/common/problem'
import { setMostRecent } from '../../../core/common/recent-entries'
import { registerProcess } from '../../shared/system/process-liveness'
import type { ServerDependencies } from '../dependencies/server-dependencies'
import type { StoredTask } from './stored-task'
import { isLockError, type TaskDatabase } from './task-database'
import { getDatabasePath } from './task-paths'
import { upsertTaskRows, type RowWrite } from './task-rows'

/** The number of tasks that are kept in memory while writes to the database fail. */
const MAX_UNSAVED_TASKS = 1000
/** Each row count is a separate compiled statement. */
const ROWS_PER_STATEMENT = 16

export type StorageDependencies = Pick<ServerDependencies, 'dataDir' | 'mask' | 'showNotice'>

export interface TaskWrite {
  /** It must not be modified afterwards. */
  stored: StoredTask
  /** The default is the id of this process. */
  writerId?: string
  /** Whether another process may be writing the same revision, so that a lock timeout must not count as success. */
  isContended?: boolean
}

interface BatchResult {
  appliedWrites: Set<TaskWrite>
  error?: unknown
}

export interface TaskWriter {
  /** These tasks are newer than their rows. */
  readonly unsavedTasks: ReadonlyMap<string, StoredTask>
  /**
   * Returns whether the write took effect, in the database or in memory. It does not if the task already has an equal
   * or greater revision. Rejects only if `isContended` is set and the lock timed out.
   */
  write(write: TaskWrite): Promise<boolean>
  waitUntilIdle(): Promise<unknown>
}

export function createTaskWriter(
  agentId: string,
  database: TaskDatabase,
  { dataDir, mask, showNotice }: StorageDependencies,
): TaskWriter {
  const unsavedTasks = new Map<string, StoredTask>()
  let pendingWrites = new Map<string, TaskWrite>()
  let lastBatch = Promise.resolve<BatchResult>({ appliedWrites: new Set() })
  let hasReportedFailure = false

  function reportFailure(error: unknown): void {
    if (hasReportedFailure) return
    hasReportedFailure = true
    const path = getDatabasePath(dataDir, agentId)
    const cause = getProblemText(error)
    showNotice({
      en: `The tasks of ${agentId} cannot be saved to ${path}: ${cause.en}. The agent keeps running, but new tasks will be lost when it stops.`,
      zh: `无法把 ${agentId} 的任务保存到 ${path}：${cause.zh}。智能体会继续运行，但停止后将丢失新任务。`,
    })
  }

  /** Returns the writes that took effect. */
  function commitWrites(writes: TaskWrite[]): Promise<TaskWrite[]> {
    const currentWriterId = registerProcess(dataDir)
    const createRowWrite = ({ stored, writerId = currentWriterId }: TaskWrite): RowWrite => ({
      stored,
      writerId,
      body: mask.redactJson(JSON.stringify({ task: stored.task, memory: stored.memory })),
    })
    return database.write((connection) => {
      const writtenIds = new Set<string>()
      for (let start = 0; start < writes.length; start += ROWS_PER_STATEMENT) {
        const rowWrites = writes.slice(start, start + ROWS_PER_STATEMENT).map(createRowWrite)
        for (const id of upsertTaskRows(connection, rowWrites)) writtenIds.add(id)
      }
      return writes.filter(({ stored }) => writtenIds.has(stored.task.id))
    })
  }

  async function writeBatch(previousBatch: Promise<unknown>): Promise<BatchResult> {
    await previousBatch
    await setImmediate()
    const writes = [...pendingWrites.values()].filter(({ stored }) => isNewer(stored, unsavedTasks.get(stored.task.id)))
    pendingWrites = new Map()
    try {
      const savedWrites = await commitWrites(writes)
      for (const { stored } of writes) unsavedTasks.delete(stored.task.id)
      if (savedWrites.length > 0) hasReportedFailure = false
      return { appliedWrites: new Set(savedWrites) }
    } catch (error) {
      reportFailure(error)
      const keptWrites = writes.filter(({ isContended }) => !(isContended && isLockError(error)))
      for (const { stored } of keptWrites) setMostRecent(unsavedTasks, stored.task.id, stored, MAX_UNSAVED_TASKS)
      return { appliedWrites: new Set(keptWrites), error }
    }
  }

  return {
    unsavedTasks,
    async write(write) {
      const { id } = write.stored.task
      if (pendingWrites.size === 0) lastBatch = writeBatch(lastBatch)
      // A turn that ends in the iteration in which it started therefore costs one row write.
      if (isNewer(write.stored, pendingWrites.get(id)?.stored)) pendingWrites.set(id, write)
      const { appliedWrites, error } = await lastBatch
      if (write.isContended && isLockError(error)) throw error
      return appliedWrites.has(write)
    },
    waitUntilIdle: () => lastBatch,
  }
}

const isNewer = (stored: StoredTask, other: StoredTask | undefined): boolean =>
  !other || stored.revision > other.revision

// An agent's task database, which may be missing, locked by another process, damaged, or on a read-only disk.
import { existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import type { LocalizedText } from '../../../core/common/localized-text'
import { NewerVersionProblem, openConnection, openImmutableConnection, type Connection } from './connection'
import { getBackupPath } from './task-paths'
import { getActiveVacuum, vacuumDatabase } from './vacuum'

/** A transaction takes milliseconds, so only a suspended process holds the lock this long. */
const LOCK_TIMEOUT_MS = 10_000
const MAX_RETRY_DELAY_MS = 10

const SQLITE_BUSY = 5
const SQLITE_CORRUPT = 11
const SQLITE_NOTADB = 26

type Operation<T> = (connection: Connection) => T

export interface TaskDatabase {
  /** Runs `operation` on one snapshot. Returns undefined if there is no database that this version can read. */
  read<T>(operation: Operation<T>): Promise<T | undefined>
  /** Runs `operation` in a write transaction. It runs again if its transaction was rolled back and can be retried. */
  write<T>(operation: Operation<T>): Promise<T>
  /** Copies the write-ahead log into the database, flushes both to the disk, and truncates the log. */
  checkpoint(): Promise<void>
  /** Rewrites every page. Writes wait meanwhile, for a time that is proportional to the size of the database. */
  vacuum(): Promise<void>
  /** A later operation opens the database again. */
  close(): void
}

/** The low byte of an extended result code is the primary code. */
const getResultCode = (error: unknown): number => Number((error as { errcode?: number } | undefined)?.errcode) & 0xff
const isDamageError = (error: unknown): boolean => [SQLITE_CORRUPT, SQLITE_NOTADB].includes(getResultCode(error))
export const isLockError = (error: unknown): boolean => getResultCode(error) === SQLITE_BUSY

/** The file is opened by the first operation, and created by the first write. */
export function openTaskDatabase(path: string, showNotice: (text: LocalizedText) => void): TaskDatabase {
  let connection: Connection | undefined

  function close(): void {
    connection?.close()
    connection = undefined
  }

  function getConnection(): Connection {
    if (connection?.isFileReplaced()) close()
    connection ??= openConnection(path)
    return connection
  }

  function backUpDamagedFile(): void {
    const backupPath = getBackupPath(path)
    for (const suffix of ['-wal', '']) if (existsSync(path + suffix)) renameSync(path + suffix, backupPath + suffix)
    rmSync(`${path}-shm`, { force: true })
    showNotice({
      en: `${path} is damaged and was renamed to ${backupPath}. The agent no longer has the tasks in that file.`,
      zh: `${path} 已损坏，已重命名为 ${backupPath}。智能体不再能访问其中的任务。`,
    })
  }

  async function runWithRetry<T>(attempt: () => T): Promise<T> {
    let deadline = performance.now() + LOCK_TIMEOUT_MS
    for (;;)
      try {
        return attempt()
      } catch (error) {
        const activeVacuum = getActiveVacuum(path)
        if (activeVacuum && isLockError(error)) {
          // A vacuum may outlast the timeout, and a task must not go unsaved because of it.
          await activeVacuum
          deadline = performance.now() + LOCK_TIMEOUT_MS
        } else if (performance.now() > deadline) throw error
        else if (isDamageError(error)) {
          close()
          backUpDamagedFile()
        } else if (isLockError(error)) await setTimeout(Math.random() * MAX_RETRY_DELAY_MS)
        else throw error
      }
  }

  function readSnapshot<T>(operation: Operation<T>): T | undefined {
    if (!existsSync(path) || statSync(path).size === 0) return undefined
    try {
      const reader = getConnection()
      return reader.runTransaction('DEFERRED', () => operation(reader))
    } catch (error) {
      if (error instanceof NewerVersionProblem) return undefined
      if (connection || isLockError(error) || isDamageError(error)) throw error
    }
    const reader = openImmutableConnection(path)
    try {
      return reader.prepare('SELECT 1 FROM sqlite_schema').get() && operation(reader)
    } finally {
      reader.close()
    }
  }

  return {
    read: (operation) => runWithRetry(() => readSnapshot(operation)),
    write: (operation) =>
      runWithRetry(() => {
        const writer = getConnection()
        return writer.runTransaction('IMMEDIATE', () => operation(writer))
      }),
    checkpoint: () =>
      runWithRetry(() => {
        const result = getConnection().prepare('PRAGMA wal_checkpoint(TRUNCATE)').get()
        // This statement reports a lock in its result row, and does not throw.
        if (result?.busy) throw Object.assign(new Error('database is locked'), { errcode: SQLITE_BUSY })
      }),
    vacuum: () => vacuumDatabase(path, LOCK_TIMEOUT_MS),
    close,
  }
}

// Rewrites a task database in a worker thread, because that takes seconds for a large one and SQLite's calls block.
import { once } from 'node:events'
import { pathToFileURL } from 'node:url'

/**
 * The first checkpoint frees the disk space that VACUUM needs, and the second removes the old pages. A checkpoint
 * reports a lock in its result row. `temp_store` keeps the copy of the tasks out of the system's temporary directory.
 */
const WORKER_SOURCE = `
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  const { url, timeout } = process.getBuiltinModule('node:worker_threads').workerData
  const database = new DatabaseSync(url, { timeout })
  try {
    database.exec('PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST')
    for (const sql of ['PRAGMA wal_checkpoint(TRUNCATE)', 'VACUUM', 'PRAGMA wal_checkpoint(TRUNCATE)'])
      if (database.prepare(sql).get()?.busy) throw new Error('database is locked')
  } finally {
    database.close()
  }
`

/** By the path of the database. These promises never reject. */
const activeVacuums = new Map<string, Promise<unknown>>()

/** Returns a promise for the end of this process's vacuum of `path`, or undefined if there is none. */
export const getActiveVacuum = (path: string): Promise<unknown> | undefined => activeVacuums.get(path)

async function runWorker(path: string, lockTimeoutMs: number, previousVacuum?: Promise<unknown>): Promise<void> {
  const [{ Worker }] = await Promise.all([import('node:worker_threads'), previousVacuum])
  // `mode=rw` does not create the file if it has been deleted.
  const workerData = { url: `${pathToFileURL(path).href}?mode=rw`, timeout: lockTimeoutMs }
  await once(new Worker(WORKER_SOURCE, { eval: true, execArgv: [], workerData }), 'exit')
}

/** Rewrites every page of the database at `path`, and empties its write-ahead log. Readers are not delayed. */
export async function vacuumDatabase(path: string, lockTimeoutMs: number): Promise<void> {
  const vacuum = runWorker(path, lockTimeoutMs, activeVacuums.get(path))
  const settledVacuum = vacuum.catch(() => {})
  activeVacuums.set(path, settledVacuum)
  try {
    await vacuum
  } finally {
    if (activeVacuums.get(path) === settledVacuum) activeVacuums.delete(path)
  }
}

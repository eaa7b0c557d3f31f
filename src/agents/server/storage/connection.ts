// One connection to an agent's task database, and that database's schema.
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync, type StatementSync } from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import { Problem } from '../../../core/common/problem'
import { isTimeOrderedId } from './time-ordered-id'

/** Version 1 is the JSON Lines file. Version 2 hashed every context id, which the UPDATE statement below migrates. */
const SCHEMA_VERSION = 3

// `body` is the JSON of the task and its memory. `task_counts` gives a list its `totalSize` without a scan.
const SCHEMA = `
  PRAGMA auto_vacuum = INCREMENTAL;
  PRAGMA journal_mode = WAL;
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS tasks (
    id TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    context_hash TEXT NOT NULL,
    state TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    writer_id TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS tasks_by_state ON tasks (state, owner, updated_at);
  CREATE INDEX IF NOT EXISTS tasks_by_context ON tasks (context_hash, state, owner, updated_at);
  CREATE TABLE IF NOT EXISTS task_counts (
    state TEXT, owner TEXT, task_count INTEGER NOT NULL, PRIMARY KEY (state, owner)
  ) WITHOUT ROWID;
  CREATE TRIGGER IF NOT EXISTS count_insert AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.state, new.owner, 1) ON CONFLICT DO UPDATE SET task_count = task_count + 1;
  END;
  CREATE TRIGGER IF NOT EXISTS count_update AFTER UPDATE ON tasks BEGIN
    UPDATE task_counts SET task_count = task_count - 1 WHERE state = old.state AND owner = old.owner;
    INSERT INTO task_counts VALUES (new.state, new.owner, 1) ON CONFLICT DO UPDATE SET task_count = task_count + 1;
  END;
  CREATE TRIGGER IF NOT EXISTS count_delete AFTER DELETE ON tasks BEGIN
    UPDATE task_counts SET task_count = task_count - 1 WHERE state = old.state AND owner = old.owner;
  END;
  UPDATE tasks SET context_hash = body ->> '$.task.contextId'
    WHERE is_time_ordered_id(iif(json_valid(body), body ->> '$.task.contextId', NULL));
  PRAGMA user_version = ${SCHEMA_VERSION};
  COMMIT;
`

// With `synchronous = NORMAL` a commit survives a kill. A power failure can undo it, but cannot corrupt the database.
const CONNECTION_SETTINGS = `
  PRAGMA synchronous = NORMAL;
  PRAGMA secure_delete = FAST;
  PRAGMA temp_store = MEMORY;
  PRAGMA journal_size_limit = ${2 ** 23};
`

export class NewerVersionProblem extends Problem {
  constructor() {
    super({ en: 'a newer Baton wrote that file', zh: '该文件由更新版本的 Baton 写入' })
  }
}

export interface Connection {
  /** Compiles each `sql` once. */
  prepare(sql: string): StatementSync
  exec(sql: string): void
  /** Commits if `operation` returns. An `IMMEDIATE` transaction takes the write lock before `operation` runs. */
  runTransaction<T>(mode: 'DEFERRED' | 'IMMEDIATE', operation: () => T): T
  /** Whether the file has been renamed or deleted since it was opened. */
  isFileReplaced(): boolean
  close(): void
}

/** Creates the database if necessary. No call waits for a lock: it throws SQLITE_BUSY instead. */
export function openConnection(path: string): Connection {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // SQLite gives the -wal and -shm files the mode of this file.
    writeFileSync(path, '', { flag: 'a', mode: 0o600 })
  }
  return initializeConnection(new DatabaseSync(path), path, (database, version) => {
    database.exec(CONNECTION_SETTINGS)
    if (version === SCHEMA_VERSION) return
    database.function('is_time_ordered_id', (id) => Number(isTimeOrderedId(id)))
    database.exec(SCHEMA)
  })
}

/**
 * Opens a database on a read-only or full disk, where SQLite cannot create the -shm file that a normal connection
 * needs. The connection takes no lock and sees no later change, so it must be closed after one operation.
 */
export function openImmutableConnection(path: string): Connection {
  return initializeConnection(new DatabaseSync(`${pathToFileURL(path).href}?immutable=1`, { readOnly: true }), path)
}

function initializeConnection(
  database: DatabaseSync,
  path: string,
  configure?: (database: DatabaseSync, version: number) => void,
): Connection {
  try {
    const version = Number(database.prepare('PRAGMA user_version').get()?.user_version)
    if (version > SCHEMA_VERSION) throw new NewerVersionProblem()
    configure?.(database, version)
    return createConnection(database, path)
  } catch (error) {
    database.close()
    throw error
  }
}

export const getInode = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino

function createConnection(database: DatabaseSync, path: string): Connection {
  const openedInode = getInode(path)
  const statements = new Map<string, StatementSync>()

  function prepare(sql: string): StatementSync {
    const statement = statements.get(sql) ?? database.prepare(sql)
    statements.set(sql, statement)
    return statement
  }

  return {
    prepare,
    exec: (sql) => database.exec(sql),
    runTransaction(mode, operation) {
      prepare(`BEGIN ${mode}`).run()
      try {
        const result = operation()
        prepare('COMMIT').run()
        return result
      } finally {
        if (database.isTransaction) database.exec('ROLLBACK')
      }
    },
    isFileReplaced: () => getInode(path) !== openedInode,
    close: () => database.close(),
  }
}

// The statements that read and write the `tasks` table.
import { hash } from 'node:crypto'
import type { SQLInputValue } from 'node:sqlite'
import type { TaskState } from '../../../core/protocol/model'
import type { CallerId } from '../access/caller'
import type { Connection } from './connection'
import { getTaskKey, type StoredTask, type TaskKey, type TaskKeyPage, type TaskPageQuery } from './stored-task'
import { isTimeOrderedId } from './time-ordered-id'

export const ACTIVE_STATES: readonly TaskState[] = ['submitted', 'working']

interface TaskRow extends Pick<StoredTask, 'owner' | 'revision'> {
  /** Identifies the process that wrote the row. */
  writerId: string
  body: string
}

export interface RowWrite extends Pick<TaskRow, 'writerId' | 'body'> {
  stored: StoredTask
}

export interface ActiveRow extends TaskKey {
  state: TaskState
  writerId: string
}

/** The tasks of one owner in one state, which are one range of an index. */
interface IndexRange extends Pick<TaskPageQuery, 'contextId' | 'minimumUpdatedAt'> {
  state: TaskState
  owner: CallerId
}

/** A client may choose a `contextId` of any length. A time-ordered one is its own hash, so that it keeps its order. */
const hashContextId = (contextId: string): string =>
  isTimeOrderedId(contextId) ? contextId : hash('sha256', contextId, 'base64').slice(0, 22)

function getRowValues({ stored, writerId, body }: RowWrite): SQLInputValue[] {
  const { task, owner, revision } = stored
  const { id, updatedAt } = getTaskKey(task)
  return [id, owner, hashContextId(task.contextId), task.status.state, updatedAt, revision, writerId, body]
}

/**
 * Returns the ids of the tasks that were written: those whose stored revision was less than `stored.revision`. It uses
 * one statement, because SQLite copies each page that a statement with a trigger changes, in case it must be undone.
 */
export function upsertTaskRows(connection: Connection, writes: RowWrite[]): string[] {
  const statement = connection.prepare(`
    INSERT INTO tasks (id, owner, context_hash, state, updated_at, revision, writer_id, body)
    VALUES ${writes.map(() => '(?, ?, ?, ?, ?, ?, ?, ?)').join(', ')}
    ON CONFLICT (id) DO UPDATE SET state = excluded.state, updated_at = excluded.updated_at,
      revision = excluded.revision, writer_id = excluded.writer_id, body = excluded.body
    WHERE excluded.revision > tasks.revision
    RETURNING id`)
  const values: SQLInputValue[] = []
  for (const write of writes) values.push(...getRowValues(write))
  return statement.all(...values).map((row) => row.id as string)
}

export function selectTaskRow(connection: Connection, id: string): TaskRow | undefined {
  const statement = connection.prepare('SELECT owner, revision, writer_id AS writerId, body FROM tasks WHERE id = ?')
  return statement.get(id) as TaskRow | undefined
}

function buildRangeCondition(range: IndexRange): { sql: string; values: SQLInputValue[] } {
  const { state, owner, contextId, minimumUpdatedAt = Number.MIN_SAFE_INTEGER } = range
  const sql = 'state = ? AND owner = ? AND updated_at >= ?'
  const values = [state, owner, minimumUpdatedAt]
  if (contextId === undefined) return { sql, values }
  return { sql: `${sql} AND context_hash = ?`, values: [...values, hashContextId(contextId)] }
}

export function selectActiveRows(connection: Connection, range: IndexRange): ActiveRow[] {
  const { sql, values } = buildRangeCondition(range)
  const columns = 'id, updated_at AS updatedAt, state, writer_id AS writerId'
  return connection.prepare(`SELECT ${columns} FROM tasks WHERE ${sql}`).all(...values) as unknown as ActiveRow[]
}

function countRows(connection: Connection, range: IndexRange): number {
  if (range.contextId === undefined && range.minimumUpdatedAt === undefined) {
    const statement = connection.prepare('SELECT task_count FROM task_counts WHERE state = ? AND owner = ?')
    return Number(statement.get(range.state, range.owner)?.task_count ?? 0)
  }
  const { sql, values } = buildRangeCondition(range)
  return Number(connection.prepare(`SELECT count(*) AS row_count FROM tasks WHERE ${sql}`).get(...values)?.row_count)
}

/** Selects the first page of `range`, as if the tasks with `excludedIds` did not exist. */
export function selectKeyPage(
  connection: Connection,
  range: IndexRange,
  { cursor = { updatedAt: Number.MAX_SAFE_INTEGER, id: '' }, limit }: Pick<TaskPageQuery, 'cursor' | 'limit'>,
  excludedIds: string[],
): TaskKeyPage {
  const rowCount = countRows(connection, range)
  if (rowCount === 0) return { keys: [], totalCount: 0 }
  const { sql, values } = buildRangeCondition(range)
  const excludedJson = JSON.stringify(excludedIds)
  const keyStatement = connection.prepare(`
    SELECT id, updated_at AS updatedAt FROM tasks
    WHERE ${sql} AND (updated_at, id) < (?, ?) AND id NOT IN (SELECT value FROM json_each(?))
    ORDER BY updated_at DESC, id DESC LIMIT ?`)
  // The join order and the index make SQLite look up each excluded id, instead of scanning the range.
  const excludedStatement = connection.prepare(`
    SELECT count(*) AS row_count FROM json_each(?) CROSS JOIN tasks INDEXED BY sqlite_autoindex_tasks_1
    WHERE tasks.id = value AND ${sql}`)
  return {
    keys: keyStatement.all(...values, cursor.updatedAt, cursor.id, excludedJson, limit) as unknown as TaskKey[],
    totalCount: rowCount - Number(excludedStatement.get(excludedJson, ...values)?.row_count),
  }
}

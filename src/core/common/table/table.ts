import type { LocalizedText } from '../localized-text'
import { createInvalidProblem, type Problem } from '../problem'

export const tableLimits = { fileBytes: 10 * 2 ** 20, rowCount: 100_000, columnCount: 200 } as const

export interface TableRow {
  /** The 1-based row number in a spreadsheet, or the 1-based position in a JSON array. */
  rowNumber: number
  /** Trimmed text. In a `Table` there is one cell for each column, and a missing value is an empty string. */
  cells: string[]
}

export interface Table {
  fileName: string
  format: 'csv' | 'json'
  /** As the file spells them. No two have the same `getColumnKey`. */
  columns: string[]
  rows: TableRow[]
}

export type TableSource = Pick<Table, 'fileName' | 'format'>

/** Ignores case, character width, white space, `_` and `-`, so that "Order ID" and "orderId" have the same key. */
export const getColumnKey = (columnName: string): string =>
  columnName
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\s_-]/g, '')

/** Returns the index of the column with the first of `columnNames` that `table` has, or -1. */
export function findColumnIndex(table: Table, ...columnNames: string[]): number {
  const keys = table.columns.map(getColumnKey)
  const indexes = columnNames.map((columnName) => keys.indexOf(getColumnKey(columnName)))
  return indexes.find((index) => index >= 0) ?? -1
}

/** Prefixes `text` with the file name and the row, as in "orders.csv, row 3: …". */
export function createRowProblem({ fileName, format }: TableSource, rowNumber: number, text: LocalizedText): Problem {
  const unit = format === 'csv' ? { en: 'row', zh: '行' } : { en: 'item', zh: '项' }
  return createInvalidProblem(
    `${fileName}, ${unit.en} ${rowNumber}: ${text.en}`,
    `${fileName} 第 ${rowNumber} ${unit.zh}：${text.zh}`,
  )
}

export function assertTableSize(fileName: string, rowCount: number, columnCount: number): void {
  if (rowCount <= tableLimits.rowCount && columnCount <= tableLimits.columnCount) return
  throw createInvalidProblem(
    `${fileName} has ${rowCount} rows and ${columnCount} columns. The limits are ${tableLimits.rowCount} rows and ${tableLimits.columnCount} columns.`,
    `${fileName} 有 ${rowCount} 行、${columnCount} 列，上限是 ${tableLimits.rowCount} 行、${tableLimits.columnCount} 列。`,
  )
}

export function assertUniqueColumns(fileName: string, columns: string[]): void {
  const keys = columns.map(getColumnKey)
  const duplicate = columns.find((column, index) => keys.indexOf(getColumnKey(column)) !== index)
  if (duplicate === undefined) return
  throw createInvalidProblem(
    `${fileName} has two columns named "${duplicate}", ignoring case and spaces. Rename one of them.`,
    `${fileName} 中有两列都叫“${duplicate}”（不区分大小写和空格）。请重命名其中一列。`,
  )
}

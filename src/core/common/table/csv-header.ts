import type { TableRow } from './table'

const NUMBER = /^[\d.,]+$/
const YEAR = /^(?:19|20)\d\d$/

export const hasSeveralValues = ({ cells }: TableRow): boolean => cells.filter(Boolean).length > 1

/**
 * A spreadsheet saves a merged heading in its first column only, and the columns' own names are in `nextRow`. Names
 * such as 2024 or Q1 look like values, so the content of `nextRow` cannot rule that out.
 */
export function isGroupHeader(header: TableRow, nextRow: TableRow): boolean {
  const firstNameIndex = header.cells.findIndex(Boolean)
  return nextRow.cells.some((cell, index) => cell && index > firstNameIndex && header.cells[index] === '')
}

/**
 * Returns the index of the header in `rows`. Rows with one value are titles, and are skipped, if they precede a table
 * of several columns that is at least as long. Otherwise they are the start of a table of one column.
 */
export function findHeaderIndex(rows: TableRow[]): number {
  const index = rows.findIndex(hasSeveralValues)
  if (index <= 0) return 0
  const isLongEnough = rows.filter(hasSeveralValues).length >= Math.max(index, 2)
  const hasNumber = rows[index]?.cells.some((cell) => NUMBER.test(cell) && !YEAR.test(cell))
  return isLongEnough && !hasNumber ? index : 0
}

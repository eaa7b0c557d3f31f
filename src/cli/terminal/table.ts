/** A longer cell is printed whole, but does not widen the other rows. */
const MAX_COLUMN_WIDTH = 60

/** An agent's value could otherwise add a line or a column. */
const toCell = (text: string | undefined): string => text?.replaceAll(/\s+/g, ' ') || '-'

/** Han characters, their punctuation and full-width forms take two terminal columns each. */
const WIDE_CHARACTER_PATTERN = /[\u3000-\u9fff\uff01-\uff60]/g

const getDisplayWidth = (text: string): number => text.length + (text.match(WIDE_CHARACTER_PATTERN)?.length ?? 0)

const padCell = (cell: string, width: number): string => cell + ' '.repeat(Math.max(width - getDisplayWidth(cell), 0))

/** Returns one line for each row, with the columns aligned. */
export function formatTable(rows: (string | undefined)[][]): string {
  const cellRows = rows.map((row) => row.map(toCell))
  const widths: number[] = []
  for (const cells of cellRows)
    for (const [index, cell] of cells.entries())
      widths[index] = Math.min(Math.max(widths[index] ?? 0, getDisplayWidth(cell)), MAX_COLUMN_WIDTH)
  const formatRow = (cells: string[]): string =>
    cells
      .map((cell, index) => padCell(cell, widths[index] ?? 0))
      .join('  ')
      .trimEnd()
  return cellRows.map(formatRow).join('\n')
}

/** The row between a table's header and its body, such as `| --- | :-: |`. */
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[\s|:-]+$/
const CELL_SEPARATOR = /(?<!\\)\|/

/** A row may omit the `|` before its first cell. */
const countLeadingSeparators = (line: string): number => (line.trimStart().startsWith('|') ? 1 : 0)

function listColumnNames(headerLine: string): string[] {
  const cells = headerLine.split(CELL_SEPARATOR).slice(countLeadingSeparators(headerLine))
  return cells.map((cell) => cell.replaceAll(/[*`]/g, '').trim())
}

/** Replaces the trimmed text of each body cell of the Markdown tables in `text`, and changes nothing else. */
export function replaceTableCells(text: string, replace: (cell: string, columnName: string) => string): string {
  let columnNames: string[] | undefined
  const lines = text.split('\n').map((line, lineIndex, originalLines) => {
    if (!line.includes('|')) columnNames = undefined
    if (!columnNames) {
      if (DELIMITER_ROW.test(line)) columnNames = listColumnNames(originalLines[lineIndex - 1] ?? '')
      return line
    }
    const cells = line.split(CELL_SEPARATOR).map((cell, cellIndex) => {
      const columnName = columnNames?.[cellIndex - countLeadingSeparators(line)] ?? ''
      return cell.replace(cell.trim(), (value) => replace(value, columnName))
    })
    return cells.join('|')
  })
  return lines.join('\n')
}

import { findHeaderIndex, isGroupHeader } from './csv-header'
import { splitCsvRows } from './csv-rows'
import { isRoundedInteger } from './number-text'
import { assertTableSize, createRowProblem, type Table, type TableRow, type TableSource } from './table'

function assertValidRow(source: TableSource, header: TableRow, { rowNumber, cells }: TableRow): void {
  if (cells.length > header.cells.length)
    throw createRowProblem(source, rowNumber, {
      en: `Column ${cells.length} has a value, but no name in the header (row ${header.rowNumber}). Name the column, delete any rows above the real header, or put a value that contains the delimiter in double quotes.`,
      zh: `第 ${cells.length} 列有内容，但表头（第 ${header.rowNumber} 行）中没有它的列名。请补上列名、删除真正表头上方的行，或用双引号括起含有分隔符的内容。`,
    })
  const roundedInteger = cells.find(isRoundedInteger)
  if (roundedInteger)
    throw createRowProblem(source, rowNumber, {
      en: `"${roundedInteger}" is a long number that the spreadsheet rounded when it saved the file. Format the column as Text, enter the digits again and save.`,
      zh: `“${roundedInteger}”是电子表格在保存时舍入过的长数字。请把该列设为“文本”格式，重新输入数字后再保存。`,
    })
}

export function parseCsvTable(text: string, fileName: string): Table {
  const source: TableSource = { fileName, format: 'csv' }
  const allRows = splitCsvRows(text, fileName)
  const headerIndex = findHeaderIndex(allRows)
  const header = allRows[headerIndex]
  if (!header) return { ...source, columns: [], rows: [] }
  const rows = allRows.slice(headerIndex + 1)
  assertTableSize(fileName, rows.length, header.cells.length)
  if (rows[0] && isGroupHeader(header, rows[0]))
    throw createRowProblem(source, header.rowNumber, {
      en: 'Some columns have no name, as in a header of two rows with merged cells. Keep one header row that names every column.',
      zh: '有些列没有列名，表头可能是带合并单元格的两行。请只保留一行表头，并让每一列都有列名。',
    })
  for (const row of rows) assertValidRow(source, header, row)

  // A column with neither a name nor a value is a margin or a spacer.
  const columnIndexes = [...header.cells.keys()].filter(
    (index) => header.cells[index] || rows.some(({ cells }) => cells[index]),
  )
  return {
    ...source,
    columns: columnIndexes.map((index) => header.cells[index] || `Column ${index + 1}`),
    rows: rows.map(({ rowNumber, cells }) => ({ rowNumber, cells: columnIndexes.map((index) => cells[index] ?? '') })),
  }
}

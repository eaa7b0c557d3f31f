// Splits CSV text into rows of cells. It knows nothing of column names.
import Papa from 'papaparse'
import { findHeaderIndex, hasSeveralValues } from './csv-header'
import { removeTextMarker } from './number-text'
import { createRowProblem, type TableRow } from './table'

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_ROW_COUNT = 200
/** Excel's declaration of the delimiter. Excel does not show this line, so it has no row number. */
const SEP_LINE = /^"?sep=([^"\n])"?[,;\t ]*\n/i

interface ParsedRows {
  rows: TableRow[]
  /** The first row whose quotes do not pair. */
  invalidRowNumber?: number
}

/** Omits empty rows, and the empty cells at the end of a row. A `maxRowCount` of 0 reads every row. */
function parseRows(text: string, delimiter: string, maxRowCount = 0): ParsedRows {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: maxRowCount })
  const rows: TableRow[] = []
  for (const [index, fields] of data.entries()) {
    const cells = fields.map((field) => removeTextMarker(field.trim()))
    const cellCount = cells.findLastIndex(Boolean) + 1
    if (cellCount > 0) rows.push({ rowNumber: index + 1, cells: cells.slice(0, cellCount) })
  }
  return { rows, invalidRowNumber: errors[0] && (errors[0].row ?? 0) + 1 }
}

/** How well `delimiter` splits the start of `text`. The first score that differs decides between two delimiters. */
function scoreDelimiter(text: string, delimiter: string): number[] {
  const { rows, invalidRowNumber } = parseRows(text, delimiter, SAMPLE_ROW_COUNT)
  const headerIndex = findHeaderIndex(rows)
  const header = rows[headerIndex]
  const columnCount = header?.cells.length ?? 0
  // If `delimiter` splits most rows below a header of one cell, that header is a title, and the file must get an error.
  if (!header || columnCount < 2) return [0, 0, 0, rows.filter(hasSeveralValues).length > rows.length / 2 ? 1 : 0]
  const fittingRows = rows.slice(headerIndex).filter(({ cells }) => cells.length > 1 && cells.length <= columnCount)
  return [fittingRows.length, invalidRowNumber ? 0 : 1, columnCount, -header.rowNumber]
}

/** Papa Parse's own guess averages over all rows, so a title row or a decimal comma misleads it. */
function chooseDelimiter(text: string): string {
  const candidates = DELIMITERS.map((delimiter) => ({ delimiter, scores: scoreDelimiter(text, delimiter) }))
  candidates.sort((left, right) => {
    const differences = right.scores.map((score, index) => score - (left.scores[index] ?? 0))
    return differences.find((difference) => difference !== 0) ?? 0
  })
  return candidates[0]?.delimiter ?? ','
}

export function splitCsvRows(text: string, fileName: string): TableRow[] {
  const normalizedText = text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
  const [sepLine = '', declaredDelimiter] = SEP_LINE.exec(normalizedText) ?? []
  const body = normalizedText.slice(sepLine.length)
  const { rows, invalidRowNumber } = parseRows(body, declaredDelimiter ?? chooseDelimiter(body))
  if (!invalidRowNumber) return rows
  throw createRowProblem({ fileName, format: 'csv' }, invalidRowNumber, {
    en: 'A cell starts with a double quote (") but does not end with one. Put the whole cell in quotes, and write each quote inside it twice ("").',
    zh: '有一个单元格以双引号（"）开头，却没有以双引号结尾。请用双引号括起整个单元格，并把其中的每个双引号写成两个（""）。',
  })
}

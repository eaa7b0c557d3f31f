import { CONVERTED_NUMBER } from './number-text'

const BYTE_ORDER_MARK = '\uFEFF'
/** East Asian editions of Excel also start a formula at the full-width characters. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/
/** Where the list separator is a semicolon or a tab, Excel starts a cell after one, even inside quotes. */
const FORMULA_AFTER_SEPARATOR = /(?<=[;\t\n])(?=[ "]*[=+\-@＝＋－＠])/g

function escapeCell(cell: string | number): string | number {
  if (typeof cell === 'number') return cell
  const text = cell.replaceAll(FORMULA_AFTER_SEPARATOR, "'")
  return FORMULA.test(text) || CONVERTED_NUMBER.test(text) ? `'${text}` : text
}

/**
 * Returns a CSV file's text, to be saved as UTF-8. Excel needs its byte-order mark to read Chinese. A string that a
 * spreadsheet would evaluate or convert gets a leading apostrophe; pass a `number` for a cell that is to be one.
 */
export async function formatCsv(columns: string[], rows: (string | number)[][]): Promise<string> {
  const { default: Papa } = await import('papaparse')
  const escapedRows = [columns, ...rows].map((cells) => cells.map(escapeCell))
  return `${BYTE_ORDER_MARK}${Papa.unparse(escapedRows, { quotes: (cell) => typeof cell === 'string' })}\r\n`
}

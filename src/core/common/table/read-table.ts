import { createInvalidProblem } from '../problem'
import { decodeTextFile } from '../text-file'
import { parseJsonTable } from './json-table'
import { assertUniqueColumns, type Table, tableLimits } from './table'

const WORKBOOK_SUFFIX = /\.(?:xls[xmb]?|ods|numbers|et)$/i
const SAVE_AS_CSV = {
  en: 'In Excel or WPS, choose Save As and the type "CSV UTF-8".',
  zh: '请在 Excel 或 WPS 中选择“另存为”，文件类型选“CSV UTF-8”。',
}

function decodeCsvFile(bytes: Uint8Array, fileName: string): string {
  if (WORKBOOK_SUFFIX.test(fileName))
    throw createInvalidProblem(
      `${fileName} is a workbook, and only CSV and JSON are read. ${SAVE_AS_CSV.en}`,
      `${fileName} 是工作簿，而这里只能读取 CSV 和 JSON。${SAVE_AS_CSV.zh}`,
    )
  try {
    return decodeTextFile(bytes, fileName)
  } catch {
    throw createInvalidProblem(
      `${fileName} is not in UTF-8. ${SAVE_AS_CSV.en}`,
      `${fileName} 不是 UTF-8 编码。${SAVE_AS_CSV.zh}`,
    )
  }
}

async function parseTable(bytes: Uint8Array, fileName: string): Promise<Table> {
  if (/\.json$/i.test(fileName)) return parseJsonTable(decodeTextFile(bytes, fileName), fileName)
  const { parseCsvTable } = await import('./csv-table')
  return parseCsvTable(decodeCsvFile(bytes, fileName), fileName)
}

export function assertFileSize(byteCount: number, fileName: string): void {
  if (byteCount <= tableLimits.fileBytes) return
  const megabytes = tableLimits.fileBytes / 2 ** 20
  throw createInvalidProblem(
    `${fileName} is larger than the limit of ${megabytes} MB.`,
    `${fileName} 超过了 ${megabytes} MB 的上限。`,
  )
}

/** Reads JSON if `fileName` ends in `.json`, and CSV otherwise. Throws an `invalid` Problem that names the cause. */
export async function readTable(bytes: Uint8Array, fileName: string): Promise<Table> {
  assertFileSize(bytes.length, fileName)
  const table = await parseTable(bytes, fileName)
  if (table.rows.length === 0)
    throw createInvalidProblem(
      `${fileName} has no data. It needs column names and at least one row of values.`,
      `${fileName} 中没有数据。它需要有列名和至少一行内容。`,
    )
  assertUniqueColumns(fileName, table.columns)
  return table
}

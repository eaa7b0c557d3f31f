import { basename } from 'node:path'
import type { Language } from '../../../core/common/localized-text'
import { escapeMarkdown } from '../../../core/common/markdown'
import type { Table } from '../../../core/common/table/table'
import { loadTable } from '../../shared/system/data-file'
import type { Lookup } from './lookup'
import { searchTable, type TableMatch } from './table-search'

const MAX_ROW_COUNT = 20

const formatTableRow = (cells: string[]): string =>
  `| ${cells.map((cell) => escapeMarkdown(cell).replaceAll('|', '\\|')).join(' | ')} |`

function formatMatch({ fileName, columns }: Table, match: TableMatch, language: Language): string {
  const { rows, matchedWords, missingIdentifiers } = match
  if (rows.length === 0) return ''
  const name = escapeMarkdown(fileName)
  const words = escapeMarkdown(matchedWords.join(', '))
  const missingWords = escapeMarkdown(missingIdentifiers.join(', '))
  const heading = { en: `In ${name}, for “${words}”:`, zh: `在 ${name} 中查找“${words}”的结果：` }
  const limitNote = {
    en: `These are the first ${MAX_ROW_COUNT} of ${rows.length} matching rows.`,
    zh: `共有 ${rows.length} 行匹配，以上是前 ${MAX_ROW_COUNT} 行。`,
  }
  const missingNote = { en: `No row has “${missingWords}”.`, zh: `没有包含“${missingWords}”的行。` }
  const lines = [columns, columns.map(() => '---'), ...rows.slice(0, MAX_ROW_COUNT).map(({ cells }) => cells)]
  const paragraphs = [heading[language], lines.map(formatTableRow).join('\n')]
  if (rows.length > MAX_ROW_COUNT) paragraphs.push(limitNote[language])
  if (missingWords) paragraphs.push(missingNote[language])
  return paragraphs.join('\n\n')
}

/** `path` is absolute. */
export const createTableLookup = (path: string): Lookup => ({
  toolName: 'look_up_rows',
  party: basename(path),
  async describe() {
    const { fileName, columns, rows } = await loadTable(path)
    return `Finds the rows of ${fileName} (${rows.length} rows) that contain the query's words. Columns: ${columns.join(', ')}.`
  },
  async search(query) {
    const table = await loadTable(path)
    const match = searchTable(table, query)
    const rows = match.rows
      .slice(0, MAX_ROW_COUNT)
      .map(({ cells }) => Object.fromEntries(table.columns.map((column, index) => [column, cells[index]])))
    return {
      data: { matchCount: match.rows.length, matchedWords: match.matchedWords, rows },
      format: (language) => formatMatch(table, match, language),
    }
  },
})

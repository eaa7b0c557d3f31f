// Finds the rows of a table that a message is about.
import type { Table, TableRow } from '../../../core/common/table/table'
import { extractWords, type TableText } from './query-words'
import { createWordPattern, normalizeText } from './word-pattern'

export interface TableMatch {
  rows: TableRow[]
  /** The words of the query that selected `rows`. */
  matchedWords: string[]
  /** The identifiers in the query that no row has. */
  missingIdentifiers: string[]
}

const MAX_QUERY_LENGTH = 2000
/** A longer cell is prose, in which one shared word is a coincidence. */
const MAX_NAME_LENGTH = 40
const CELL_SEPARATOR = '\n'

/** The normalized cells of each row, with a separator before and after each. */
const rowTextCache = new WeakMap<Table, string[]>()

function getRowTexts(table: Table): string[] {
  const rowTexts =
    rowTextCache.get(table) ?? table.rows.map(({ cells }) => ['', ...cells.map(normalizeText), ''].join(CELL_SEPARATOR))
  rowTextCache.set(table, rowTexts)
  return rowTexts
}

const isIdentifier = (word: string): boolean => /\d{4}|^[a-z].*\d|@/.test(word)
const hasCell = (rowText: string, cell: string): boolean => rowText.includes(CELL_SEPARATOR + cell + CELL_SEPARATOR)

const createTableText = (rowTexts: string[]): TableText => ({
  hasText: (text) => rowTexts.some((rowText) => rowText.includes(text)),
  hasCell: (text) => rowTexts.some((rowText) => hasCell(rowText, text)),
})

/** Returns the words that each row has, by row index. A word that is not the whole query needs a cell that is a name. */
function findWordsByRow(rowTexts: string[], words: string[]): Map<number, string[]> {
  const patterns = new Map(words.map((word) => [word, createWordPattern(word)]))
  const wordsByRow = new Map<number, string[]>()
  for (const [index, rowText] of rowTexts.entries()) {
    const rowWords = words.filter((word) => rowText.includes(word) && patterns.get(word)?.test(rowText))
    if (rowWords.length === 0) continue
    const isInName = (word: string): boolean =>
      word.length === 1
        ? hasCell(rowText, word)
        : rowText.split(CELL_SEPARATOR).some((cell) => cell.length <= MAX_NAME_LENGTH && patterns.get(word)?.test(cell))
    if (2 * rowWords.length > words.length || rowWords.some(isInName)) wordsByRow.set(index, rowWords)
  }
  return wordsByRow
}

/** Beside a longer word, one character inside a cell is a coincidence, as 教 ("teach") is in the building 教三楼. */
function dropSingleCharacters(wordsByRow: Map<number, string[]>, rowTexts: string[]): Map<number, string[]> {
  const entries = Array.from(wordsByRow, ([index, words]): [number, string[]] => [
    index,
    words.filter((word) => word.length > 1 || hasCell(rowTexts[index]!, word)),
  ]).filter(([, words]) => words.length > 0)
  return entries.length > 0 ? new Map(entries) : wordsByRow
}

/** A rare word scores higher than a common one, and a word that is a whole cell higher than a part of one. */
function selectBestRows(wordsByRow: Map<number, string[]>, rowTexts: string[]): [number, string[]][] {
  const rowCountByWord = new Map<string, number>()
  for (const word of [...wordsByRow.values()].flat()) rowCountByWord.set(word, (rowCountByWord.get(word) ?? 0) + 1)
  const getWordScore = (word: string, index: number): number =>
    Math.log(1 + rowTexts.length / rowCountByWord.get(word)!) * (hasCell(rowTexts[index]!, word) ? 1.25 : 1)
  const entries = [...wordsByRow]
  const scores = entries.map(([index, words]) => words.reduce((sum, word) => sum + getWordScore(word, index), 0))
  const bestScore = scores.reduce((best, score) => Math.max(best, score), 0)
  return entries.filter((_, index) => scores[index]! > 0.99 * bestScore)
}

export function searchTable(table: Table, query: string): TableMatch {
  const rowTexts = getRowTexts(table)
  const text = normalizeText(query.slice(0, MAX_QUERY_LENGTH)).trim()
  const exactRows = text ? table.rows.filter((_, index) => hasCell(rowTexts[index]!, text)) : []
  if (exactRows.length > 0) return { rows: exactRows, matchedWords: [text], missingIdentifiers: [] }

  const columnWords = new Set(
    table.columns.flatMap((column) => extractWords(normalizeText(column), createTableText([]))),
  )
  const words = extractWords(text, createTableText(rowTexts)).filter((word) => !columnWords.has(word))
  // Only the identifiers are searched, so that "Has A9999 shipped?" does not list the other shipped orders.
  const identifiers = words.filter(isIdentifier)
  const wordsByRow = findWordsByRow(rowTexts, identifiers.length > 0 ? identifiers : words)
  const entries =
    identifiers.length > 0
      ? selectIdentifiedRows(wordsByRow, rowTexts)
      : selectBestRows(dropSingleCharacters(wordsByRow, rowTexts), rowTexts)
  const matchedWords = new Set(entries.flatMap(([, rowWords]) => rowWords))
  return {
    rows: entries.map(([index]) => table.rows[index]!),
    matchedWords: [...matchedWords],
    missingIdentifiers: identifiers.filter((identifier) => !matchedWords.has(identifier)),
  }
}

/** Returns the best rows for each identifier, so that a message can ask about several. */
function selectIdentifiedRows(wordsByRow: Map<number, string[]>, rowTexts: string[]): [number, string[]][] {
  const entries = [...new Set([...wordsByRow.values()].flat())].flatMap((identifier) => {
    const rowsWithIdentifier = [...wordsByRow].filter(([, words]) => words.includes(identifier))
    return selectBestRows(new Map(rowsWithIdentifier), rowTexts)
  })
  return [...new Map(entries)]
}

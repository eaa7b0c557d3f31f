// Splits a query into the words to look up in a table. The library's synonyms and stems are not used, because a
// cell is matched as it is written.
import { stopWords } from '../../shared/search/vocabulary'
import { WORD_CHARACTER } from './word-pattern'

/** The normalized text of a table. */
export interface TableText {
  hasText(text: string): boolean
  hasCell(text: string): boolean
}

const MAX_WORD_COUNT = 32
/** Each segment costs a scan of the table. */
const MAX_CHINESE_CHARACTERS = 200
const TOKEN_PATTERN = new RegExp(String.raw`\p{sc=Han}+|${WORD_CHARACTER}+(?:[\-_.@]${WORD_CHARACTER}+)*`, 'gv')
/** A stop word such as "research" or 研究 can be a cell. A shorter one, such as "it" or 是, is only grammar. */
const CONTENT_WORD_PATTERN = /^(?:[a-z]{6,}|\p{sc=Han}{2,})$/u

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })

/** ICU's dictionary splits names, such as 李华, so adjacent segments are joined if the table has them together. */
function splitChineseWords(run: string, table: TableText): string[] {
  const segments = Array.from(segmenter.segment(run), ({ segment }) => segment)
  const words: string[] = []
  while (segments.length > 0) {
    let segmentCount = 1
    for (let count = 2; count <= segments.length; count++) {
      const candidate = segments.slice(0, count)
      const text = candidate.join('')
      if (!table.hasText(text)) break
      if (!candidate.some((segment) => stopWords.has(segment)) || table.hasCell(text)) segmentCount = count
    }
    words.push(segments.splice(0, segmentCount).join(''))
  }
  return words
}

/** Returns the distinct words of the normalized `text`, without stop words and plural endings. */
export function extractWords(text: string, table: TableText): string[] {
  let remainingCharacters = MAX_CHINESE_CHARACTERS
  const words = (text.match(TOKEN_PATTERN) ?? []).flatMap((token) => {
    if (!/^\p{sc=Han}/u.test(token)) return token
    const run = token.slice(0, remainingCharacters)
    remainingCharacters -= run.length
    return splitChineseWords(run, table)
  })
  const contentWords = words
    .filter((word) => !stopWords.has(word) || (CONTENT_WORD_PATTERN.test(word) && table.hasCell(word)))
    .map((word) => word.replace(/^([a-z]{2,}[^\Wsiu\d])s$/, '$1'))
  return [...new Set(contentWords)].slice(0, MAX_WORD_COUNT)
}

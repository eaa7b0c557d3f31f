// Reads a student's name from the text around the addresses of a line.
import type { AddressMatch } from './find-addresses'

const MAX_NAME_LENGTH = 100

const ENCLOSING_PAIRS = ['""', "''", '``', '<>', '()', '[]', '（）', '【】', '《》', '“”', '‘’', '「」']
/** Such as `1.`, `2、`, `(3)` or a bullet. A number in a column of its own may be a student number, and is kept. */
const LIST_MARKER = /^\s*(?:[(（]?\d{1,3}[.．、)）](?!\d)|[-*•]\s)/
const QUOTED_CELL = /^"(.*)"$/
const TAB_SEPARATED_CELL = /[^\t]+/g
const DELIMITED_CELL = /\s*"(?:[^"]|"")*"|[^,;|，；、]+/g
const EDGE_PUNCTUATION = /^(?:[\s:：,，;；。.]|[-–—→]+(?=\s|$))+|(?<![\s:：,，;；。–—→-])[\s:：,，;；。–—→-]+$/g

/** Replaces each address, and the quotes or brackets around it, with `separator`. */
function removeAddresses(line: string, addresses: AddressMatch[], separator: string): string {
  let text = line
  for (const { start, end } of addresses.toReversed()) {
    const textBefore = text.slice(0, start).replace(/(?<! ) +$/, '')
    const textAfter = text.slice(end).replace(/^ +/, '')
    const margin = ENCLOSING_PAIRS.includes(textBefore.slice(-1) + textAfter.charAt(0)) ? 1 : 0
    text = textBefore.slice(0, textBefore.length - margin) + separator + textAfter.slice(margin)
  }
  return text
}

function readCell(cell: string): string {
  const quotedText = QUOTED_CELL.exec(cell.trim())?.[1]
  return quotedText?.replaceAll('""', '"') ?? cell.replace(EDGE_PUNCTUATION, '')
}

/** Joins the other cells of the line, such as a student number and a name. Returns an empty string if there are none. */
export function readName(line: string, addresses: AddressMatch[]): string {
  // In a row that was copied from a spreadsheet, a comma is part of its cell.
  const isTabSeparated = line.includes('\t')
  const text = removeAddresses(line, addresses, isTabSeparated ? '\t' : ',').replace(LIST_MARKER, '')
  const cells = text.match(isTabSeparated ? TAB_SEPARATED_CELL : DELIMITED_CELL) ?? []
  const words = cells.flatMap((cell) => readCell(cell).match(/[^\s\p{Cc}]+/gu) ?? [])
  return Array.from(words.join(' ')).slice(0, MAX_NAME_LENGTH).join('')
}

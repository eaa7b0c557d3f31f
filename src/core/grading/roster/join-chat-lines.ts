// A chat program copies each message with its sender and time, and often puts them on a line before the text.
import { findAddresses } from './find-addresses'
import { readName } from './read-name'

/** `line` is counted from 1. */
export interface RosterRow {
  line: number
  text: string
}

const DATE = String.raw`(?:\d{1,4}[-/.年])?\d{1,2}[-/.月]\d{1,4}日?`
const TIME = String.raw`(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d)?(?:\s?[AP]M)?`
const TIMESTAMP = String.raw`(?:${DATE},? )?${TIME}`
/** Such as `[10:32] ` or `08/01/2027, 10:32 - `. */
const LEADING_TIMESTAMP = new RegExp(String.raw`^(?:\[${TIMESTAMP}(?:, ${DATE})?\]|${TIMESTAMP} -) `, 'i')
/** Such as `Alice:` or `Alice 2027/1/8 10:32:11`. */
const SENDER_LINE = new RegExp(String.raw`^(.{1,100}?)(?:[:：]|\s{1,4}\[?${TIMESTAMP}\]?)\s*$`, 'i')

function hasOnlyOneAddress(text: string): boolean {
  const addresses = findAddresses(text)
  return addresses.length === 1 && readName(text, addresses) === ''
}

/** Removes the timestamps, and joins a sender's line with a next line that has only an address. */
export function joinChatLines(rows: RosterRow[], isHeader: (text: string) => boolean): RosterRow[] {
  const joinedRows: RosterRow[] = []
  for (const { line, text } of rows) {
    const previousRow = joinedRows.at(-1)
    const sender = previousRow && SENDER_LINE.exec(previousRow.text)?.[1]
    const isSender = sender && !isHeader(sender) && findAddresses(sender).length === 0
    if (isSender && hasOnlyOneAddress(text)) previousRow.text = `${sender}\t${text}`
    else joinedRows.push({ line, text: text.replace(LEADING_TIMESTAMP, '') })
  }
  return joinedRows
}

// Reads a pasted list of students. It contacts nobody, and accounts for every line that is not blank.
import type { LocalizedText } from '../../common/localized-text'
import { getProblemText, Problem } from '../../common/problem'
import { getPathPrefix, isLoopback, parseAgentUrl } from '../../protocol/url'
import { replaceUrlCredentials } from '../../trace/masking/http-credentials'
import { createPlaceholderSource, isMasked } from '../../trace/masking/placeholder'
import type { Student } from '../student-result'
import { findAddresses } from './find-addresses'
import { joinChatLines, type RosterRow } from './join-chat-lines'
import { readName } from './read-name'
import { rosterNotes } from './roster-notes'

const MAX_ENTRY_COUNT = 500
const MAX_LINE_LENGTH = 2000

const LINE = /[^\r\n\u2028\u2029]+/g
const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/g
/** A row is a line, or several if a quoted cell of a spreadsheet has a line break. */
const ROW = /(?:(?<=^|[\t,;])"(?:[^"]|""){0,200}"(?=$|[\t,;])|[^\n])*\n?/gm
/** Chat programs and web pages add zero-width spaces and direction marks to copied text. */
const INVISIBLE_CHARACTERS = /[\u200b\u2060\ufeff\p{Bidi_Control}]/gu
const HEADER_WORD = /\b(?:names?|students?|urls?|address(?:es)?|agents?|links?)\b|姓名|学生|学号|名单|地址|网址|链接/i

/** `line` is counted from 1. */
export type RosterEntry =
  | { kind: 'student'; line: number; student: Student; note?: LocalizedText }
  | { kind: 'header' | 'duplicate' | 'invalid'; line: number; text: string; note: LocalizedText }

type StudentEntry = Extract<RosterEntry, { kind: 'student' }>

const maskAddress = (address: string): string =>
  replaceUrlCredentials(address, { replace: ({ value }) => createPlaceholderSource()(value) })

function maskLine(line: string): string {
  let maskedLine = line
  for (const { text, start, end } of findAddresses(line.slice(0, MAX_LINE_LENGTH)).toReversed()) {
    const maskedText = maskAddress(text)
    if (maskedText !== text) maskedLine = maskedLine.slice(0, start) + maskedText + maskedLine.slice(end)
  }
  return maskedLine
}

/** Replaces the passwords and keys in the addresses of `text`, so that it can be stored. */
export const maskRosterCredentials = (text: string): string => text.replace(LINE, maskLine)

function parseLine(text: string, line: number, mayBeHeader: boolean): RosterEntry[] {
  const skipLine = (note: LocalizedText): RosterEntry[] => [{ kind: 'invalid', line, text: maskLine(text), note }]
  if (text.length > MAX_LINE_LENGTH) return skipLine(rosterNotes.tooLong(MAX_LINE_LENGTH))
  const addresses = findAddresses(text)
  const name = readName(text, addresses)
  if (addresses.length === 0) {
    // An empty row of a spreadsheet has only delimiters.
    if (!/[\p{L}\p{N}]/u.test(name)) return []
    const isHeader = mayBeHeader && HEADER_WORD.test(name)
    return isHeader ? [{ kind: 'header', line, text, note: rosterNotes.header }] : skipLine(rosterNotes.noAddress)
  }
  if (addresses.some((address) => isMasked(maskAddress(address.text)))) return skipLine(rosterNotes.credential)
  try {
    const urls = new Set(addresses.map((address) => parseAgentUrl(address.text).href))
    if (name && urls.size > 1) return skipLine(rosterNotes.severalAddresses)
    return Array.from(urls, (url) => ({ kind: 'student', line, student: { name, url } }))
  } catch (error) {
    return skipLine(getProblemText(error))
  }
}

/** Equal for an agent's base URL and the URL of its card. */
function getAddressKey({ url }: Student): string {
  const parsedUrl = new URL(url)
  return parsedUrl.origin + getPathPrefix(parsedUrl) + parsedUrl.search
}

/** Students who share an address or a name are each kept, because they may be a team or namesakes. */
function markDuplicates(entries: RosterEntry[]): RosterEntry[] {
  const studentEntries = entries.filter((entry) => entry.kind === 'student')
  const entriesByAddress = Map.groupBy(studentEntries, ({ student }) => getAddressKey(student))
  const entriesByName = Map.groupBy(studentEntries, ({ student }) => student.name)

  function markEntry(entry: StudentEntry): RosterEntry {
    const { line, student } = entry
    const sameAddressEntries = entriesByAddress.get(getAddressKey(student)) ?? []
    const firstNamedEntry = sameAddressEntries.find((other) => other.student.name)
    const firstEqualEntry = sameAddressEntries.find((other) => other.student.name === student.name) ?? entry
    const original = student.name ? firstEqualEntry : (firstNamedEntry ?? firstEqualEntry)
    if (original !== entry) {
      const text = `${student.name} ${student.url}`.trim()
      return { kind: 'duplicate', line, text, note: rosterNotes.duplicate(original.line) }
    }
    if (firstNamedEntry && firstNamedEntry !== entry)
      return { ...entry, note: rosterNotes.sameAddress(firstNamedEntry.line) }
    const namesake = student.name ? entriesByName.get(student.name)?.[0] : undefined
    if (namesake && namesake !== entry) return { ...entry, note: rosterNotes.sameName(namesake.line) }
    return isLoopback(new URL(student.url)) ? { ...entry, note: rosterNotes.loopback } : entry
  }
  return entries.map((entry) => (entry.kind === 'student' ? markEntry(entry) : entry))
}

function splitRows(text: string): RosterRow[] {
  const rows: RosterRow[] = []
  let line = 1
  for (const [row] of text.replace(INVISIBLE_CHARACTERS, '').replace(LINE_BREAK, '\n').matchAll(ROW)) {
    const rowLines = row.split('\n')
    rows.push({ line, text: rowLines.join(' ').replace(/ $/, '') })
    line += rowLines.length - 1
  }
  return rows
}

/** Throws an `invalid` Problem if `text` has too many entries. */
export function parseRoster(text: string): RosterEntry[] {
  const entries: RosterEntry[] = []
  let hasStudent = false
  for (const row of joinChatLines(splitRows(text), (sender) => HEADER_WORD.test(sender))) {
    const lineEntries = parseLine(row.text, row.line, !hasStudent)
    hasStudent ||= lineEntries.some(({ kind }) => kind === 'student')
    entries.push(...lineEntries)
    if (entries.length > MAX_ENTRY_COUNT) throw new Problem(rosterNotes.tooManyEntries(MAX_ENTRY_COUNT), 'invalid')
  }
  return markDuplicates(entries)
}

export const listRosterStudents = (entries: RosterEntry[]): Student[] =>
  entries.flatMap((entry) => (entry.kind === 'student' ? [entry.student] : []))

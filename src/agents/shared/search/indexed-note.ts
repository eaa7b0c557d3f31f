// The indexed form of a note: its terms, which every search scans, and its passages, which few searches read.
import { setImmediate as waitForNextTurn } from 'node:timers/promises'
import { readNotePassages, type NoteFile } from './note-files'
import type { Passage } from './passages'

/** A label belongs to the note, and so to each of its passages. */
const labelNames = ['title', 'keywords', 'file'] as const
export const fieldNames = [...labelNames, 'heading', 'text'] as const
export type FieldName = (typeof fieldNames)[number]

/** Has one line for a label, and otherwise one for each passage. Few large strings load faster than many small ones. */
interface IndexedField {
  /** Each line has " term:count" for each of its distinct terms. A term has no whitespace or colon. */
  lines: string
  /** The number of distinct terms in each line. */
  lengths: number[]
}

export interface IndexedNote extends Pick<NoteFile, 'path' | 'fingerprint'> {
  labels: Pick<Passage, (typeof labelNames)[number]>
  fields: Record<FieldName, IndexedField>
  passageCount: number
  /** The JSON of each passage's `heading` and `text`. */
  passagesJson: Buffer
}

/** The occurrences of a term in one field of one passage. */
export interface TermMatch {
  term: string
  count: number
  passageIndex: number
}

/** About 20 ms of work. */
const PASSAGES_PER_TURN = 100

const createField = (): IndexedField => ({ lines: '', lengths: [] })

function appendLine(field: IndexedField, terms: string[]): void {
  const counts = new Map<string, number>()
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1)
  field.lines += `${[...counts].map(([term, count]) => ` ${term}:${count}`).join('')}\n`
  field.lengths.push(counts.size)
}

/** Rejects when the file is unreadable or not UTF-8, or when `signal` aborts. */
export async function indexNote(
  { path, fingerprint }: NoteFile,
  extractTerms: (text: string) => string[],
  signal?: AbortSignal,
): Promise<IndexedNote> {
  const passages = await readNotePassages(path)
  const { title = '', keywords = '', file = '' } = passages[0] ?? {}
  const labels = { title, keywords, file }
  const fields = Object.fromEntries(fieldNames.map((name) => [name, createField()])) as IndexedNote['fields']
  for (const name of labelNames) appendLine(fields[name], extractTerms(labels[name]))
  for (const [index, { heading, text }] of passages.entries()) {
    appendLine(fields.heading, extractTerms(heading))
    appendLine(fields.text, extractTerms(text))
    if ((index + 1) % PASSAGES_PER_TURN === 0) await waitForNextTurn(undefined, { signal })
  }
  const passagesJson = Buffer.from(JSON.stringify(passages.map(({ heading, text }) => ({ heading, text }))))
  return { path, fingerprint, labels, fields, passageCount: passages.length, passagesJson }
}

export function getNotePassage({ path, labels, passagesJson }: IndexedNote, passageIndex: number): Passage {
  const passages = JSON.parse(passagesJson.toString()) as Pick<Passage, 'heading' | 'text'>[]
  return { ...labels, path, ...passages[passageIndex]! }
}

/** Returns the number of distinct terms in the field `name` of a passage. */
export function getFieldLength({ fields }: IndexedNote, name: FieldName, passageIndex: number): number {
  const { lengths } = fields[name]
  return lengths[lengths.length === 1 ? 0 : passageIndex]!
}

/** Returns a function that finds `terms` in one field of a note, in the order of its passages. */
export function createTermMatcher(terms: string[]): (note: IndexedNote, name: FieldName) => TermMatch[] {
  const pattern = new RegExp(`\\n| (?:${terms.map(RegExp.escape).join('|')}):\\d+`, 'g')
  return ({ fields, passageCount }, name) => {
    const { lines, lengths } = fields[name]
    const matches: TermMatch[] = []
    let lineIndex = 0
    for (const token of lines.match(pattern) ?? []) {
      if (token === '\n') {
        lineIndex++
        continue
      }
      const colonIndex = token.indexOf(':')
      const term = token.slice(1, colonIndex)
      const count = Number(token.slice(colonIndex + 1))
      const endIndex = lengths.length === 1 ? passageCount : lineIndex + 1
      for (let passageIndex = lineIndex; passageIndex < endIndex; passageIndex++)
        matches.push({ term, count, passageIndex })
    }
    return matches
  }
}

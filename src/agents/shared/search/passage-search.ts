// Finds the passages that contain any of a topic's terms.
import { addToGroup } from '../../../core/common/grouping'
import {
  createTermMatcher,
  fieldNames,
  getFieldLength,
  getNotePassage,
  type FieldName,
  type IndexedNote,
} from './indexed-note'
import type { Passage } from './passages'

export interface PassageHit {
  id: number
  note: IndexedNote
  /** For each term that the passage contains, the fields that contain it. */
  fieldsByTerm: Map<string, string[]>
  /** BM25+, summed over terms and fields. */
  relevance: number
}

/** A passage's id is its position among the passages of all notes. */
export interface PassageIndex {
  passageCount: number
  getPassage(id: number): Passage
  /** `terms` must be distinct. The order of the hits, most relevant first, breaks the ties of note-scores.ts. */
  search(terms: string[]): PassageHit[]
}

interface NoteEntry {
  note: IndexedNote
  /** The id of the note's first passage. */
  firstId: number
}

type Posting = Pick<PassageHit, 'id' | 'note'> & { score: number }

/** The parameters of BM25+. */
const TERM_SATURATION = 1.2
const LENGTH_NORMALIZATION = 0.7
const MIN_TERM_SCORE = 0.5

function sumFieldLengths(entries: NoteEntry[], name: FieldName): number {
  let totalLength = 0
  for (const { note } of entries)
    for (let index = 0; index < note.passageCount; index++) totalLength += getFieldLength(note, name, index)
  return totalLength
}

/** Returns, for each of `terms`, the passages whose field `name` contains it, with the score of that field. */
function scoreField(
  entries: NoteEntry[],
  passageCount: number,
  name: FieldName,
  terms: string[],
): Map<string, Posting[]> {
  const findMatches = createTermMatcher(terms)
  const averageLength = sumFieldLengths(entries, name) / passageCount
  const postingsByTerm = new Map<string, Posting[]>()
  for (const { note, firstId } of entries)
    for (const { term, count, passageIndex } of findMatches(note, name)) {
      const relativeLength = getFieldLength(note, name, passageIndex) / averageLength
      const lengthFactor = 1 - LENGTH_NORMALIZATION + LENGTH_NORMALIZATION * relativeLength
      const score = MIN_TERM_SCORE + (count * (TERM_SATURATION + 1)) / (count + TERM_SATURATION * lengthFactor)
      addToGroup(postingsByTerm, term, { id: firstId + passageIndex, note, score })
    }
  for (const postings of postingsByTerm.values()) {
    const rarity = Math.log(1 + (passageCount - postings.length + 0.5) / (postings.length + 0.5))
    for (const posting of postings) posting.score *= rarity
  }
  return postingsByTerm
}

function searchPassages(entries: NoteEntry[], passageCount: number, terms: string[]): PassageHit[] {
  const fields = fieldNames.map((name) => ({ name, postingsByTerm: scoreField(entries, passageCount, name, terms) }))
  const hits = new Map<number, PassageHit>()
  for (const term of terms)
    for (const { name, postingsByTerm } of fields)
      for (const { id, note, score } of postingsByTerm.get(term) ?? []) {
        const hit = hits.get(id) ?? { id, note, fieldsByTerm: new Map(), relevance: 0 }
        hits.set(id, hit)
        addToGroup(hit.fieldsByTerm, term, name)
        hit.relevance += score
      }
  return [...hits.values()].sort((a, b) => b.relevance * b.fieldsByTerm.size - a.relevance * a.fieldsByTerm.size)
}

export function createPassageIndex(notes: IndexedNote[]): PassageIndex {
  const entries: NoteEntry[] = []
  let passageCount = 0
  for (const note of notes) {
    entries.push({ note, firstId: passageCount })
    passageCount += note.passageCount
  }
  return {
    passageCount,
    getPassage(id) {
      const { note, firstId } = entries.findLast((entry) => entry.firstId <= id)!
      return getNotePassage(note, id - firstId)
    },
    search: (terms) => searchPassages(entries, passageCount, terms),
  }
}

// Scores each note and passage by the topic terms that it contains. ranking.ts selects from the result.
import type { PassageHit, PassageIndex } from './passage-search'
import { extractSubjectTerms, extractTerms, findActionTerm, isDomainTerm } from './terms'

export interface ScoredNote {
  title: string
  path: string
  score: number
  /** The topic terms that occur anywhere in the note. */
  terms: Set<string>
  /** The topic terms that occur in its title, file name, keywords or headings. */
  labelTerms: Set<string>
  /** The topic terms that occur in its title. */
  titleTerms: Set<string>
  /** Best first. `terms` are the topic terms in the passage's own heading and text. */
  passages: { id: number; score: number; terms: Set<string> }[]
}

export interface TopicScores {
  /** Best first. */
  notes: ScoredNote[]
  termCount: number
  /** Returns the fraction of the topic that `terms` make up, with rare terms weighted higher. */
  getCoverage(terms: Iterable<string>): number
}

const fieldWeights: Record<string, number> = { title: 1, keywords: 0.9, heading: 0.8, file: 0.8, text: 0.4 }
const allFields = Object.keys(fieldWeights)
/** A term's score is that of its best field, plus this fraction of its other fields. */
const SECONDARY_FIELD_FACTOR = 0.4
/** Added in proportion to the title's terms that are in the topic, so "Agent Card" prefers the note of that name. */
const TITLE_BONUS = 0.5
/** A single Chinese character is usually a fragment of a word that the segmenter does not know. */
const SINGLE_CHARACTER_FACTOR = 0.4
/** The action of a request outweighs the words that describe its object, if a note has it in a heading or keyword. */
const ACTION_FACTOR = 4

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

function scoreFields(fields: string[]): number {
  const [best = 0, ...others] = fields.map((field) => fieldWeights[field]!).sort((a, b) => b - a)
  return best + SECONDARY_FIELD_FACTOR * sum(others)
}

function findMatchedTerms(hits: PassageHit[], fields: string[]): Set<string> {
  const terms = new Set<string>()
  for (const { fieldsByTerm } of hits)
    for (const [term, termFields] of fieldsByTerm)
      if (termFields.some((field) => fields.includes(field))) terms.add(term)
  return terms
}

function getTitleBonus(title: string, topicTerms: Set<string>): number {
  const titleTerms = extractTerms(title)
  const getWeight = (term: string): number => (isDomainTerm(term) ? 0.2 : 1)
  const matchedWeight = sum(titleTerms.filter((term) => topicTerms.has(term)).map(getWeight))
  return matchedWeight && (TITLE_BONUS * matchedWeight) / sum(titleTerms.map(getWeight))
}

export function scoreNotes(index: PassageIndex, topic: string): TopicScores {
  const subjectTerms = extractSubjectTerms(topic)
  const hits = index.search(subjectTerms)
  const weights = new Map(
    subjectTerms.map((term) => {
      const passageCount = hits.filter(({ fieldsByTerm }) => fieldsByTerm.has(term)).length
      // The constant limits the weight of a term that occurs nowhere, which is often an incidental word.
      const weight = Math.log(1 + index.passageCount / (passageCount + 4))
      return [term, /^\p{Script=Han}$/u.test(term) ? weight * SINGLE_CHARACTER_FACTOR : weight]
    }),
  )
  const totalWeight = sum([...weights.values()])
  const getCoverage = (terms: Iterable<string>): number =>
    sum([...terms].map((term) => weights.get(term)!)) / totalWeight

  const actionTerm = findActionTerm(topic)
  function scoreTerm(term: string, fields: string[]): number {
    const isLabelledAction = term === actionTerm && fields.some((field) => field !== 'text')
    return getCoverage([term]) * scoreFields(fields) * (isLabelledAction ? ACTION_FACTOR : 1)
  }
  const scoreHit = ({ fieldsByTerm }: PassageHit, fields: string[]): number =>
    sum(
      [...fieldsByTerm].map(([term, termFields]) =>
        scoreTerm(
          term,
          termFields.filter((field) => fields.includes(field)),
        ),
      ),
    )

  const topicTerms = new Set(extractTerms(topic))
  const notes = [...Map.groupBy(hits, ({ note }) => note)].map(([{ path, labels }, noteHits]): ScoredNote => {
    const { title } = labels
    const terms = findMatchedTerms(noteHits, allFields)
    // In a title that lists several subjects, a matching term does not apply to every passage.
    const passageFields = /[,、]/.test(title) ? ['heading', 'text'] : ['title', 'heading', 'text']
    const bestHitScore = noteHits.reduce((best, hit) => Math.max(best, scoreHit(hit, allFields)), 0)
    return {
      title,
      path,
      score: (bestHitScore + getCoverage(terms) / 2) * (1 + getTitleBonus(title, topicTerms)),
      terms,
      labelTerms: findMatchedTerms(noteHits, ['title', 'keywords', 'heading', 'file']),
      titleTerms: findMatchedTerms(noteHits, ['title']),
      // Keywords select a note, but do not show which of its passages is relevant.
      passages: noteHits
        .map((hit) => ({
          id: hit.id,
          score: scoreHit(hit, passageFields),
          terms: findMatchedTerms([hit], ['heading', 'text']),
        }))
        .sort((a, b) => b.score - a.score),
    }
  })
  return { notes: notes.sort((a, b) => b.score - a.score), termCount: subjectTerms.length, getCoverage }
}

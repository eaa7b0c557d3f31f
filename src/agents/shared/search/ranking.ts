// Selects the passages that are relevant to a topic, or none if no note covers the topic.
import { dirname } from 'node:path'
import { scoreNotes, type ScoredNote, type TopicScores } from './note-scores'
import type { PassageIndex } from './passage-search'
import type { Passage } from './passages'
import { isAboutAgents, isGeneralTopic } from './terms'

export interface Ranking {
  passages: Passage[]
  /** The selected notes contain less than `MIN_COMPLETE_COVERAGE` of the topic. */
  partial: boolean
  /** The titles of the best notes that share a term with the topic, whether or not they were selected. */
  nearestTitles: string[]
}

const MAX_NOTES = 3
const MAX_PASSAGES = 6
const MAX_PASSAGES_PER_NOTE = 4
/** The fraction of a topic that a note must contain. One shared term is not enough: "credit card", "Agent Card". */
const MIN_COVERAGE = 0.6
/** If the topic is about agents, this fraction is enough when it is in the note's labels. */
const MIN_LABEL_COVERAGE = 0.3
const MAX_SHORT_TOPIC_TERMS = 3
const MIN_COMPLETE_COVERAGE = 0.45
/** A further note on the same subject needs this fraction of the best note's score. */
const MIN_RELATIVE_NOTE_SCORE = 0.9
/** A further note is also selected if its title adds this fraction of the topic to the titles before it. */
const MIN_ADDED_TITLE_COVERAGE = 0.35
/** A passage of another note is relevant by itself if it has every term that the best note has, and at least this many. */
const MIN_SPECIFIC_TERM_COUNT = 3
/** A passage needs this fraction of the best score in its note. */
const MIN_RELATIVE_PASSAGE_SCORE = 0.5

/**
 * The built-in notes are about agents, so everyday words that are scattered over one are no answer to a short topic
 * that is not. The topic must be in the note's labels, or whole in one passage.
 */
function matchesOtherDomain(
  { labelTerms, passages }: ScoredNote,
  { notes, termCount, getCoverage }: TopicScores,
): boolean {
  if (termCount > MAX_SHORT_TOPIC_TERMS || getCoverage(labelTerms) >= MIN_COVERAGE) return true
  // A single term must also be rare: "ETag", but not "time".
  return passages.some(({ terms }) => terms.size === termCount) && (termCount > 1 || notes.length === 1)
}

function findMatchingNotes(
  scores: TopicScores,
  topic: string,
  builtInDirectory: string,
  minCoverage: number,
): ScoredNote[] {
  const { notes, getCoverage } = scores
  const isInDomain = isAboutAgents(topic)
  const isGeneral = isGeneralTopic(topic)
  return notes.filter((note) => {
    const isCovered = getCoverage(note.terms) >= minCoverage
    if (isInDomain) return isCovered || getCoverage(note.labelTerms) >= MIN_LABEL_COVERAGE
    if (dirname(note.path) !== builtInDirectory) return isCovered
    return isCovered && !isGeneral && matchesOtherDomain(note, scores)
  })
}

function selectNotes(matchingNotes: ScoredNote[], { getCoverage }: TopicScores): ScoredNote[] {
  const [bestNote, ...otherNotes] = matchingNotes
  if (!bestNote) return []
  const selectedNotes = [bestNote]
  let coveredTitleTerms = bestNote.titleTerms
  for (const note of otherNotes) {
    // The note must treat either a part of the topic that the best note lacks, or the whole topic.
    const knownTerms = note.terms.isSupersetOf(bestNote.terms)
      ? coveredTitleTerms
      : coveredTitleTerms.union(bestNote.terms)
    const addedTerms = note.titleTerms.difference(knownTerms)
    const addsSubject = getCoverage(addedTerms) >= MIN_ADDED_TITLE_COVERAGE
    const specificPassages = note.passages.filter(
      ({ terms }) => terms.size >= MIN_SPECIFIC_TERM_COUNT && terms.isSupersetOf(bestNote.terms),
    )
    if (addsSubject || note.score >= MIN_RELATIVE_NOTE_SCORE * bestNote.score) {
      selectedNotes.push(note)
      coveredTitleTerms = coveredTitleTerms.union(note.titleTerms)
    } else if (specificPassages.length > 0) selectedNotes.push({ ...note, passages: specificPassages })
  }
  return selectedNotes.slice(0, MAX_NOTES)
}

/** Reserves one passage for each note, and returns the passages of a note in their original order. */
function selectPassageIds(notes: ScoredNote[]): number[] {
  const selectedIds: number[] = []
  for (const [noteIndex, { passages }] of notes.entries()) {
    const availableCount = MAX_PASSAGES - selectedIds.length - (notes.length - noteIndex - 1)
    const ids = passages
      .filter(({ score }) => score >= MIN_RELATIVE_PASSAGE_SCORE * passages[0]!.score)
      .slice(0, Math.min(availableCount, MAX_PASSAGES_PER_NOTE))
      .map(({ id }) => id)
    selectedIds.push(...ids.sort((a, b) => a - b))
  }
  return selectedIds
}

export function rankPassages(
  passageIndex: PassageIndex,
  topic: string,
  builtInDirectory: string,
  minCoverage = MIN_COVERAGE,
): Ranking {
  const scores = scoreNotes(passageIndex, topic)
  const notes = selectNotes(findMatchingNotes(scores, topic, builtInDirectory, minCoverage), scores)
  const coveredTerms = new Set(notes.flatMap(({ terms }) => [...terms]))
  return {
    passages: selectPassageIds(notes).map((id) => passageIndex.getPassage(id)),
    partial: notes.length > 0 && scores.getCoverage(coveredTerms) < MIN_COMPLETE_COVERAGE,
    nearestTitles: scores.notes
      .filter(({ labelTerms }) => labelTerms.size > 0)
      .slice(0, MAX_NOTES)
      .map(({ title }) => title),
  }
}

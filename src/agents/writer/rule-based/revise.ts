// Applies a comment to an outline, and reports which of its instructions were followed.
import type { Language } from '../../../core/common/localized-text'
import { extractSubjectTerms, extractTerms } from '../../shared/search/terms'
import { parseInstructions, type Edit } from './edits'
import { filterSentences, formatBody, formatParagraph, getTheme, headingLabels, parseParagraph } from './outline'
import type { Outline, Paragraph, Section, Sentence } from './outline'
import { dependsOnPreviousSentence } from './sentence-selection'

/** "Shorter" removes text until the body is at most this fraction of its length. */
const SHORTENED_LENGTH_FRACTION = 0.6

/** The texts of a comment's instructions, by their result. */
export type RevisionResults = Record<'applied' | 'needsModel' | 'noEffect', string[]>

const getBodyLength = (outline: Outline): number => formatBody(outline, 'en').length

/** Removes later sentences outside the summary, then the last sections. The first statement always remains. */
function shortenOutline(outline: Outline, language: Language): Outline {
  const maxLength = SHORTENED_LENGTH_FRACTION * getBodyLength(outline)
  const isOnlySection = outline.sections.length === 1
  const keepFirstSentences = (sentenceCount: number): Section[] =>
    outline.sections.flatMap((section) =>
      section.heading === headingLabels[language].summary && !isOnlySection
        ? [section]
        : filterSentences([section], (_sentence, index) => index < sentenceCount),
    )
  const isShortEnough = (sections: Section[]): boolean => getBodyLength({ ...outline, sections }) <= maxLength
  let sections = [4, 3, 2].map(keepFirstSentences).find(isShortEnough) ?? keepFirstSentences(1)
  // Several sections are removed at once, so that a long draft needs few iterations.
  while (sections.length > 1 && !isShortEnough(sections)) sections = sections.slice(0, -Math.ceil(sections.length / 10))
  return { ...outline, sections }
}

function convertToBullets(paragraph: Paragraph): Paragraph {
  if (paragraph.kind !== 'prose') return paragraph
  return {
    kind: 'bullets',
    sentences: paragraph.sentences.map((item) => ({ ...item, text: item.text.replaceAll('\n', ' ') })),
  }
}

/** Keeps (`isKept`) or removes the sections and sentences that contain every term of `subject`. */
function filterBySubject(outline: Outline, subject: string, isKept: boolean, language: Language): Outline {
  const subjectTerms = new Set(extractSubjectTerms(subject))
  const mentionsSubject = (text: string): boolean =>
    text.toLowerCase() === subject.toLowerCase() ||
    (subjectTerms.size > 0 && subjectTerms.isSubsetOf(new Set(extractTerms(text))))
  const isNamedBySubject = (section: Section): boolean => [section.heading, getTheme(section)].some(mentionsSubject)
  if (isKept) {
    const { summary, cautions } = headingLabels[language]
    const sections = outline.sections.flatMap((section) => {
      if (isNamedBySubject(section)) return [section]
      // These two sections collect sentences on different subjects.
      if ([summary, cautions].includes(section.heading))
        return filterSentences([section], ({ text }) => mentionsSubject(text))
      return section.paragraphs.map(formatParagraph).some(mentionsSubject) ? [section] : []
    })
    return { ...outline, sections }
  }
  let isPreviousRemoved = false
  const keepSentence = (sentence: Sentence, index: number): boolean => {
    isPreviousRemoved =
      mentionsSubject(sentence.text) || (index > 0 && isPreviousRemoved && dependsOnPreviousSentence(sentence))
    return !isPreviousRemoved
  }
  const otherSections = outline.sections
    .filter((section) => !isNamedBySubject(section))
    .map((section) => ({
      ...section,
      paragraphs: section.paragraphs.filter((item) => item.kind !== 'verbatim' || !mentionsSubject(item.text)),
    }))
    .filter(({ paragraphs }) => paragraphs.length > 0)
  return { ...outline, sections: filterSentences(otherSections, keepSentence) }
}

function addText(outline: Outline, text: string, language: Language): Outline {
  const heading = headingLabels[language].additions
  const earlierParagraphs = outline.sections.find((section) => section.heading === heading)?.paragraphs ?? []
  const additions: Section = { heading, paragraphs: [...earlierParagraphs, parseParagraph(text)] }
  return { ...outline, sections: [...outline.sections.filter((section) => section.heading !== heading), additions] }
}

function applyEdit(outline: Outline, edit: Edit, language: Language): Outline {
  switch (edit.kind) {
    case 'shorten':
      return shortenOutline(outline, language)
    case 'bullets':
      return {
        ...outline,
        sections: outline.sections.map((section) => ({
          ...section,
          paragraphs: section.isListItem ? section.paragraphs : section.paragraphs.map(convertToBullets),
        })),
      }
    case 'title':
      return { ...outline, title: edit.text }
    case 'add':
      return addText(outline, edit.text, language)
    case 'remove':
    case 'focus':
      return filterBySubject(outline, edit.text, edit.kind === 'focus', language)
  }
}

export function reviseOutline(
  original: Outline,
  comment: string,
  language: Language,
): { outline: Outline; results: RevisionResults } {
  const results: RevisionResults = { applied: [], needsModel: [], noEffect: [] }
  let outline = original
  let isShortened = false
  for (const { text, edit } of parseInstructions(comment)) {
    // "Too long, make it shorter" is one request.
    if (edit?.kind === 'shorten' && isShortened) continue
    isShortened ||= edit?.kind === 'shorten'
    const edited = edit ? applyEdit(outline, edit, language) : outline
    const isApplied = JSON.stringify(edited) !== JSON.stringify(outline) && getBodyLength(edited) > 0
    if (isApplied) outline = edited
    results[isApplied ? 'applied' : edit ? 'noEffect' : 'needsModel'].push(text)
  }
  return { outline, results }
}

// Arranges an outline: removes repeated sentences, and builds the summary, the themes and the points to note.
import type { Language } from '../../../core/common/localized-text'
import { collapseWhitespace } from '../../../core/common/markdown'
import { parseNoteTitle } from '../../shared/sources/source'
import type { SourceMaterial } from '../../shared/sources/source-material'
import { filterSentences, getSentences, getSourceNumbers, headingLabels } from './outline'
import type { Outline, Section, Sentence } from './outline'
import { findCautions, findSentenceGroup, findSummarySentences, isDefinition } from './sentence-selection'
import { mergeSectionsByTheme } from './themes'

const MAX_KEY_POINTS = 6
/** A shorter sentence with no citation, such as "Approved.", can state a different fact in each place. */
const MIN_REPEATED_SENTENCE_BYTES = 30

/** The first occurrence of a sentence receives the citations of the later ones. */
function removeRepeatedSentences(sections: Section[]): Section[] {
  const firstOccurrences = new Map<string, Sentence>()
  return filterSentences(sections, (sentence) => {
    const key = collapseWhitespace(sentence.text).toLowerCase()
    if (sentence.citations.length === 0 && Buffer.byteLength(key) < MIN_REPEATED_SENTENCE_BYTES) return true
    const firstOccurrence = firstOccurrences.get(key)
    if (firstOccurrence) firstOccurrence.citations = [...new Set([...firstOccurrence.citations, ...sentence.citations])]
    else firstOccurrences.set(key, sentence)
    return !firstOccurrence
  })
}

const removeSentences = (sections: Section[], sentences: Sentence[]): Section[] =>
  filterSentences(sections, (sentence) => !sentences.includes(sentence))

/** Returns no section if `sentences` is empty. A sentence that ended its paragraph gets a space after it. */
function createSection(heading: string, kind: 'prose' | 'bullets', sentences: Sentence[]): Section[] {
  const formatText = (text: string): string => collapseWhitespace(text) + (/[。！？]$/.test(text) ? '' : ' ')
  const formatted = sentences.map((sentence) => ({ ...sentence, text: formatText(sentence.text) }))
  return sentences.length > 0 ? [{ heading, paragraphs: [{ kind, sentences: formatted }] }] : []
}

/** The user's own notes keep their sections. The lead of each longer one becomes a key point, under its heading. */
function arrangeNotes(sections: Section[], language: Language): Section[] {
  const labels = headingLabels[language]
  if (sections.some(({ heading }) => heading === labels.keyPoints)) return sections
  const leads = sections
    .filter(({ heading }) => !Object.values(labels).includes(heading))
    .map((section) => ({ section, sentences: findSentenceGroup(section) }))
    .filter(({ section, sentences }) => section.paragraphs.flatMap(getSentences).length > sentences.length)
    .filter(({ sentences }) => sentences.length > 0)
    .slice(0, MAX_KEY_POINTS)
  const keyPoints = leads
    .flatMap(({ section, sentences }) => createSection(section.heading, 'prose', sentences))
    .map((section) => ({ ...section, theme: labels.keyPoints, isListItem: true }))
  return [
    ...keyPoints,
    ...removeSentences(
      sections,
      leads.flatMap(({ sentences }) => sentences),
    ),
  ]
}

/** Quoted sources become a summary, lists by theme, and points to note. */
function arrangeQuotes({ title, sections }: Outline, { blocks, sources, language }: SourceMaterial): Section[] {
  const labels = headingLabels[language]
  const summary = findSummarySentences(sections, blocks[0]?.heading?.text ?? title)
  const cautions = findCautions(removeSentences(sections, summary))
  // Without its definition, "What RAG is" is background, which follows the other sections.
  const isBackground = (section: Section): boolean =>
    isDefinition(section) && summary.includes(findSentenceGroup(section)[0]!)
  const renamedSections = [
    ...sections.filter((section) => !isBackground(section)),
    ...sections.filter(isBackground).map((section) => ({ ...section, heading: labels.background })),
  ]
  function getSourceTheme(section: Section): string | undefined {
    const [sourceNumber = 0] = getSourceNumbers(section)
    const noteTitle = parseNoteTitle(sources[sourceNumber - 1] ?? '')
    return sources.length === 1 || noteTitle === title ? labels.keyPoints : noteTitle
  }
  const remainingSections = removeSentences(renamedSections, [...summary, ...cautions])
  // A single passage has no themes, and its heading may be the title.
  const body =
    sections.length === 1 && summary.length > 0
      ? remainingSections.map((section) => ({ ...section, heading: labels.details }))
      : mergeSectionsByTheme(remainingSections, getSourceTheme, language)
  return [
    ...createSection(labels.summary, 'prose', summary),
    ...body,
    ...createSection(labels.cautions, 'bullets', cautions),
  ]
}

export function arrangeOutline({ title, sections: inputSections }: Outline, material: SourceMaterial): Outline {
  const { language } = material
  const sections = removeRepeatedSentences(inputSections)
  const isQuoted =
    sections.some((section) => getSourceNumbers(section).size > 0) &&
    !sections.some(({ heading }) => heading === headingLabels[language].summary)
  return { title, sections: isQuoted ? arrangeQuotes({ title, sections }, material) : arrangeNotes(sections, language) }
}

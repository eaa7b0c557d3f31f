// Selects the sentences that can leave their section: those of the summary, the key points and the points to note.
import { extractSubjectTerms, extractTerms } from '../../shared/search/terms'
import { getSentences, getSourceNumbers, type Section, type Sentence } from './outline'

const MAX_GROUP_SENTENCES = 3
const MAX_SUMMARY_SOURCES = 3
const MAX_SUMMARY_CANDIDATES = 10
const MAX_CAUTIONS = 4
/** A shorter summary is extended with the lead of another section. A Chinese character is three bytes. */
const MIN_SUMMARY_BYTES = 130

/** Matches a sentence that refers to the one before it in its first words. */
const BACK_REFERENCE_PATTERN =
  /^(?:(?:[^\s,;]+ ){0,5}(?:it|they|this|these|those|then|also)\b|(?:its|their|that|such|both|neither|but|so|however|otherwise|instead|the (?:other|former|latter))\b|[^，。]{0,5}(?:它|这|该|其|此|二者|两者|前者|后者|因而|随后)|但|所以|否则|不过)/i
/** Matches a sentence that announces a list which the next sentences give. */
const ANNOUNCEMENT_PATTERN = /^There are\b|[两三四五][种个类条]\p{Script=Han}{1,3}。/u
const DEFINITION_HEADING_PATTERN = /^What .+ (?:is|means)$|^什么是|是什么$/
/** Matches a sentence that states an obligation or a limit. */
const CAUTION_PATTERN =
  /\b(?:(?<!whose \w+ )must|should|never|only if|deprecated|does not|may still)\b|必须(?![^，。]{0,3}的)|应当|不应|不得|不要|才能|弃用|并不|仍可能|仍然可能/i
/** "The receiver must…" relies on its section to say which receiver. */
const DEFINITE_SUBJECT_PATTERN = /^(?:The|Each|If the)\b/

export const dependsOnPreviousSentence = ({ text }: Sentence): boolean => BACK_REFERENCE_PATTERN.test(text)

const getProseSentences = ({ paragraphs: [paragraph] }: Section): Sentence[] =>
  paragraph?.kind === 'prose' ? paragraph.sentences : []

/** Returns the sentence at `startIndex` and those that depend on it, or none if they cannot leave their section. */
export function findSentenceGroup(section: Section, startIndex = 0): Sentence[] {
  const [lead, ...laterSentences] = getProseSentences(section).slice(startIndex, startIndex + MAX_GROUP_SENTENCES + 1)
  if (!lead || dependsOnPreviousSentence(lead) || ANNOUNCEMENT_PATTERN.test(lead.text)) return []
  const independentIndex = laterSentences.findIndex((sentence) => !dependsOnPreviousSentence(sentence))
  if (independentIndex >= 0) return [lead, ...laterSentences.slice(0, independentIndex)]
  return laterSentences.length < MAX_GROUP_SENTENCES ? [lead, ...laterSentences] : []
}

export const isDefinition = ({ heading }: Section): boolean => DEFINITION_HEADING_PATTERN.test(heading)

const findTopicTerms = (topicTerms: Set<string>, text: string): Set<string> =>
  topicTerms.intersection(new Set(extractTerms(text)))

/**
 * Returns the sentence group of `sections` with the most `topicTerms`, among the first `startCount` sentences of each.
 * A lead introduces its section, so it also counts the terms of the heading, and wins a tie.
 */
function findNearestGroup(sections: Section[], topicTerms: Set<string>, startCount: number): Sentence[] {
  const candidates = sections.flatMap((section) =>
    Array.from({ length: startCount }, (_, index) => {
      const sentences = findSentenceGroup(section, index)
      const isLead = index === 0
      const { size } = findTopicTerms(topicTerms, `${isLead ? section.heading : ''} ${sentences[0]?.text ?? ''}`)
      return { sentences, score: isLead ? size + 0.5 : size }
    }),
  )
  return (
    candidates.filter(({ sentences }) => sentences.length > 0).sort((a, b) => b.score - a.score)[0]?.sentences ?? []
  )
}

/** Adds to the nearest statement the opening definition, and each lead whose heading names another part of the topic. */
function summarizeSingleSource(sections: Section[], topicTerms: Set<string>): Sentence[] {
  const selected = new Set(findNearestGroup(sections, topicTerms, MAX_SUMMARY_CANDIDATES))
  const isSelected = (section: Section): boolean =>
    getProseSentences(section).some((sentence) => selected.has(sentence))
  const nearestIndex = sections.findIndex(isSelected)
  for (const [index, section] of sections.entries()) {
    if (isSelected(section)) continue
    const selectedText = Array.from(selected, ({ text }) => text).join('')
    const headingTerms = findTopicTerms(topicTerms, section.heading)
    const addsSubject = !headingTerms.isSubsetOf(findTopicTerms(topicTerms, selectedText))
    const extendsSummary =
      index > nearestIndex && headingTerms.size > 0 && Buffer.byteLength(selectedText) < MIN_SUMMARY_BYTES
    if (addsSubject || extendsSummary || (index === 0 && isDefinition(section)))
      for (const sentence of findSentenceGroup(section)) selected.add(sentence)
  }
  return sections.flatMap(getProseSentences).filter((sentence) => selected.has(sentence))
}

/** Returns the statements that are nearest to `topic`: a lead of each source, or several if there is only one source. */
export function findSummarySentences(sections: Section[], topic: string): Sentence[] {
  const topicTerms = new Set(extractSubjectTerms(topic))
  const citedSections = sections
    .filter((section) => getSourceNumbers(section).size > 0)
    .slice(0, MAX_SUMMARY_CANDIDATES)
  const sectionsBySource = Map.groupBy(citedSections, (section) => [...getSourceNumbers(section)][0])
  if (sectionsBySource.size === 1) return summarizeSingleSource(citedSections, topicTerms)
  const countTopicTerms = ([lead]: Sentence[]): number => findTopicTerms(topicTerms, lead?.text ?? '').size
  return [...sectionsBySource.values()]
    .slice(0, MAX_SUMMARY_SOURCES)
    .map((sourceSections) => findNearestGroup(sourceSections, topicTerms, 1))
    .sort((a, b) => countTopicTerms(b) - countTopicTerms(a))
    .flat()
}

/** Only the last sentence of a section is a candidate, because no other sentence can depend on it. A list stays whole. */
export function findCautions(sections: Section[]): Sentence[] {
  return sections
    .filter((section) => !getProseSentences(section).some(({ text }) => ANNOUNCEMENT_PATTERN.test(text)))
    .flatMap(({ paragraphs }) => paragraphs.flatMap(getSentences).slice(1).slice(-1))
    .filter(({ text, citations }) => citations.length > 0 && CAUTION_PATTERN.test(text))
    .filter((sentence) => !dependsOnPreviousSentence(sentence) && !DEFINITE_SUBJECT_PATTERN.test(sentence.text))
    .slice(0, MAX_CAUTIONS)
}

// Merges the sections that different sources have on one theme.
import type { Language } from '../../../core/common/localized-text'
import { extractSubjectTerms, extractTerms, isDomainTerm } from '../../shared/search/terms'
import { capitalizeFirstWord } from '../../shared/text/plain-text'
import { getSentences, getSourceNumbers, getTheme, headingLabels, type Section } from './outline'

interface SectionProfile {
  section: Section
  sourceNumbers: Set<number>
  headingTerms: Set<string>
  terms: Set<string>
}

type SourceThemeGetter = (section: Section) => string | undefined

/** The cosine similarity of two sections' term sets, from which sections with a common heading term share a theme. */
const MIN_SIMILARITY = 0.15
/** Sections are compared in pairs, so a longer input keeps its own arrangement. */
const MAX_COMPARED_SECTIONS = 100
const MAX_SAMPLE_LENGTH = 2000

function createProfile(section: Section, language: Language): SectionProfile {
  const sentences = section.paragraphs.flatMap(getSentences)
  const sample = [section.heading, ...sentences.map(({ text }) => text)].join(' ').slice(0, MAX_SAMPLE_LENGTH)
  // A heading that the Writer added says nothing about the section's subject.
  const heading = Object.values(headingLabels[language]).includes(section.heading) ? '' : section.heading
  return {
    section,
    sourceNumbers: getSourceNumbers(section),
    headingTerms: new Set(extractTerms(heading).filter((term) => term.length > 1 && !isDomainTerm(term))),
    terms: new Set(extractSubjectTerms(sample)),
  }
}

function getSimilarity(a: SectionProfile, b: SectionProfile): number {
  const hasDifferentSources =
    a.sourceNumbers.size > 0 && b.sourceNumbers.size > 0 && a.sourceNumbers.isDisjointFrom(b.sourceNumbers)
  if (a.section.theme || b.section.theme) return 0
  if (!hasDifferentSources || a.headingTerms.isDisjointFrom(b.headingTerms)) return 0
  return a.terms.intersection(b.terms).size / Math.sqrt(a.terms.size * b.terms.size)
}

/** Returns the words that the headings of all `profiles` share, preferring "Security" to "Securing". */
function nameTheme(profiles: SectionProfile[]): string {
  const sharedTerms = profiles.map(({ headingTerms }) => headingTerms).reduce((a, b) => a.intersection(b))
  const words = profiles.flatMap(({ section }) => section.heading.match(/[a-z\d][a-z\d.]*/gi) ?? [])
  // A term is a stem. A Chinese term is also the word itself.
  const findWord = (term: string): string =>
    words
      .filter((word) => extractTerms(word).includes(term))
      .sort((a, b) => Number(a.endsWith('ing')) - Number(b.endsWith('ing')))[0] ?? term
  return capitalizeFirstWord(
    [...sharedTerms]
      .map(findWord)
      .join(' ')
      .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, ''),
  )
}

function groupSimilarSections(profiles: SectionProfile[]): SectionProfile[][] {
  const groups: SectionProfile[][] = []
  for (const profile of profiles) {
    const getGroupSimilarity = (group: SectionProfile[]): number =>
      Math.min(...group.map((member) => getSimilarity(member, profile)))
    const [nearestGroup] = groups.toSorted((a, b) => getGroupSimilarity(b) - getGroupSimilarity(a))
    if (nearestGroup && getGroupSimilarity(nearestGroup) >= MIN_SIMILARITY) nearestGroup.push(profile)
    else groups.push([profile])
  }
  return groups
}

const isSingleParagraph = ({ paragraphs }: Section): boolean =>
  paragraphs.length === 1 && paragraphs[0]!.kind === 'prose'

/** The theme of a source, such as "Security and authentication", replaces a shared theme that it contains. */
function getSharedTheme(group: SectionProfile[], getSourceTheme: SourceThemeGetter): string {
  const name = nameTheme(group)
  return group.map(({ section }) => getSourceTheme(section)).find((theme) => theme?.includes(name)) ?? name
}

/** A list item has a colon after its heading, so "Working: the task moves forward" becomes "Working". */
const toListItem = (section: Section): Section => ({
  ...section,
  heading: section.heading.replace(/(?<=.)(?:: |：).*/, ''),
  isListItem: true,
})

/**
 * Similar sections of different sources become subsections of one theme. Any other section has the theme that
 * `getSourceTheme` returns, and these themes come first. A theme of single paragraphs becomes a list.
 */
export function mergeSectionsByTheme(
  sections: Section[],
  getSourceTheme: SourceThemeGetter,
  language: Language,
): Section[] {
  if (sections.length > MAX_COMPARED_SECTIONS) return sections
  const groups = groupSimilarSections(sections.map((section) => createProfile(section, language)))
  const themedSections = groups
    .toSorted((a, b) => Number(a.length > 1) - Number(b.length > 1))
    .flatMap((group) =>
      group.map(({ section }) => ({
        ...section,
        theme: group.length > 1 ? getSharedTheme(group, getSourceTheme) : (section.theme ?? getSourceTheme(section)),
      })),
    )
  return [...Map.groupBy(themedSections, getTheme).values()].flatMap((members) => {
    const isList = members.every((section) => section.theme !== undefined && isSingleParagraph(section))
    return isList ? members.map(toListItem) : members
  })
}

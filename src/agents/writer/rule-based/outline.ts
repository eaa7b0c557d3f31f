// The structure of a draft that is built without a model, and its Markdown form.
import type { Language } from '../../../core/common/localized-text'
import { collapseWhitespace } from '../../../core/common/markdown'
import { findReferences } from '../../shared/sources/references'
import { splitSentences } from '../../shared/text/plain-text'

export interface Sentence {
  /** Includes the whitespace that follows the sentence. */
  text: string
  /** The source numbers that apply to the sentence and are not written in `text`. */
  citations: number[]
}

/** `verbatim` is a list, a table, code or other Markdown that is never split. */
export type Paragraph = { kind: 'prose' | 'bullets'; sentences: Sentence[] } | { kind: 'verbatim'; text: string }

export interface Section {
  heading: string
  /** The heading that groups this section with its neighbours, which makes it a subsection. */
  theme?: string
  /** A subsection with one prose paragraph can be formatted as a list item that starts with its heading in bold. */
  isListItem?: boolean
  paragraphs: Paragraph[]
}

export interface Outline {
  title: string
  sections: Section[]
}

export const headingLabels = {
  en: {
    draft: 'Draft',
    summary: 'Summary',
    keyPoints: 'Key points',
    cautions: 'Points to note',
    background: 'Background',
    overview: 'Overview',
    details: 'Details',
    additions: 'Additional notes',
  },
  zh: {
    draft: '文稿',
    summary: '摘要',
    keyPoints: '要点',
    cautions: '注意事项',
    background: '背景',
    overview: '概述',
    details: '详情',
    additions: '补充说明',
  },
} satisfies Record<Language, object>

/** A citation follows a space or the end of a sentence, unlike the index in `rows[3]`. */
const TRAILING_CITATIONS_PATTERN = /(?: |(?<=[.!?。！？]))((?:\[\d{1,3}\]){1,9})$/

/** False for a list, quotation, code block, heading, table or italic remark, and for a block that contains one. */
export const isProse = (text: string): boolean => !/^ *(?:[-*+>|]\s|\d+[.)]\s|```|~~~|#|\||\*[^*].*\*$)/m.test(text)

function splitTrailingCitations(text: string): Sentence {
  const match = TRAILING_CITATIONS_PATTERN.exec(text)
  if (!match) return { text, citations: [] }
  return { text: text.slice(0, match.index), citations: [...findReferences(match[1]!).citations] }
}

/** The citations that end a sentence also apply to the uncited sentences directly before it. */
function parseSentences(text: string): Sentence[] {
  let citations: number[] = []
  const sentences = splitSentences(text)
    .toReversed()
    .map((sentenceText) => {
      const [trailingSpace] = /\s*$/.exec(sentenceText.slice(-20))!
      const sentence = splitTrailingCitations(sentenceText.trimEnd())
      const hasInlineCitation = findReferences(sentence.text).citations.size > 0
      if (hasInlineCitation || sentence.citations.length > 0) citations = sentence.citations
      return { text: sentence.text + trailingSpace, citations }
    })
  return sentences.toReversed()
}

export function parseParagraph(text: string): Paragraph {
  if (isProse(text)) return { kind: 'prose', sentences: parseSentences(text) }
  const lines = text.split('\n')
  if (!lines.every((line) => line.startsWith('- '))) return { kind: 'verbatim', text }
  return { kind: 'bullets', sentences: lines.map((line) => splitTrailingCitations(line.slice(2))) }
}

const LIST_ITEM_PATTERN = /^- \*\*(.+?)[:：]\*\* (.+)$/

/** Returns the items of `list` if each starts with a heading in bold, as `formatBody` writes them, or else none. */
export function parseListItems(list: string): { heading: string; text: string }[] {
  const matches = list.split('\n').map((line) => LIST_ITEM_PATTERN.exec(line))
  if (!matches.every((match) => match !== null)) return []
  return matches.map(([, heading, text]) => ({ heading: heading!, text: text! }))
}

export const getTheme = ({ theme, heading }: Section): string => theme ?? heading

export const getSentences = (paragraph: Paragraph): Sentence[] =>
  paragraph.kind === 'verbatim' ? [] : paragraph.sentences

export const getSourceNumbers = ({ paragraphs }: Section): Set<number> =>
  new Set(paragraphs.flatMap(getSentences).flatMap(({ citations }) => citations))

/** Keeps the sentences that satisfy `predicate`, and removes the paragraphs and sections that become empty. */
export function filterSentences(
  sections: Section[],
  predicate: (sentence: Sentence, index: number) => boolean,
): Section[] {
  function filterSection(section: Section): Section {
    const paragraphs = section.paragraphs.flatMap((paragraph): Paragraph[] => {
      if (paragraph.kind === 'verbatim') return [paragraph]
      const sentences = paragraph.sentences.filter(predicate)
      return sentences.length > 0 ? [{ ...paragraph, sentences }] : []
    })
    return { ...section, paragraphs }
  }
  return sections
    .map(filterSection)
    .filter(({ paragraphs }, index) => paragraphs.length > 0 || sections[index]!.paragraphs.length === 0)
}

function formatCitedSentence({ text, citations }: Sentence): string {
  return `${text.trim()} ${citations.map((sourceNumber) => `[${sourceNumber}]`).join('')}`.trimEnd()
}

export function formatParagraph(paragraph: Paragraph): string {
  if (paragraph.kind === 'verbatim') return paragraph.text
  const { kind, sentences } = paragraph
  if (kind === 'bullets') return sentences.map((sentence) => `- ${formatCitedSentence(sentence)}`).join('\n')
  const texts = sentences.map((sentence, index) => {
    const sharesNextCitations = sentences[index + 1]?.citations.join() === sentence.citations.join()
    return sharesNextCitations || sentence.citations.length === 0 ? sentence.text : `${formatCitedSentence(sentence)} `
  })
  return texts.join('').trim()
}

function formatSection({ heading, theme, isListItem, paragraphs }: Section, language: Language): string {
  const texts = paragraphs.map(formatParagraph)
  if (isListItem) return `- **${heading}${language === 'zh' ? '：' : ':'}** ${collapseWhitespace(texts.join(' '))}`
  return [`${theme === undefined ? '##' : '###'} ${heading}`, ...texts].join('\n\n')
}

/** Returns the Markdown of the sections. */
export function formatBody({ sections }: Outline, language: Language): string {
  const texts = sections.map((section, index) => {
    const previous = sections[index - 1]
    const text = formatSection(section, language)
    if (section.theme === undefined) return `\n\n${text}`
    if (!previous || getTheme(previous) !== section.theme) return `\n\n## ${section.theme}\n\n${text}`
    return section.isListItem && previous.isListItem ? `\n${text}` : `\n\n${text}`
  })
  return texts.join('').trimStart()
}

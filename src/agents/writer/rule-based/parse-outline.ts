// Reads the title and the sections of the Writer's input, without rearranging them.
import { collapseWhitespace } from '../../../core/common/markdown'
import type { SourceMaterial } from '../../shared/sources/source-material'
import type { Block } from '../../shared/text/markdown-blocks'
import { splitSentences, truncateText } from '../../shared/text/plain-text'
import { headingLabels, isProse, parseListItems, parseParagraph, type Outline, type Section } from './outline'
import { chooseResearchTitle, joinTitles } from './title'

const MAX_TITLE_LENGTH = 80
const NOTES_LABEL_PATTERN = /^(?:(?:my )?notes|笔记)[:：] ?(?=\S)/i

/** Converts a block quotation that ends with a citation into a paragraph. */
const unquoteCitedText = (text: string): string => (/^>.*\[\d+\]$/s.test(text) ? text.replace(/^> ?/gm, '') : text)

const createSections = (entries: [heading: string, texts: string[]][]): Section[] =>
  entries
    .map(([heading, texts]) => ({ heading, paragraphs: texts.map(parseParagraph) }))
    .filter(({ paragraphs }) => paragraphs.length > 0)

/** For notes with no headings: the first sentence is the title, the next text is the overview, and the rest is details. */
function parsePlainNotes({ blocks, language }: SourceMaterial): Outline {
  const labels = headingLabels[language]
  const texts = blocks.map(({ text }) => unquoteCitedText(text))
  const [firstText = '', ...otherTexts] = texts
  const [firstSentence = '', ...otherSentences] = firstText
    .split('\n')
    .flatMap(splitSentences)
    .map(collapseWhitespace)
    .filter(Boolean)
  const points = otherSentences.map((point) => (isProse(point) ? `- ${point}` : point)).join('\n')
  const body = [points, ...otherTexts].filter(Boolean)
  // A single sentence cannot be both the title and the text.
  if (!isProse(firstSentence) || body.length === 0)
    return { title: labels.draft, sections: createSections([[labels.details, texts]]) }
  const overview = firstSentence.length <= MAX_TITLE_LENGTH ? body.splice(0, 1) : [firstSentence]
  return {
    title: truncateText(firstSentence.replace(NOTES_LABEL_PATTERN, '').replace(/[.。:：]$/, ''), MAX_TITLE_LENGTH),
    sections: createSections([
      [labels.overview, overview],
      [labels.details, body],
    ]),
  }
}

/** `headingBlock` starts one of the documents in `material`. */
function getDocumentTitle(material: SourceMaterial, headingBlock: Block): string {
  const { text } = headingBlock.heading!
  if (material.origin !== 'library') return text
  const laterBlocks = material.blocks.slice(material.blocks.indexOf(headingBlock) + 1)
  const endIndex = laterBlocks.findIndex(({ heading }) => heading?.level === 1)
  return chooseResearchTitle(text, laterBlocks.slice(0, endIndex < 0 ? undefined : endIndex), material)
}

function parseHeadedNotes(material: SourceMaterial): Outline {
  const { language, origin } = material
  const labels = headingLabels[language]
  const titles = new Set<string>()
  // Sections with the same headings are joined, and a block that one of them repeats is kept once.
  const entries = new Map<string, Omit<Section, 'paragraphs'> & { texts: Set<string> }>()
  let position: Pick<Section, 'heading' | 'theme'> = { heading: labels.overview }
  function getEntryTexts(headings: Omit<Section, 'paragraphs'>): Set<string> {
    const key = JSON.stringify(headings)
    if (!entries.has(key)) entries.set(key, { ...headings, texts: new Set() })
    return entries.get(key)!.texts
  }
  for (const block of material.blocks) {
    const { text, heading } = block
    if (heading?.level === 1) {
      const isFirstTitle = titles.size === 0 || titles.has(heading.text)
      titles.add(getDocumentTitle(material, block))
      position = { heading: isFirstTitle ? labels.overview : heading.text }
    } else if (heading && (heading.level === 2 || position.heading === labels.overview)) {
      position = { heading: heading.text }
    } else if (heading?.level === 3) {
      position = { heading: heading.text, theme: position.theme ?? position.heading }
      // A subheading with no text, as in an agenda, is kept.
      getEntryTexts(position)
    } else {
      const items = origin === 'writer' && !position.theme ? parseListItems(text) : []
      for (const item of items)
        getEntryTexts({ heading: item.heading, theme: position.heading, isListItem: true }).add(item.text)
      if (items.length === 0) getEntryTexts(position).add(unquoteCitedText(text))
    }
  }
  const sections = Array.from(entries.values(), ({ texts, ...headings }) => ({
    ...headings,
    paragraphs: Array.from(texts, parseParagraph),
  }))
  const firstHeading = sections.find(({ heading }) => heading !== labels.overview)?.heading
  return { title: joinTitles([...titles], language) ?? firstHeading ?? labels.draft, sections }
}

export function parseOutline(material: SourceMaterial): Outline {
  return material.blocks.some(({ heading }) => heading) ? parseHeadedNotes(material) : parsePlainNotes(material)
}

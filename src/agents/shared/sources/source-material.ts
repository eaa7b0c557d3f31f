// Parses an agent's input: research results, drafts, notes and data, or several of them concatenated.
import * as z from 'zod'
import type { Part } from '../../../core/protocol/model'
import type { Language } from '../../../core/common/localized-text'
import { detectLanguage } from '../text/language'
import { splitBlocks, type Block } from '../text/markdown-blocks'
import { escapeMarkdown } from '../../../core/common/markdown'
import { formatPartAsMarkdown } from '../text/part-markdown'
import { findReferences, rewriteReferences } from './references'
import { caveatRemarks, isRemark, isRevisionRemark, methodRemarks } from './remarks'
import { normalizeHeadingLine, normalizeUrl, formatSourceEntry, sourceHeadings, formatSourceList } from './source'

export interface SourceMaterial {
  /** Markdown without its source lists and remarks. The citation `[1]` refers to `sources[0]`. */
  notes: string
  /** The blocks of `notes`. */
  blocks: Block[]
  sources: string[]
  caveats: string[]
  language: Language
  /** Which agent wrote the input without a model, according to its remark. */
  origin?: 'library' | 'writer'
}

/** A text, and the entries of its source list by citation number. */
interface SourceDocument {
  lines: string[]
  entries: Map<number, string>
}

const researchSchema = z.lazy(() =>
  z.object({
    topic: z.string().optional(),
    sources: z.array(
      z.object({
        title: z.string(),
        url: z.url({ protocol: /^https?$/ }).optional(),
        file: z.string().optional(),
        excerpt: z.string(),
      }),
    ),
  }),
)

/** The Researcher's data part repeats its text, so it is used only when `isOnlyContent` is true. */
function formatMaterialPart(part: Part, isOnlyContent: boolean): string {
  const research = part.kind === 'data' ? researchSchema.safeParse(part.data).data : undefined
  if (!research || (!isOnlyContent && !research.topic)) return formatPartAsMarkdown(part)
  if (!isOnlyContent) return ''
  const sections = research.sources.map(
    ({ title, excerpt }, index) => `## ${escapeMarkdown(title)}\n\n${excerpt} [${index + 1}]`,
  )
  return (
    [...(research.topic ? [`# ${research.topic}`] : []), ...sections].join('\n\n') +
    formatSourceList(research.sources.map(formatSourceEntry), 'en')
  )
}

/** A numbered list under a heading such as "Sources" ends a document. */
function splitDocuments(text: string): SourceDocument[] {
  const lines = text.split(/\r\n?|\n/)
  const documents: SourceDocument[] = [{ lines: [], entries: new Map() }]
  for (let lineIndex = 0; lineIndex < lines.length; lineIndex++) {
    const { lines: body, entries } = documents.at(-1)!
    if (sourceHeadings.includes(normalizeHeadingLine(lines[lineIndex]!)))
      for (let entryIndex = lineIndex + 1; entryIndex < lines.length; entryIndex++) {
        if (!lines[entryIndex]!.trim()) continue
        const [, listNumber, bracketedNumber, entry] =
          /^\s*(?:(\d+)[.)]|(?:[-*] )?\[(\d+)\]:?)\s+(.+)/.exec(lines[entryIndex]!) ?? []
        if (!entry || entries.has(Number(listNumber ?? bracketedNumber))) break
        entries.set(Number(listNumber ?? bracketedNumber), entry.trim())
        lineIndex = entryIndex
      }
    if (entries.size > 0) documents.push({ lines: [], entries: new Map() })
    else body.push(lines[lineIndex]!)
  }
  return documents
}

/** Merges the source lists of `documents` without duplicates, and renumbers their citations to match. */
function mergeDocuments(documents: SourceDocument[]): { text: string; sources: string[] } {
  const sources: string[] = []
  const sourceNumberByKey = new Map<string, number>()
  let mergedNumberByOriginal = new Map<number, number>()
  const texts = documents.map(({ lines, entries }) => {
    // Text after the last list, such as a reviewer's comments, still cites that list.
    if (entries.size > 0) mergedNumberByOriginal = new Map()
    for (const [sourceNumber, entry] of entries) {
      const key = normalizeUrl(findReferences(entry).links.at(-1) ?? '') ?? entry
      if (!sourceNumberByKey.has(key)) {
        sources.push(entry)
        sourceNumberByKey.set(key, sources.length)
      }
      mergedNumberByOriginal.set(sourceNumber, sourceNumberByKey.get(key)!)
    }
    const text = lines.join('\n')
    // A citation with no entry becomes `[?]`, so that it cannot refer to another document's source.
    return sources.length > 0
      ? rewriteReferences(text, {
          mapCitation: (sourceNumber) => mergedNumberByOriginal.get(sourceNumber) ?? '?',
          isLinkAllowed: () => true,
        })
      : text
  })
  return { text: texts.join('\n\n'), sources }
}

function detectOrigin(blocks: Block[]): SourceMaterial['origin'] {
  const { arranged, library } = methodRemarks
  if (blocks.some(({ text }) => isRemark(text, { arranged }))) return 'writer'
  return blocks.some(({ text }) => isRemark(text, { library })) ? 'library' : undefined
}

export async function parseSourceMaterial(parts: Part[]): Promise<SourceMaterial> {
  const hasOwnText = parts.some((part) => part.kind === 'text' && /^# /m.test(part.text))
  const { text, sources } = mergeDocuments(
    splitDocuments(parts.map((part) => formatMaterialPart(part, !hasOwnText)).join('\n\n')),
  )
  const allBlocks = await splitBlocks(text)
  const inputBlocks = allBlocks.filter(
    (block) => !isRemark(block.text, methodRemarks) && !isRevisionRemark(block.text) && block.text !== '---',
  )
  const caveats = inputBlocks.map((block) => block.text).filter((blockText) => isRemark(blockText, caveatRemarks))
  const blocks = inputBlocks.filter((block) => !caveats.includes(block.text))
  const notes = blocks.map((block) => block.text).join('\n\n')
  // The title decides first, because a Chinese question may have been answered from English pages.
  const language = detectLanguage(inputBlocks[0]?.text ?? '') === 'zh' ? 'zh' : detectLanguage(notes)
  return { notes, blocks, sources, caveats: [...new Set(caveats)], language, origin: detectOrigin(allBlocks) }
}

import { PassThrough } from 'node:stream'
import type { Language } from '../../core/common/localized-text'
import { parties } from '../../core/trace/format/record'
import type { AgentOutput, Turn } from '../api'
import type { SearchConfig } from '../shared/agent-definition'
import { escapeMarkdown, collapseWhitespace } from '../../core/common/markdown'
import { truncateText } from '../shared/text/plain-text'
import type { IndexingProgress } from '../shared/search/note-index'
import { searchWeb } from '../shared/search/tavily'
import { rewriteReferences } from '../shared/sources/references'
import { normalizeUrl, type Source } from '../shared/sources/source'

export interface RetrievalResult {
  sources: Source[]
  /** `text` is Markdown, and `sourceNumber` is the `n` of its source. */
  quotes: { sourceNumber: number; heading: string; text: string }[]
  /** Library files and directories that could not be read. */
  unreadablePaths: string[]
  partial?: boolean
  /** The titles of the library notes that are nearest to the topic. */
  nearestTitles?: string[]
}

const MAX_PAGES = 8
const MAX_EXCERPT_LENGTH = 1200

/** Footnote markers in a page or a note would be mistaken for the Researcher's citations. */
const stripFootnotes = (text: string): string =>
  rewriteReferences(text, { mapCitation: () => undefined, isLinkAllowed: () => true })

export async function fetchWebSources(turn: Turn, config: SearchConfig, queries: string[]): Promise<RetrievalResult> {
  const fetch = turn.outlet.fetch('search', parties.search)
  const resultLists = await Promise.all(queries.map((query) => searchWeb(config, query, fetch, turn.signal)))
  // Interleave the lists, so that each query's first result precedes any second result.
  const results = resultLists
    .flatMap((list) => list.map((result, rank) => ({ ...result, rank })))
    .sort((a, b) => a.rank - b.rank)
  const pages = new Map<string, Source>()
  for (const { url, title, content } of results) {
    const key = normalizeUrl(url)
    const pageUrl = URL.parse(url)
    if (!key || !pageUrl || pages.has(key) || pages.size === MAX_PAGES) continue
    const excerpt = truncateText(collapseWhitespace(stripFootnotes(content)), MAX_EXCERPT_LENGTH)
    pages.set(key, { n: pages.size + 1, title: collapseWhitespace(title) || url, url: pageUrl.href, excerpt })
  }
  const sources = [...pages.values()]
  const quotes = sources.map(({ n, title, excerpt }) => ({
    sourceNumber: n,
    heading: escapeMarkdown(title),
    text: escapeMarkdown(excerpt).replace(/^#/, '\\#'),
  }))
  return { sources, quotes, unreadablePaths: [] }
}

function formatIndexingProgress({ indexedCount, totalCount }: IndexingProgress, language: Language): string {
  const text = {
    en: `Indexing the library: ${indexedCount} of ${totalCount} notes`,
    zh: `正在为资料库建立索引：${indexedCount} / ${totalCount} 篇笔记`,
  }
  return text[language]
}

/** Yields the progress of indexing, if many notes are new or changed. */
export async function* findLibrarySources(
  turn: Turn,
  topic: string,
  language: Language,
): AsyncGenerator<AgentOutput, RetrievalResult> {
  const { searchLibrary } = await import('../shared/search/library')
  const updates = new PassThrough({ objectMode: true })
  const search = searchLibrary(turn.services, topic, language, {
    signal: turn.signal,
    onProgress: (progress) => updates.write(progress),
  })
  void Promise.allSettled([search]).then(() => updates.end())
  for await (const progress of updates) yield { kind: 'progress', text: formatIndexingProgress(progress, language) }
  const { passages, ...coverage } = await search
  const notes = new Map<string, Source>()
  const quotes = passages.map(({ path, title, file, heading, text }) => {
    const source = notes.get(path) ?? { n: notes.size + 1, title, file, excerpt: '' }
    const quoteText = stripFootnotes(text)
    notes.set(path, { ...source, excerpt: `${source.excerpt}\n\n${quoteText}`.trim() })
    return { sourceNumber: source.n, heading, text: quoteText }
  })
  return { sources: [...notes.values()], quotes, ...coverage }
}

// Renders streamed Markdown of any length. Splitting and parsing yield to the event loop, so a burst blocks no input.
import { memo, useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { collectDefinitions, getBlockSource, splitBlocks, type Block } from './blocks'
import { SourcesContext } from './citation'
import { renderMarkdown } from './render-markdown'
import './markdown.css'
import { parseSourceList, type CitationSource } from './sources'
import { scheduleJob } from './job-scheduler'

const BLOCKS_PER_PAGE = 16
/** After this offset, only the visible pages and the last page are in the DOM. */
const VIRTUALIZATION_THRESHOLD = 300_000

const estimateHeight = (characterCount: number): string => `${Math.ceil(characterCount / 50)}lh`

function useBlocks(text: string): Block[] {
  const [blocks, setBlocks] = useState<Block[]>([])
  const latestBlocks = useRef(blocks)
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    function splitNextBlocks(): void {
      latestBlocks.current = splitBlocks(text, latestBlocks.current)
      setBlocks(latestBlocks.current)
      if ((latestBlocks.current.at(-1)?.end ?? 0) < text.length) timer = setTimeout(splitNextBlocks)
    }
    splitNextBlocks()
    return () => clearTimeout(timer)
  }, [text])
  return blocks
}

const MarkdownBlock = memo(function MarkdownBlock({ source }: { source: string }): ReactNode {
  const [rendered, setRendered] = useState<ReactNode>()
  useLayoutEffect(() => scheduleJob(() => setRendered(renderMarkdown(source))), [source])
  const height = estimateHeight(source.length)
  return (
    <div className="markdown-block" style={rendered ? { containIntrinsicHeight: `auto ${height}` } : { height }}>
      {rendered}
    </div>
  )
})

function MarkdownPage({
  blocks,
  definitions,
  isLast,
}: {
  blocks: Block[]
  definitions: Map<string, string>
  isLast: boolean
}): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const [isVisible, setVisible] = useState(false)
  const isVirtualized = (blocks[0]?.end ?? 0) > VIRTUALIZATION_THRESHOLD
  useEffect(() => {
    if (!isVirtualized || !element.current) return
    const observer = new IntersectionObserver((changes) => setVisible(changes.at(-1)?.isIntersecting ?? false))
    observer.observe(element.current)
    return () => observer.disconnect()
  }, [isVirtualized])
  if (isVirtualized && !isLast && !isVisible)
    return (
      <div ref={element} style={{ height: estimateHeight(blocks.reduce((sum, { raw }) => sum + raw.length, 0)) }} />
    )
  return (
    <div ref={element}>
      {blocks.map((block, index) => (
        <MarkdownBlock key={index} source={getBlockSource(block, definitions)} />
      ))}
    </div>
  )
}

/** Citations refer to `sources` or, when it is empty, to the source list in `text`. */
export function Markdown({ text, sources }: { text: string; sources?: CitationSource[] }): ReactNode {
  const blocks = useBlocks(text)
  const definitions = collectDefinitions(blocks)
  // Memoised by value, because a new array re-renders every citation.
  const sourcesJson = JSON.stringify(sources?.length ? sources : parseSourceList(text))
  const stableSources = useMemo(() => JSON.parse(sourcesJson) as CitationSource[], [sourcesJson])
  const pageCount = Math.ceil(blocks.length / BLOCKS_PER_PAGE)
  return (
    <SourcesContext value={stableSources}>
      <div className="markdown">
        {Array.from({ length: pageCount }, (_, page) => (
          <MarkdownPage
            key={page}
            blocks={blocks.slice(page * BLOCKS_PER_PAGE, (page + 1) * BLOCKS_PER_PAGE)}
            definitions={definitions}
            isLast={page === pageCount - 1}
          />
        ))}
      </div>
    </SourcesContext>
  )
}

// Splits a lesson's Markdown into a `# Title` and one page per `## Heading`.
// markdown-it is used because mdast is too slow to parse every lesson when the list loads.
import MarkdownIt, { type Token } from 'markdown-it'
import { findImageType } from './asset-path'
import { parseRecordLink } from './record-link'

export interface LessonPage {
  title: string
  /** The Markdown before the page's first `---`. */
  task: string
  /** The Markdown after it, which is shown when the step is complete. */
  explanation: string
}

interface PageLines {
  title: string
  task: string[]
  explanation?: string[]
}

// Lessons need no blank line before a separator or a heading. With `lheading`, `---` would turn the preceding line
// into a heading, and with `html_block`, an HTML block would include the heading that follows it.
const blockParser = new MarkdownIt('commonmark').disable(['lheading', 'html_block', 'inline'])
const linkParser = new MarkdownIt('commonmark')
// The window shows HTML as text, so an image inside an HTML block is an image too.
const imageParser = new MarkdownIt('commonmark', { html: false })

type Delimiter = 'title' | 'page-heading' | 'thematic-break'

/** Returns the top-level `#` and `##` headings that have text, and the thematic breaks, by line index. */
function findDelimiters(tokens: Token[]): Map<number, Delimiter> {
  const delimiters = new Map<number, Delimiter>()
  for (const [index, { type, tag, level, map }] of tokens.entries()) {
    if (level > 0 || !map) continue
    const [lineIndex] = map
    const isHeadingWithText = type === 'heading_open' && tokens[index + 1]?.content
    if (isHeadingWithText && tag === 'h1') delimiters.set(lineIndex, 'title')
    else if (isHeadingWithText && tag === 'h2') delimiters.set(lineIndex, 'page-heading')
    else if (type === 'hr') delimiters.set(lineIndex, 'thematic-break')
  }
  return delimiters
}

/** Matches a code span, or an image with its label and its destination, which can have one level of parentheses. */
const CODE_SPAN_OR_IMAGE = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(!\[[^[\]]*\])\(((?:[^<>"()]|\([^<>"()]*\))+)\)/g

/** CommonMark treats an image as text if its path has a space and no `<>`, but the names of screenshots have spaces. */
const quoteImagePaths = (line: string): string =>
  line.replace(CODE_SPAN_OR_IMAGE, (match, _backticks, label?: string, path = '') =>
    path.includes(' ') && findImageType(path.trim()) ? `${label}(<${path.trim()}>)` : match,
  )

/** Returns the lines of `text`, with `quoteImagePaths` applied to those that are not in a code block. */
function splitLines(text: string, tokens: Token[]): string[] {
  const lines = text.split(/\r\n?|\n/)
  for (const { type, map } of tokens) {
    if (type !== 'inline' || !map) continue
    for (let index = map[0]; index < map[1]; index++) lines[index] = quoteImagePaths(lines[index] ?? '')
  }
  return lines
}

/** Text before the first `##` belongs to the first page. Text with no `##` is a single page. */
export function parseLessonPages(text: string): { title?: string; pages: LessonPage[] } {
  const tokens = blockParser.parse(text.replace(/^\uFEFF/, ''), {})
  const delimiters = findDelimiters(tokens)
  let title: string | undefined
  let page: PageLines = { title: '', task: [] }
  const pages = [page]
  for (const [index, line] of splitLines(text, tokens).entries()) {
    const delimiter = delimiters.get(index)
    const isSeparator = delimiter === 'thematic-break' && /^-+$/.test(line.trim())
    if (delimiter === 'title' && !title) {
      title = getHeadingText(line)
    } else if (delimiter === 'page-heading' && !page.title) {
      page.title = getHeadingText(line)
    } else if (delimiter === 'page-heading') {
      page = { title: getHeadingText(line), task: [] }
      pages.push(page)
    } else if (isSeparator && page.title && !page.explanation) {
      page.explanation = []
    } else {
      const section = page.explanation ?? page.task
      section.push(line)
    }
  }
  return { title, pages: pages.map(toLessonPage) }
}

const getHeadingText = (line: string): string => line.trim().replace(/^#+\s+/, '')

const toLessonPage = ({ title, task, explanation = [] }: PageLines): LessonPage => ({
  title,
  task: task.join('\n').trim(),
  explanation: explanation.join('\n').trim(),
})

/** Returns the `name` of each `[text](#name)` link on the page. */
export function findLinkTargets({ task, explanation }: LessonPage): string[] {
  // A section with no `#` has no such link, so it is not parsed.
  return [task, explanation]
    .filter((markdown) => markdown.includes('#'))
    .flatMap((markdown) => linkParser.parse(markdown, {}))
    .flatMap((block) => block.children ?? [])
    .flatMap((token) => parseRecordLink(String(token.attrGet('href')))?.matcherName ?? [])
}

/** Returns the percent-encoded URL of each image on the page. */
export function findImageUrls({ task, explanation }: LessonPage): string[] {
  return [task, explanation]
    .flatMap((markdown) => imageParser.parse(markdown, {}))
    .flatMap((block) => block.children ?? [])
    .filter(({ type }) => type === 'image')
    .map((token) => String(token.attrGet('src')))
}

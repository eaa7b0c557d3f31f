import type { LocalizedText } from '../common/localized-text'
import { collapseWhitespace } from '../common/markdown'
import type { Trace } from '../trace/trace'
import { formatPartyName, inferredLabel, withPartyNames, type LabelOptions } from './label-options'
import { collectArrows, mergeRepeatedArrows, type Arrow } from './sequence-arrows'

/** Mermaid's default `maxTextSize`. It draws an error in place of a longer diagram. */
const MAX_DIAGRAM_LENGTH = 50_000
/** No arrow's line is shorter than this, so it bounds the number of arrows that can fit. */
const MAX_ARROW_COUNT = Math.floor(MAX_DIAGRAM_LENGTH / '  p0->>p1: x\n'.length)
/** The fraction of the arrows that remains after each attempt that is too long. */
const SHRINK_FACTOR = 0.9
const MAX_LABEL_LENGTH = 80

/** An arrow, or the text of a note. */
type DiagramRow = Arrow | LocalizedText

const isArrow = (row: DiagramRow): row is Arrow => 'exchange' in row

const mergedEventsNote: LocalizedText = {
  en: 'Folded to fit Mermaid: repeated events of a request share one arrow',
  zh: '为适应 Mermaid 的上限，同一请求中重复的事件已合并为一个箭头',
}

function createOmittedArrowsNote(arrows: Arrow[]): LocalizedText {
  const requestCount = arrows.filter(({ line }) => line === '->>').length
  const responseCount = arrows.reduce((total, { count }) => total + count, 0) - requestCount
  return {
    en: `Omitted to fit Mermaid: ${requestCount} requests and ${responseCount} responses or events`,
    zh: `为适应 Mermaid 的上限，此处省略了 ${requestCount} 个请求和 ${responseCount} 个响应或事件`,
  }
}

/** Mermaid parses `;`, `#`, `<`, `%%` and others as syntax, so characters outside an allowlist become entity codes. */
function escapeMermaidText(text: string): string {
  const label = [...collapseWhitespace(text)].slice(0, MAX_LABEL_LENGTH).join('')
  return label.replace(/[^\p{L}\p{N} ./_-]/gu, (character) => `#${character.codePointAt(0)};`) || '-'
}

/** Declares only the participants that `rows` use. */
function formatDiagram(rows: DiagramRow[], options: LabelOptions): string {
  const partyIds = [...new Set(rows.filter(isArrow).flatMap(({ exchange }) => [exchange.caller, exchange.callee]))]
  const aliasByPartyId = new Map(partyIds.map((id, index) => [id, `p${index}`]))

  function formatRow(row: DiagramRow): string {
    if (!isArrow(row)) return `Note over p0,p${partyIds.length - 1}: ${row[options.language]}`
    const { exchange, line, label, count } = row
    const { caller, callee, isCallerInferred } = exchange
    const [from, to] = line === '->>' ? [caller, callee] : [callee, caller]
    const countSuffix = count > 1 ? ` ×${count}` : ''
    const inferredSuffix = line === '->>' && isCallerInferred ? ` (${inferredLabel[options.language]})` : ''
    return `${aliasByPartyId.get(from)}${line}${aliasByPartyId.get(to)}: ${escapeMermaidText(label)}${countSuffix}${inferredSuffix}`
  }

  const declarations = partyIds.map(
    (id) => `participant ${aliasByPartyId.get(id)} as ${escapeMermaidText(formatPartyName(options, id))}`,
  )
  const lines = [...declarations, ...rows.map(formatRow)]
  return `sequenceDiagram\n${lines.map((line) => `  ${line}\n`).join('')}`
}

/** Keeps `keptCount` arrows, half from each end, and replaces the others with a note. */
function omitMiddleArrows(arrows: Arrow[], keptCount: number): DiagramRow[] {
  if (keptCount >= arrows.length) return arrows
  const startIndex = Math.ceil(keptCount / 2)
  const endIndex = startIndex + arrows.length - keptCount
  const note = createOmittedArrowsNote(arrows.slice(startIndex, endIndex))
  return [...arrows.slice(0, startIndex), note, ...arrows.slice(endIndex)]
}

/** If the diagram is too long for Mermaid, merges repeated events, and then omits arrows from the middle. */
export function writeMermaid(trace: Trace, labelOptions: LabelOptions): string[] {
  const options = withPartyNames(labelOptions, trace)
  const arrows = collectArrows(trace)
  if (arrows.length <= MAX_ARROW_COUNT) {
    const completeDiagram = formatDiagram(arrows, options)
    if (completeDiagram.length <= MAX_DIAGRAM_LENGTH) return [completeDiagram]
  }
  const mergedArrows = mergeRepeatedArrows(arrows)
  const leadingNotes = mergedArrows.length < arrows.length ? [mergedEventsNote] : []
  let keptCount = Math.min(mergedArrows.length, MAX_ARROW_COUNT)
  while (true) {
    const diagram = formatDiagram([...leadingNotes, ...omitMiddleArrows(mergedArrows, keptCount)], options)
    if (diagram.length <= MAX_DIAGRAM_LENGTH) return [diagram]
    keptCount = Math.floor(keptCount * SHRINK_FACTOR)
  }
}

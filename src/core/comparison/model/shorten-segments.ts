import type { TextSegment } from './comparison'

/** The characters that are kept on each side of a change. */
const CONTEXT_LENGTH = 80

/** A cut may split a surrogate pair. */
const removeLoneSurrogates = (text: string): string => text.replaceAll(/\p{Surrogate}/gu, '')

/** Replaces the unchanged text that is far from every change with an ellipsis. */
export function shortenSegments(segments: TextSegment[]): TextSegment[] {
  return segments.map((segment, index) => {
    const { text, side } = segment
    if (side || text.length <= 3 * CONTEXT_LENGTH) return segment
    const start = index === 0 ? '' : text.slice(0, CONTEXT_LENGTH).replace(/ [!-~]{0,20}$/, '')
    const end = index === segments.length - 1 ? '' : text.slice(-CONTEXT_LENGTH).replace(/^[!-~]{0,20} /, '')
    return { text: [start, '…', end].filter(Boolean).map(removeLoneSurrogates).join(' ') }
  })
}

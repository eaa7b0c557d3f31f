// Compares two texts word by word, in any language.
import { diffArrays } from 'diff'
import type { TextSegment } from '../model/comparison'

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
/** The segmenter is slow on a long string, so it gets one clause at a time. */
const CLAUSE = /\s+|[^\s，。]{1,500}|./gsu

/** Returns undefined if `deadline` passes first. */
function splitWords(text: string, deadline: number): string[] | undefined {
  const words: string[] = []
  for (const [clause] of text.matchAll(CLAUSE)) {
    if (/^(?:\w+|\s+)$/.test(clause)) words.push(clause)
    else if (Date.now() > deadline) return undefined
    else for (const { segment } of segmenter.segment(clause)) words.push(segment)
  }
  return words
}

const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00

/** Marks everything from the first difference to the last as changed. It takes linear time. */
function diffByCommonEnds(left: string, right: string): TextSegment[] {
  const maxLength = Math.min(left.length, right.length)
  let prefixLength = 0
  while (prefixLength < maxLength && left[prefixLength] === right[prefixLength]) prefixLength++
  if (isLowSurrogate(left, prefixLength) && prefixLength > 0) prefixLength--
  let suffixLength = 0
  while (suffixLength < maxLength - prefixLength && left.at(-1 - suffixLength) === right.at(-1 - suffixLength))
    suffixLength++
  if (isLowSurrogate(left, left.length - suffixLength)) suffixLength--
  return [
    { text: left.slice(0, prefixLength) },
    { text: left.slice(prefixLength, left.length - suffixLength), side: 'left' },
    { text: right.slice(prefixLength, right.length - suffixLength), side: 'right' },
    { text: left.slice(left.length - suffixLength) },
  ]
}

/** Joins changes that only a space separates, so that a rewritten phrase reads as one phrase. */
function joinPhrases(segments: TextSegment[]): TextSegment[] {
  const joined: TextSegment[] = []
  let phrase = { left: '', right: '' }
  for (const [index, { text, side }] of [...segments, { text: '' }].entries()) {
    const isInsidePhrase = text === ' ' && !!segments[index - 1]?.side && !!segments[index + 1]?.side
    if (side) phrase[side] += text
    else if (isInsidePhrase) phrase = { left: phrase.left + text, right: phrase.right + text }
    else {
      joined.push({ text: phrase.left, side: 'left' }, { text: phrase.right, side: 'right' }, { text })
      phrase = { left: '', right: '' }
    }
  }
  return joined.filter(({ text }) => text)
}

/** After `deadline`, a time as from `Date.now`, the result is coarser but still complete. */
export function diffWords(left: string, right: string, deadline: number): TextSegment[] {
  const leftWords = Date.now() < deadline ? splitWords(left, deadline) : undefined
  const rightWords = leftWords && splitWords(right, deadline)
  const parts = leftWords && rightWords && diffArrays(leftWords, rightWords, { timeout: deadline - Date.now() })
  const segments = parts?.map(({ value, added, removed }): TextSegment => {
    const text = value.join('')
    return added || removed ? { text, side: added ? 'right' : 'left' } : { text }
  })
  return joinPhrases(segments ?? diffByCommonEnds(left, right))
}

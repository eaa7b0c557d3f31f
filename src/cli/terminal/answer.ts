import { formatPrintableJson } from '../../core/common/control-characters'
import type { Part } from '../../core/protocol/model'
import { removeToolParts } from '../../core/protocol/tool-parts'

export interface FormattedAnswer {
  /** What stdout receives. */
  text: string
  /** The number of data and file parts that `text` does not contain. Tool parts are printed as progress. */
  omittedPartCount: number
}

function formatNonTextPart(part: Part): string | undefined {
  if (part.kind === 'data') return formatPrintableJson(part.data, 2)
  return part.kind === 'file' ? part.url : undefined
}

/** An answer with no text is printed as the JSON of each data part and the URL of each file part. */
export function formatAnswer(answer: { text: string; parts: Part[] }): FormattedAnswer {
  const nonTextParts = answer.parts.filter(({ kind }) => kind !== 'text')
  if (answer.text.trim() || nonTextParts.length === 0)
    return { text: answer.text, omittedPartCount: removeToolParts(nonTextParts).length }
  const blocks = nonTextParts.flatMap((part) => formatNonTextPart(part) ?? [])
  return { text: blocks.join('\n'), omittedPartCount: nonTextParts.length - blocks.length }
}

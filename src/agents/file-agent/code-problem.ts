import { dirname, relative } from 'node:path'
import type { LocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import { createPathFilter } from '../shared/system/local-paths'
import { truncateText } from '../shared/text/plain-text'
import type { SourceLocation } from './worker-messages'

const MAX_MESSAGE_LENGTH = 2000

/**
 * Returns a `Problem` of the form "agent.ts:12: cause". Paths are relative to the directory of `entryPath`, because a
 * task's caller receives the text.
 */
export function createCodeProblem(entryPath: string, cause: LocalizedText, location?: SourceLocation): Problem {
  const directory = dirname(entryPath)
  const prefix = relative(directory, location?.path ?? entryPath) + (location ? `:${location.line}` : '')
  const hidePaths = createPathFilter([directory])
  const formatCause = (text: string): string => `${prefix}: ${truncateText(hidePaths(text), MAX_MESSAGE_LENGTH)}`
  return new Problem({ en: formatCause(cause.en), zh: formatCause(cause.zh) }, 'invalid')
}

import { basename } from 'node:path'
import type { LocalizedText } from '../../../core/common/localized-text'
import { collapseWhitespace, escapeMarkdown } from '../../../core/common/markdown'
import { createInvalidProblem } from '../../../core/common/problem'
import type { Turn } from '../../shared/agent-definition'
import { searchDirectory } from '../../shared/search/library'
import type { Passage } from '../../shared/search/passages'
import { truncateText } from '../../shared/text/plain-text'
import { stripRequestPhrasing } from '../../shared/text/request-phrasing'
import { resolveUserPath } from '../../shared/system/user-path'
import type { Lookup } from './lookup'

const MAX_QUERY_LENGTH = 400

/** The error omits the path, because the agent's callers see it. */
export function assertReadableDirectory(directory: string, unreadablePaths: string[]): void {
  if (unreadablePaths.includes(directory))
    throw createInvalidProblem(
      `The notes directory “${basename(directory)}” does not exist or cannot be read.`,
      `笔记目录“${basename(directory)}”不存在或无法读取。`,
    )
}

function formatPassages(passages: Passage[]): string {
  const paragraphs = passages.flatMap(({ path, file, heading, text }, index) => {
    const quotation = text.replace(/^/gm, '> ')
    const previous = passages[index - 1]
    if (previous?.path === path && previous.heading === heading) return [quotation]
    return [`**${escapeMarkdown(heading)}** · ${escapeMarkdown(file)}`, quotation]
  })
  return paragraphs.join('\n\n')
}

export function describeSkippedFiles(fileNames: string[]): LocalizedText | undefined {
  if (fileNames.length === 0) return undefined
  const names = truncateText(fileNames.join(', '), 300)
  return {
    en: `Not searched, as unreadable or not UTF-8: ${names}`,
    zh: `以下文件无法读取或不是 UTF-8 编码，不在搜索范围内：${names}`,
  }
}

export function createNotesLookup(notesDirectory: string, { signal, services }: Turn): Lookup {
  const { notesIndexDir } = services
  const directory = resolveUserPath(notesDirectory)
  return {
    toolName: 'search_notes',
    party: `${basename(directory)}/`,
    describe: async () => 'Searches your notes for the passages that contain the query’s words.',
    async search(query) {
      const topic = stripRequestPhrasing(truncateText(collapseWhitespace(query), MAX_QUERY_LENGTH))
      const { passages, unreadablePaths } = await searchDirectory(directory, topic, { signal, notesIndexDir })
      assertReadableDirectory(directory, unreadablePaths)
      const skippedFiles = unreadablePaths.map((path) => basename(path))
      return {
        data: { passages: passages.map(({ file, heading, text }) => ({ file, heading, text })), skippedFiles },
        format: () => formatPassages(passages),
        warning: describeSkippedFiles(skippedFiles),
      }
    },
  }
}

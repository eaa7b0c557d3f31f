import type { Language } from '../../core/common/localized-text'
import type { AgentOutput, Turn } from '../api'
import { createTextAndDataArtifact } from '../shared/artifacts/artifact-stream'
import { detectLanguage } from '../shared/text/language'
import { splitBlocks } from '../shared/text/markdown-blocks'
import { escapeMarkdown, collapseWhitespace } from '../../core/common/markdown'
import { truncateText } from '../shared/text/plain-text'
import { stripRequestPhrasing } from '../shared/text/request-phrasing'
import { getModelClient } from '../shared/model/model-client'
import { MAX_QUERY_LENGTH } from '../shared/search/tavily'
import { caveatRemarks, formatRemark } from '../shared/sources/remarks'
import { formatSourceEntry, formatSourceList } from '../shared/sources/source'
import { findLibrarySources, fetchWebSources } from './retrieval'
import { findFollowUp } from './follow-up'
import { askForAnotherTopic, askForAspect, findChosenSuggestion } from './no-sources'
import { generateQueries } from './queries'
import { quoteSources, summarizeSources } from './report'

const progressMessages = {
  web: { en: 'Searching the web', zh: '正在搜索网络' },
  library: { en: 'Searching the local library', zh: '正在检索本地资料库' },
}

/** If `request` is a document that starts with a heading, the heading is the topic. */
async function extractTopic(request: string): Promise<string> {
  const [firstBlock] = await splitBlocks(request)
  return truncateText(firstBlock?.heading?.text ?? stripRequestPhrasing(collapseWhitespace(request)), MAX_QUERY_LENGTH)
}

function formatUnreadablePathsRemark(paths: string[], language: Language): string[] {
  if (paths.length === 0) return []
  const names = truncateText(escapeMarkdown(paths.map((path) => path.split(/[\\/]/).findLast(Boolean)).join(', ')), 300)
  const text = {
    en: `Left out of the library, as missing, unreadable or not UTF-8 text: ${names}`,
    zh: `以下内容不存在、无法读取或不是 UTF-8 文本，未纳入资料库：${names}`,
  }
  return [formatRemark(text, language)]
}

export async function* researchTopic(turn: Turn): AsyncGenerator<AgentOutput> {
  const suggestion = findChosenSuggestion(turn)
  const request = suggestion?.topic ?? turn.text.trim()
  if (!request)
    return yield { kind: 'ask', parts: [{ kind: 'text', text: 'What should I research? Send the topic as text.' }] }
  const followUp = suggestion ? undefined : await findFollowUp(turn, request)
  const heading = await extractTopic(request)
  const topic = followUp ? truncateText(`${followUp.subject} ${heading}`, MAX_QUERY_LENGTH) : heading
  const language = suggestion?.language ?? detectLanguage(request)
  const model = getModelClient(turn)
  const searchConfig = turn.services.getSearchConfig()
  // Without a model, the same search would only repeat the previous answer.
  if (followUp?.isOpenEnded && !model) return yield* askForAspect(followUp.subject, language)

  yield { kind: 'progress', text: progressMessages[searchConfig ? 'web' : 'library'][language] }
  const queries = searchConfig ? await generateQueries(model, topic) : [topic]
  const retrieved = searchConfig
    ? await fetchWebSources(turn, searchConfig, queries)
    : yield* findLibrarySources(turn, topic, language)

  const reportInput = {
    ...retrieved,
    request: followUp ? topic : request,
    language,
    isWebSearch: searchConfig !== undefined,
  }
  const pathWarnings = formatUnreadablePathsRemark(reportInput.unreadablePaths, language)
  if (!model && reportInput.sources.length === 0) return yield* askForAnotherTopic(heading, reportInput, pathWarnings)

  const body = model ? await summarizeSources(model, reportInput) : quoteSources(reportInput)
  const warnings = [...pathWarnings, ...(reportInput.partial ? [formatRemark(caveatRemarks.partial, language)] : [])]
  const paragraphs = [`# ${truncateText(heading, 120)}`, ...warnings, ...body]
  const text = paragraphs.join('\n\n') + formatSourceList(reportInput.sources.map(formatSourceEntry), language)
  yield { kind: 'remember', memory: { subject: followUp?.subject ?? topic } }
  yield createTextAndDataArtifact('research', text, { topic, queries, sources: reportInput.sources })
}

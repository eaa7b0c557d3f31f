// The Researcher's answer when it has no source and no model: a question, so that a flow does not continue to a draft.
import * as z from 'zod'
import type { Language } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import { textPart } from '../../core/protocol/model'
import type { AgentOutput, Turn } from '../api'
import { truncateText } from '../shared/text/plain-text'
import type { ReportInput } from './report'

const messages = {
  en: {
    nothingInLibrary: (topic: string) => `Nothing in the local library covers “${topic}”. `,
    nothingOnWeb: (topic: string) => `The web search found nothing on “${topic}”. Send the topic in other words.`,
    whichAspect: (subject: string) => `What else would you like to know about “${subject}”? Send a question.`,
    nearestTopics: 'Send another topic, or pick one of the nearest by number:',
    starterTopics: 'Send another topic, or a number:',
    libraryHint: 'To research any topic, add a model, a Tavily key or your own notes in Settings.',
    webHint: 'A model, which you can add in Settings, can answer from its own knowledge.',
    starterTitles: ['What A2A is', 'A2A and MCP', 'Multi-agent patterns'],
  },
  zh: {
    nothingInLibrary: (topic: string) => `本地资料库中没有关于“${topic}”的内容。`,
    nothingOnWeb: (topic: string) => `网络搜索没有找到关于“${topic}”的内容。请换个说法再试。`,
    whichAspect: (subject: string) => `关于“${subject}”，你还想了解什么？请发来具体的问题。`,
    nearestTopics: '请换一个主题，或回复下列最接近主题的序号：',
    starterTopics: '请换一个主题，或回复下列主题的序号：',
    libraryHint: '要调研任意主题，请在设置中添加模型、Tavily 密钥或你自己的资料。',
    webHint: '在设置中添加模型后，模型可以凭自身的知识作答。',
    starterTitles: ['A2A 是什么', 'A2A 与 MCP', '多智能体协作模式'],
  },
}

export function* askForAnotherTopic(
  topic: string,
  { language, isWebSearch, nearestTitles = [] }: ReportInput,
  warnings: string[],
): Generator<AgentOutput> {
  const text = messages[language]
  const quotedTopic = escapeMarkdown(truncateText(topic, 80))
  if (isWebSearch) {
    yield { kind: 'remember', memory: {} }
    return yield createQuestion([text.nothingOnWeb(quotedTopic), text.webHint])
  }
  const hasNearestTitles = nearestTitles.length > 0
  const suggestions = hasNearestTitles ? nearestTitles : text.starterTitles
  yield { kind: 'remember', memory: { suggestions, language } }
  const list = suggestions.map((title, index) => `\n${index + 1}. ${escapeMarkdown(title)}`).join('')
  yield createQuestion([
    text.nothingInLibrary(quotedTopic) + (hasNearestTitles ? text.nearestTopics : text.starterTopics) + list,
    ...warnings,
    text.libraryHint,
  ])
}

export function* askForAspect(subject: string, language: Language): Generator<AgentOutput> {
  yield { kind: 'remember', memory: { subject } }
  yield createQuestion([messages[language].whichAspect(escapeMarkdown(truncateText(subject, 80)))])
}

const createQuestion = (paragraphs: string[]): AgentOutput => ({
  kind: 'ask',
  parts: [{ ...textPart(paragraphs.join('\n\n')), mediaType: 'text/markdown' }],
})

const memorySchema = z.object({ suggestions: z.array(z.string()), language: z.enum(['en', 'zh']) })

/** If the message is the number of a suggested topic, returns that topic and the language of the question. */
export function findChosenSuggestion({ text, memory }: Turn): { topic: string; language: Language } | undefined {
  const stored = memorySchema.safeParse(memory).data
  const choice = /^\s*(\d)[.。]?\s*$/.exec(text.normalize('NFKC'))?.[1]
  const topic = stored?.suggestions[Number(choice) - 1]
  return stored && topic ? { topic, language: stored.language } : undefined
}

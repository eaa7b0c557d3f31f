// The reason that an agent with no model gives when it rejects a task.
import { basename } from 'node:path'
import type { Language } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import type { CustomAgent } from '../../core/host-api/custom-agent'
import { resolveUserPath } from '../shared/system/user-path'
import { truncateText } from '../shared/text/plain-text'
import { splitKeywords } from './scripted-replies'
import type { ConnectedTool } from './toolbox'

const noSourceMessage = {
  en: 'No model is set, so I cannot follow my instructions, and I have no agent to delegate to. Choose a model in Settings, or give me a reply, a table, notes or an agent to delegate to.',
  zh: '尚未设置模型，我无法按指令工作，也没有可以委派的智能体。请在设置中选择模型，或为我添加回复、表格、笔记或可委派的智能体。',
}

const formatList = (items: string[]): string => truncateText(escapeMarkdown(items.join(', ')), 400)

export function describeMissingAnswer(config: CustomAgent, tools: ConnectedTool[], language: Language): string {
  const { replies = [], tables = [], notesDirectory } = config
  const notesName = notesDirectory ? [{ en: 'my notes', zh: '我的笔记' }[language]] : []
  const sources = formatList([...tables.map(({ path }) => basename(resolveUserPath(path))), ...notesName])
  const keywords = formatList(replies.flatMap((reply) => splitKeywords(reply.keywords)))
  const toolNames = formatList(tools.map(({ name }) => name))
  const sentences = [
    sources && { en: `I found nothing about this in ${sources}.`, zh: `我在以下来源中没有找到相关内容：${sources}。` },
    keywords && { en: `I have replies for these words: ${keywords}.`, zh: `我能回复包含这些词的消息：${keywords}。` },
    toolNames && {
      en: `No model is set, so to call a tool, start your message with its name: ${toolNames}.`,
      zh: `尚未设置模型；如需调用工具，请以工具名开头：${toolNames}。`,
    },
  ]
  return sentences.flatMap((sentence) => (sentence ? sentence[language] : [])).join(' ') || noSourceMessage[language]
}

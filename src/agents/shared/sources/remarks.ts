// Notices about how the Researcher or the Writer produced a text. Each is formatted as an italic paragraph.
import type { Language, LocalizedText } from '../../../core/common/localized-text'

/** These describe one agent's output, so the next agent removes them. */
export const methodRemarks = {
  library: {
    en: 'No model was used. These passages are quoted from the local library.',
    zh: '未使用模型。以下段落摘自本地资料库。',
  },
  web: {
    en: 'No model was used. These passages are quoted from web search results.',
    zh: '未使用模型。以下段落摘自网络搜索结果。',
  },
  summary: {
    en: 'No web search was made, as there is no Tavily key. The sources are from the local library.',
    zh: '未设置 Tavily 密钥，因此没有联网搜索。来源均出自本地资料库。',
  },
  arranged: {
    en: 'No model was used. This draft arranges the material it was given, without rewording it.',
    zh: '未使用模型。本文稿只整理收到的材料，不作改写。',
  },
} satisfies Record<string, LocalizedText>

/** These also apply to any text derived from the output, so the next agent keeps them. */
export const caveatRemarks = {
  ownKnowledge: {
    en: "No source was found for this topic. This is the model's own knowledge, and has not been checked.",
    zh: '没有找到与该主题相关的来源。以下内容出自模型自身的知识，未经核实。',
  },
  uncited: {
    en: 'The model cited none of the sources that were retrieved, so its summary may not rest on them.',
    zh: '模型没有引用任何检索到的来源，因此摘要未必以这些来源为依据。',
  },
  partial: {
    en: 'The local library covers only part of this topic.',
    zh: '本地资料库只涵盖了这个主题的一部分。',
  },
} satisfies Record<string, LocalizedText>

/** A stored draft can contain these, followed by the text of a comment. The next agent removes them. */
const revisionRemarkPrefixes = {
  applied: { en: 'Revised as requested: ', zh: '已按意见修改：' },
  skipped: { en: 'Could not follow: ', zh: '未能照办：' },
} satisfies Record<string, LocalizedText>

export const isRevisionRemark = (block: string): boolean =>
  Object.values(revisionRemarkPrefixes).some(({ en, zh }) => block.startsWith(`*${en}`) || block.startsWith(`*${zh}`))

export const formatRemark = (text: LocalizedText, language: Language): string => `*${text[language]}*`

export const isRemark = (block: string, remarks: Record<string, LocalizedText>): boolean =>
  Object.values(remarks).some((text) => block === formatRemark(text, 'en') || block === formatRemark(text, 'zh'))

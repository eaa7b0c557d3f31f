// The question that the Writer asks when it cannot follow a comment. It is a status message, so no draft contains it.
import type { Language } from '../../../core/common/localized-text'
import { truncateText } from '../../shared/text/plain-text'
import type { RevisionResults } from './revise'

const messages = {
  en: {
    applied: (quotes: string) => `Done: ${quotes}.`,
    needsModel: (quotes: string) =>
      `I need a model for ${quotes}; you can add one in Settings. Without one, I can follow “shorter”, “use bullets”, “remove …”, “keep only …”, “title: …” and “add: …”.`,
    noEffect: (quotes: string) => `${quotes} would change nothing in this draft, or leave it empty.`,
    prompt: 'Send another request, or “OK” to get the draft as it is.',
  },
  zh: {
    applied: (quotes: string) => `已完成：${quotes}。`,
    needsModel: (quotes: string) =>
      `${quotes}需要模型，可以在设置中添加。没有模型时，我可以执行“短一点”“改成列表”“删掉……”“只保留……”“标题：……”和“补充：……”。`,
    noEffect: (quotes: string) => `${quotes}不会改变这篇文稿，或者会把它删空。`,
    prompt: '请换一个要求，或回复“好的”获取当前文稿。',
  },
}

/** Returns undefined if every instruction was applied. */
export function formatRevisionQuestion(results: RevisionResults, language: Language): string | undefined {
  if (results.needsModel.length + results.noEffect.length === 0) return undefined
  const formatQuotes = (texts: string[]): string =>
    texts.map((text) => `“${truncateText(text, 120)}”`).join(language === 'zh' ? '、' : ', ')
  const paragraphs = (['applied', 'needsModel', 'noEffect'] as const)
    .filter((result) => results[result].length > 0)
    .map((result) => messages[language][result](formatQuotes(results[result])))
  return [...paragraphs, messages[language].prompt].join('\n\n')
}

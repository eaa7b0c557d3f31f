// Formats values from the orders and the policy for a Markdown answer.
import type { LocalizedText } from '../../core/common/localized-text'
import { escapeMarkdown } from '../../core/common/markdown'
import type { ExchangePolicy } from './data/tool-schemas'

export const formatDayCount = (dayCount: number): string => (dayCount === 1 ? '1 day' : `${dayCount} days`)

export const formatDaysAgo = (dayCount: number): LocalizedText =>
  dayCount === 0 ? { en: 'today', zh: '今天' } : { en: `${formatDayCount(dayCount)} ago`, zh: ` ${dayCount} 天前` }

/** Each line becomes a paragraph of plain text. */
const formatParagraphs = (text: string): string => text.split('\n').map(escapeMarkdown).filter(Boolean).join('\n\n')

export const formatPolicyText = ({ text }: ExchangePolicy): LocalizedText => ({
  en: formatParagraphs(text.en),
  zh: formatParagraphs(text.zh),
})

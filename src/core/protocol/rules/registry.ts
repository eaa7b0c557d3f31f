import type { LocalizedText } from '../../common/localized-text'
import { answerRules } from './answer-rules'
import { cardRules } from './card-rules'
import { connectionRules } from './connection-rules'
import { eventRules } from './event-rules'
import type { Finding, Severity } from './finding'
import { proxyRules } from './proxy-rules'
import type { RuleEntry } from './rule-entry'
import { createSpecLink, type SpecLink } from './spec-link'
import { taskRules } from './task-rules'

const ruleEntries = { ...cardRules, ...connectionRules, ...proxyRules, ...eventRules, ...taskRules, ...answerRules }
export type RuleName = keyof typeof ruleEntries

export interface Rule {
  severity: Severity
  explanation: LocalizedText
  fix: LocalizedText
  spec?: SpecLink
}

function createRule({ severity, section, legacy, en, zh }: RuleEntry): Rule {
  return {
    severity,
    explanation: { en: en[1], zh: zh[1] },
    fix: { en: en[2], zh: zh[2] },
    spec: section === undefined ? undefined : createSpecLink(section, legacy),
  }
}

/** Keyed by rule name. A finding in an imported trace may have a rule that is not in this map. */
export const rules: ReadonlyMap<string, Rule> = new Map(
  Object.entries(ruleEntries).map(([name, entry]) => [name, createRule(entry)]),
)

export function createFinding(
  rule: RuleName,
  values: Record<string, string | number | LocalizedText> = {},
  path?: string,
): Finding {
  const entry: RuleEntry = ruleEntries[rule]
  const formatMessage = (language: keyof LocalizedText): string =>
    entry[language][0].replaceAll(/\{(\w+)\}/g, (_, name: string) => {
      const value = name === 'path' ? path : values[name]
      return typeof value === 'object' ? value[language] : String(value ?? '')
    })
  return { rule, severity: entry.severity, text: { en: formatMessage('en'), zh: formatMessage('zh') }, path }
}

// Writes one student's feedback as plain text, in which no name or answer can be markup.
import type { Language, LocalizedText } from '../../common/localized-text'
import { rules } from '../../protocol/rules/registry'
import { getOutcome, outcomeNames, verdictNames } from '../result-summary'
import type { Student, StudentFailure, StudentResult } from '../student-result'
import { localizeTruncation, localizeValue } from './localize-failure'
import { reportLabels } from './report-labels'

/** `depth` is the indentation level. A line without `text` is omitted. */
interface FeedbackLine {
  depth: number
  label?: string
  text: string | undefined
}

/** A line break could forge a result, and a direction override could reorder one. */
const LAYOUT_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu

const localizeMessage = (message: LocalizedText | undefined, language: Language): string | undefined =>
  message && localizeTruncation(message[language], language)

/** In the local time zone, as `2027-01-08 14:05`. */
export const formatGradingTime = (time: number): string =>
  new Date(time).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' })

function listSummaryLines({ name, url }: Student, result: StudentResult, language: Language): FeedbackLine[] {
  const labels = reportLabels[language]
  return [
    { depth: 0, label: labels.student, text: name },
    { depth: 0, label: labels.address, text: url },
    { depth: 0, label: labels.time, text: formatGradingTime(result.finishTime) },
    { depth: 0, label: labels.outcome, text: outcomeNames[getOutcome(result)][language] },
    { depth: 0, label: labels.fix, text: result.isConnected ? undefined : labels.connectionAdvice },
  ]
}

function listFailureLines(failure: StudentFailure, language: Language): FeedbackLine[] {
  const labels = reportLabels[language]
  const valueLines = (['input', 'expected', 'actual'] as const).map((field) => {
    const value = failure[field]
    return { depth: 2, label: labels[field], text: value && localizeValue(value, language) }
  })
  const text = localizeMessage(failure.message, language)
  return [{ depth: 1, label: labels.formatTurn(failure.turn), text }, ...valueLines]
}

function listTestLines({ tests, isConnected }: StudentResult, language: Language): FeedbackLine[] {
  const testLines = tests.flatMap(({ name, result, failures }) => [
    { depth: 0, text: `[${verdictNames[result][language]}] ${name}` },
    ...failures.flatMap((failure) => listFailureLines(failure, language)),
  ])
  if (isConnected || tests.length === 0) return testLines
  return [{ depth: 0, text: reportLabels[language].notConnected }, ...testLines]
}

const listCheckLines = ({ checks }: StudentResult, language: Language): FeedbackLine[] =>
  checks.flatMap(({ title, result, detail }) => [
    { depth: 0, text: `[${verdictNames[result][language]}] ${title[language]}` },
    { depth: 1, text: result === 'pass' ? undefined : localizeMessage(detail, language) },
  ])

function listFindingLines({ findings }: StudentResult, language: Language): FeedbackLine[] {
  const labels = reportLabels[language]
  return findings.flatMap(({ rule: ruleName, severity, text, path }) => {
    const rule = rules.get(ruleName)
    return [
      { depth: 0, label: `[${labels[severity]}] ${ruleName}`, text: localizeMessage(text, language) },
      { depth: 1, label: labels.field, text: path },
      { depth: 1, label: labels.explanation, text: rule?.explanation[language] },
      { depth: 1, label: labels.fix, text: rule?.fix[language] },
      { depth: 1, label: labels.specification, text: rule?.spec?.url },
    ]
  })
}

function formatSection(title: string, lines: FeedbackLine[], language: Language): string {
  const formattedLines = lines.flatMap(({ depth, label, text }) => {
    if (!text) return []
    const content = label ? reportLabels[language].formatField(label, text) : text
    return '    '.repeat(depth) + content.replace(LAYOUT_CHARACTERS, ' ')
  })
  return [`== ${title} ==`, ...formattedLines, ''].join('\n')
}

export function formatFeedback(student: Student, result: StudentResult, language: Language): string {
  const labels = reportLabels[language]
  const sections: [title: string, lines: FeedbackLine[]][] = [
    [labels.feedbackTitle, listSummaryLines(student, result, language)],
    [labels.tests, listTestLines(result, language)],
    [labels.checks, listCheckLines(result, language)],
    [labels.findings, listFindingLines(result, language)],
  ]
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => formatSection(title, lines, language))
    .join('\n')
}

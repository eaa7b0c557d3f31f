// A matcher selects an exchange in a trace. All the fields that it sets must match the same exchange.
import * as z from 'zod'
import { getPartsText, isWaiting, operations, taskStates, versions } from '../protocol/model'
import { rules } from '../protocol/rules/registry'
import { createKeywordSchema } from '../common/keyword'
import { toLocalizedText, type LocalizedText } from '../common/localized-text'
import type { ChunkSummary, Exchange } from '../trace/exchange'
import { parties, trafficProtocols } from '../trace/format/record'
import { getTaskSnapshot } from '../trace/task-snapshot'
import type { Trace } from '../trace/trace'

export const nonEmptyStringSchema = z.string().trim().min(1)

export const localizedTextSchema = z.union(
  [
    nonEmptyStringSchema.transform(toLocalizedText),
    z.strictObject({ en: nonEmptyStringSchema, zh: nonEmptyStringSchema }),
  ],
  'must be a string, or an object with the strings "en" and "zh"',
)

const matcherFieldsSchema = z
  .strictObject({
    from: nonEmptyStringSchema.toLowerCase(),
    to: nonEmptyStringSchema.toLowerCase(),
    protocol: createKeywordSchema(trafficProtocols),
    operation: createKeywordSchema(operations),
    /** A prefix of the exchange's label in the log. */
    label: nonEmptyStringSchema,
    version: createKeywordSchema(versions),
    /** Whether the message carries a taskId. */
    continues: z.boolean(),
    /** Text that the message contains, in either language and ignoring case. */
    text: localizedTextSchema,
    /** Text that the task's answer or question contains, in either language and ignoring case. */
    answer: localizedTextSchema,
    status: z.int(),
    event: createKeywordSchema(['task', 'message', 'status-update', 'artifact-update', 'card', 'task-list', 'error']),
    state: createKeywordSchema(taskStates),
    finding: nonEmptyStringSchema
      .toLowerCase()
      .refine((rule) => rules.has(rule), 'must be a rule listed in docs/findings.md'),
  })
  .partial()

export const exchangeMatcherSchema = matcherFieldsSchema.refine(
  (matcher) => Object.keys(matcher).length > 0,
  'must have at least one field',
)
export type ExchangeMatcher = z.output<typeof matcherFieldsSchema>

function containsText(actualText: string, { en, zh }: LocalizedText): boolean {
  const lowerCaseText = actualText.toLowerCase()
  return [en, zh].some((text) => lowerCaseText.includes(text.toLowerCase()))
}

/**
 * Whether the event at `seq` delivers an answer that contains `matcher.answer`. Unless the matcher sets `state`, the
 * text of a failure or of an unfinished task is no answer.
 */
function hasAnswer({ task }: Exchange, seq: number, { kind, state }: ChunkSummary, matcher: ExchangeMatcher): boolean {
  if (!matcher.answer) return true
  const isAnswerEvent = state ? state === 'completed' || isWaiting(state) : kind === 'message'
  if (!task || !(matcher.state || isAnswerEvent)) return false
  return containsText(getTaskSnapshot(task, seq).text, matcher.answer)
}

function matchesExchange(matcher: ExchangeMatcher, { request, response, call, label }: Exchange): boolean {
  const actual = {
    from: request.from,
    to: request.to,
    protocol: request.protocol,
    operation: call?.operation,
    label: label.slice(0, matcher.label?.length),
    version: call?.version,
    continues: call?.message?.taskId !== undefined,
    status: response?.status,
  }
  return Object.entries(actual).every(([field, value]) => (matcher[field as keyof ExchangeMatcher] ?? value) === value)
}

/** Returns the seq of the most specific matching record: the event, the finding, the response or the request. */
function findMatchingSeq(trace: Trace, exchange: Exchange, matcher: ExchangeMatcher): number | undefined {
  if (!matchesExchange(matcher, exchange)) return undefined
  const { event, state, finding, status, text, answer } = matcher
  if (text && !containsText(getPartsText(exchange.call?.message?.parts ?? []), text)) return undefined
  const matchedFinding =
    finding && trace.findings.find((candidate) => candidate.exchange === exchange.id && candidate.rule === finding)
  if (finding && !matchedFinding) return undefined
  if (!event && !state && !answer) {
    if (matchedFinding) return matchedFinding.seq
    return status ? exchange.responseSeq : exchange.seq
  }
  // A push notification carries its event in the request.
  return [exchange.seq, ...exchange.chunks].find((seq) => {
    const summary = trace.getSummaryAt(seq)
    if (!summary || (event ?? summary.kind) !== summary.kind || (state ?? summary.state) !== summary.state) return false
    return hasAnswer(exchange, seq, summary, matcher)
  })
}

function findMatchingSeqs(trace: Trace, matcher: ExchangeMatcher, afterSeq: number): (number | undefined)[] {
  // Some findings, such as the result of a check, belong to no exchange.
  if (matcher.finding && Object.keys(matcher).length === 1)
    return trace.findings.filter(({ rule, seq }) => rule === matcher.finding && seq > afterSeq).map(({ seq }) => seq)
  return trace.exchanges
    .filter(({ seq }) => seq > afterSeq)
    .map((exchange) => findMatchingSeq(trace, exchange, matcher))
}

/**
 * Returns the seq of each matcher's first match, keyed by the matcher's name, among the exchanges that start after
 * `afterSeq`. Returns undefined unless every matcher has a match at or before `lastSeq`.
 */
export function findMatches(
  trace: Trace,
  matchers: Record<string, ExchangeMatcher>,
  afterSeq: number,
  lastSeq: number,
): Record<string, number> | undefined {
  const matches: [string, number][] = []
  for (const [name, matcher] of Object.entries(matchers)) {
    const matchedSeq = findMatchingSeqs(trace, matcher, afterSeq).find((seq) => seq !== undefined && seq <= lastSeq)
    if (matchedSeq === undefined) return undefined
    matches.push([name, matchedSeq])
  }
  return Object.fromEntries(matches)
}

/**
 * Like `findMatches`, but starts at the client's last message from which every matcher still matches, so that no match
 * comes from an earlier, failed attempt.
 */
export function findLatestMatches(
  trace: Trace,
  matchers: Record<string, ExchangeMatcher>,
  afterSeq: number,
  lastSeq: number,
): Record<string, number> | undefined {
  const firstMatches = findMatches(trace, matchers, afterSeq, lastSeq)
  if (!firstMatches) return undefined
  const messageExchanges = trace.exchanges.filter(
    ({ seq, request, call }) => seq > afterSeq && seq <= lastSeq && request.from === parties.client && call?.message,
  )
  for (const { seq } of messageExchanges.toReversed()) {
    const matches = findMatches(trace, matchers, seq - 1, lastSeq)
    if (matches) return matches
  }
  return firstMatches
}

/** Returns the first of `matchers` that has no match in the range of `findMatches`. */
export function findUnmetMatcher(
  trace: Trace,
  matchers: Record<string, ExchangeMatcher>,
  afterSeq: number,
  lastSeq: number,
): ExchangeMatcher | undefined {
  return Object.values(matchers).find((matcher) => !findMatches(trace, { matcher }, afterSeq, lastSeq))
}

/**
 * Whether the record at `seq` satisfies `matcher`. In a stream, a matcher with `event` or `state` accepts only the
 * matched event. Otherwise it accepts any record of the matched exchange.
 */
export function isMatchingRecord(trace: Trace, matcher: ExchangeMatcher, seq: number): boolean {
  const exchange = trace.getExchangeAt(seq)
  const matchedSeq = exchange && findMatchingSeq(trace, exchange, matcher)
  if (!exchange || matchedSeq === undefined) return false
  return matchedSeq === seq || exchange.chunks.length < 2 || !(matcher.event ?? matcher.state)
}

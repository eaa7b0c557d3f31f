import { formatResponseStatus } from '../../trace/exchange-summary'
import type { Exchange } from '../../trace/exchange'
import type { TraceFinding } from '../../trace/trace'
import type { Field } from '../model/turn'
import { createFields, dedupeFields } from './part-fields'

/** These rules report only that something took long. */
const TIMING_RULES = new Set(['slow-answer', 'task-quiet', 'request-held'])

/** A finding is identified by its rule and its field. Its text and its indexes vary with counts, ids and chunks. */
export function readFindingFields(findings: TraceFinding[]): Field[] {
  const fields = findings
    .filter(({ rule }) => !TIMING_RULES.has(rule))
    .map(({ rule, severity, text, path, seq }): Field => {
      const location = path ? ` at ${path.replaceAll(/\[\d+\]/g, '[]')}` : ''
      const value = `${severity} ${rule}${location}`
      return {
        kind: 'finding',
        path: rule,
        value,
        seq,
        label: { en: `${value}: ${text.en}`, zh: `${value}：${text.zh}` },
      }
    })
  return dedupeFields(fields).toSorted((first, second) => String(first.value).localeCompare(String(second.value)))
}

export function readErrorFields(exchange: Exchange): Field[] {
  const { error, response, responseSeq, end, endSeq, chunks, seq } = exchange
  const errorSeq = chunks.at(-1) ?? responseSeq ?? seq
  const hasErrorStatus = !error && (response?.status ?? 0) >= 400
  const fields = [
    ...createFields('error', 'error', error, errorSeq),
    ...createFields('error', 'status', hasErrorStatus ? formatResponseStatus(exchange) : undefined, errorSeq),
  ]
  // A client that has the last event may close the connection just before the server does.
  if (!end?.failure || (end.failure.cause === 'aborted' && response)) return fields
  const { cause, text } = end.failure
  return [...fields, { kind: 'error', path: 'connection', value: cause, label: text, seq: endSeq ?? seq }]
}

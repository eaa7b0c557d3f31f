// The texts that identify a turn in the result.
import { formatExcerpt } from '../common/json-fields'
import { toLocalizedText, type LocalizedText } from '../common/localized-text'
import { getPartyName, type NamedAgent } from '../trace/party-names'
import type { ChangeValue, TurnComparison, TurnSummary } from './model/comparison'
import { isContentField, type Turn } from './model/turn'

const fixedLabels: Partial<Record<Turn['kind'], LocalizedText>> = {
  card: { en: 'Agent Card', zh: '智能体名片' },
  run: { en: 'Result of the run', zh: '运行结果' },
  trace: { en: 'Other findings', zh: '其他诊断' },
}

export const getTurnLabel = ({ kind, label }: Turn): LocalizedText => fixedLabels[kind] ?? toLocalizedText(label)

export function getTurnRoute({ kind, caller, callee }: Turn, names: NamedAgent[]): TurnComparison['route'] {
  if (kind === 'step' || kind === 'run' || kind === 'trace') return undefined
  return { caller: getPartyName(names, caller), callee: getPartyName(names, callee) }
}

export const getTurnDepth = ({ parent }: Turn): number => (parent ? getTurnDepth(parent) + 1 : 0)

export const summarizeTurn = (turn: Turn | undefined): TurnSummary | undefined =>
  turn && { seq: turn.seq, state: turn.state, timing: turn.timing }

export function getRequestExcerpt({ fields }: Turn): string {
  const field = fields.find((candidate) => candidate.kind === 'request' && isContentField(candidate))
  return formatExcerpt(field?.value).replaceAll(/\s+/g, ' ').toWellFormed()
}

/** Describes a turn that the other trace lacks, by its error or the start of its result. */
export function describeUnpairedTurn(turn: Turn | undefined): ChangeValue | undefined {
  if (!turn) return undefined
  const resultFields = turn.fields.filter(({ kind }) => kind !== 'request')
  const field =
    resultFields.find(({ kind }) => kind === 'error') ?? resultFields.find(isContentField) ?? resultFields[0]
  return { value: formatExcerpt(field?.value).toWellFormed(), label: field?.label, seq: turn.seq }
}

// The result of comparing two traces.
import type { LocalizedText } from '../../common/localized-text'
import type { TaskState } from '../../protocol/model'
import type { FieldKind, Pair, Turn, TurnTiming } from './turn'

export const sides = ['left', 'right'] as const
export type Side = (typeof sides)[number]

/** A run of words. Without `side`, both texts have it. */
export interface TextSegment {
  text: string
  side?: Side
}

export interface ChangeValue {
  value: unknown
  /** Displayed instead of `value`. */
  label?: LocalizedText
  /** The record that contains `value`. */
  seq: number
}

/** `turn` means that only one trace has the turn, and `order` that it was sent before a turn that it had followed. */
export interface Change extends Pair<ChangeValue> {
  kind: FieldKind | 'turn' | 'order'
  /** Such as `text`, `data.items[2].price` or `skills[0].name`. */
  path: string
  /** Set if both values are prose. Ids and times are replaced with placeholders in it. */
  segments?: TextSegment[]
}

export interface TurnSummary {
  seq: number
  state?: TaskState
  timing?: TurnTiming
}

export interface TurnComparison extends Pair<TurnSummary> {
  kind: Turn['kind']
  /** Set if the turn is a request. */
  route?: { caller: LocalizedText; callee: LocalizedText }
  label: LocalizedText
  /** The start of the request's text or data. */
  excerpt: string
  /** The number of turns that it is nested in. */
  depth: number
  changes: Change[]
}

export interface TraceComparison {
  /** Timing never makes it false. */
  same: boolean
  changeCount: number
  /** In the order of the left trace. */
  turns: TurnComparison[]
}

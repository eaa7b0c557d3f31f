// What is compared: each trace is read as a list of turns, and each turn as a list of fields.
import type { LocalizedText } from '../../common/localized-text'
import type { TaskState } from '../../protocol/model'

export type FieldKind = 'card' | 'request' | 'state' | 'text' | 'data' | 'file' | 'error' | 'finding'

/** Several fields of a turn may have the same `kind` and `path`, such as its data parts. They are compared as a list. */
export interface Field {
  kind: FieldKind
  path: string
  /** Any JSON value. */
  value: unknown
  /** The record that contains `value`, or in which it starts. */
  seq: number
  /** Displayed instead of `value`, and not compared. */
  label?: LocalizedText
  /** Set if the field can be observed only in a stream, so it is compared only if both turns are streams. */
  isStreamOnly?: boolean
}

export const isContentField = ({ path }: Field): boolean => path === 'text' || path === 'data' || path === 'file'

export interface TurnTiming {
  durationMs: number
  /** From the request to the first event of its response. */
  firstEventMs?: number
}

/** A request with its result, a flow step that calls no agent, a run's result, or the findings of no exchange. */
export interface Turn {
  kind: 'card' | 'message' | 'call' | 'step' | 'run' | 'trace'
  caller: string
  callee: string
  /** The method, or the name of a step's node. */
  label: string
  /** Only turns with the same `operation` are paired. */
  operation: string
  /** The flow node that sent it. */
  nodeId?: string
  parent?: Turn
  seq: number
  endSeq: number
  state?: TaskState
  isStream?: boolean
  /** Set if a client may skip the request because it has cached the result, so its absence is not a difference. */
  isCacheable?: boolean
  timing?: TurnTiming
  fields: Field[]
}

export interface Pair<Item> {
  left?: Item
  right?: Item
}

import type { JsonObject } from '../../common/json'
import type { Part } from '../../protocol/model'
import type { LocalizedText } from '../../common/localized-text'
import type { Flow } from './flow-schema'

/** Starts a run. With `from`, it reuses the previous run's results, and reruns that node and its descendants. */
export interface RunStartRecord {
  type: 'run'
  t: number
  flow: Flow
  input: Part[]
  from?: string
}

/** Replaces the flow of the run in progress, for the steps that have not started. */
export interface RunEditRecord {
  type: 'run-edit'
  t: number
  flow: Flow
  /** The flow is not valid, so no step starts until a later edit corrects it. */
  hasErrors?: boolean
}

/** Requests a run from the node `from` after the run in progress, unless that run starts a step of the node. */
export interface RunQueueRecord {
  type: 'run-queue'
  t: number
  from: string
  input: Part[]
}

/** The user has canceled the run in progress and the queued runs. The run ends when its tasks have been canceled. */
export interface RunCancelRecord {
  type: 'run-cancel'
  t: number
}

export const stepStates = ['held', 'running', 'waiting', 'completed', 'failed', 'canceled'] as const
/** `held` is at a breakpoint; `waiting` is an approval, or a task that asks for input. */
export type StepState = (typeof stepStates)[number]

/** A state change of a step, which is one execution of a node. Omitting `input`, `after` or `edges` keeps its value. */
export interface StepRecord {
  type: 'step'
  t: number
  step: string
  node: string
  state: StepState
  input?: Part[]
  /** The metadata of the message that sends this record's `input` or `answer`. */
  metadata?: JsonObject
  /** The user's reply to the step's waiting task, or the comment of a refusal. */
  answer?: Part[]
  /** The steps whose output it received. */
  after?: string[]
  /** The `getEdgeKey` key of each edge that delivered its input. */
  edges?: string[]
  branch?: 'yes' | 'no'
  problem?: LocalizedText
}

export interface RunEndRecord {
  type: 'run-end'
  t: number
  state: 'completed' | 'failed' | 'canceled'
}

export type RunRecord = RunStartRecord | RunEditRecord | RunQueueRecord | RunCancelRecord | StepRecord | RunEndRecord

const runRecordTypes = new Set<string>(['run', 'run-edit', 'run-queue', 'run-cancel', 'step', 'run-end'])

export const isRunRecord = (record: { type: string }): record is RunRecord => runRecordTypes.has(record.type)

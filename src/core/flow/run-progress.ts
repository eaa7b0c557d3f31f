import type { JsonObject } from '../common/json'
import type { Part } from '../protocol/model'
import type { LocalizedText } from '../common/localized-text'
import type { TaskHistory } from '../trace/task-history'
import type { Flow } from '../trace/format/flow-schema'
import type { RunEndRecord, RunQueueRecord, StepState } from '../trace/format/run-record'

export interface RunStep {
  id: string
  node: string
  state: StepState
  /** The node's agent when the step started. A later edit of the node does not change it. */
  agent?: string
  input: Part[]
  /** The metadata of the message that sends `input`. */
  metadata?: JsonObject
  /** The user's reply to the task. A waiting step has it only if it could not be delivered. */
  answer?: Part[]
  /** The metadata of the message that sends `answer`. */
  answerMetadata?: JsonObject
  after: string[]
  edges: string[]
  branch?: 'yes' | 'no'
  problem?: LocalizedText
  task?: TaskHistory
  /** The seq of the step's first record. */
  seq: number
  /** The seq of the step's latest record. */
  changedSeq: number
}

export interface RunProgress {
  flow: Flow
  input: Part[]
  /** Every execution of a node in this trace, in order, including those of earlier runs. */
  steps: RunStep[]
  /** Each node's step in the current run and loop iteration. */
  current: Map<string, RunStep>
  /** The number of times that each loop edge has been taken, keyed by `getEdgeKey`. */
  loopCounts: Map<string, number>
  /** Set in a rerun from a node: the nodes that the rerun includes. */
  scope?: Set<string>
}

/** A run, with the changes that the user has requested during it. */
export interface RunState extends RunProgress {
  /** Set in a rerun from a node: that node and its descendants. */
  rerunNodes?: Set<string>
  /** The node that a rerun was requested from, until it has a step. */
  pendingStartNode?: string
  /** The steps that an edit has removed from `current`. The runner cancels the active ones. */
  detachedSteps: RunStep[]
  /** The seq of the latest `run-edit` record. */
  editSeq?: number
  /** True while an edit has left the flow invalid. */
  hasErrors?: boolean
  /** The runs to start after this one, in order. */
  queue: RunQueueRecord[]
  isCancelRequested?: boolean
  endState?: RunEndRecord['state']
}

export const isStepActive = (step: RunStep | undefined): boolean =>
  step?.state === 'running' || step?.state === 'waiting' || step?.state === 'held'

export const isInScope = (run: RunProgress, node: string): boolean => run.scope?.has(node) ?? true

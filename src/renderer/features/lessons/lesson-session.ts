import type { AgentTab } from '../../state/workspace/workspace-store'
import { bindAliases, type AliasBindings } from '../../../core/lessons/aliases'
import type { Lesson, LessonStep } from '../../../core/lessons/lesson'
import type { TraceViewOptions } from '../../state/trace-view/trace-view-store'

/** The seqs of the records that completed a step, by matcher name. */
export interface StepMatch {
  traceId: string
  seqs: Record<string, number>
}

/** What the panels displayed before the lesson. */
export interface SavedView {
  options: Pick<TraceViewOptions, 'tab' | 'contentFormat'>
  agentTab?: { agentId: string; tab: AgentTab }
}

/** It is stored in the window's session, so the field names are part of that format. */
export interface LessonSession {
  lesson: Lesson
  bindings?: AliasBindings
  index: number
  /** The start timestamps of the lesson and of the current step. An older trace cannot complete a step. */
  began: number
  stepBegan: number
  /** The trace that this step can continue. Only exchanges that start after the seq `after` can match. */
  carried?: { traceId: string; after: number }
  /** The latest run of the learner's tests when the step began, which cannot complete it. */
  previousTestRunId?: string
  /** The match of each completed step, by step index. */
  proofs: Record<number, StepMatch | undefined>
  /** The flow that was open before the lesson. */
  ownFlowId: string
  ownView?: SavedView
}

type StepPosition = Pick<LessonSession, 'lesson' | 'bindings' | 'index'>

/** Components depend on the identity of a step, so each `bindings` object is applied once. */
const boundLessonCache = new WeakMap<AliasBindings, Lesson>()

/** Returns the lesson with the ids of the selected agents instead of their aliases. */
export function getBoundLesson({ lesson, bindings }: StepPosition): Lesson {
  if (!bindings) return lesson
  const boundLesson = boundLessonCache.get(bindings) ?? bindAliases(lesson, bindings)
  boundLessonCache.set(bindings, boundLesson)
  return boundLesson
}

export const getCurrentStep = (position: StepPosition): LessonStep =>
  getBoundLesson(position).steps[position.index] as LessonStep

/** Returns the last step up to the current one that sets `field`, which applies until another step sets it. */
export const findDefiningStep = (position: StepPosition, field: 'agents' | 'input'): LessonStep | undefined =>
  getBoundLesson(position)
    .steps.slice(0, position.index + 1)
    .findLast((step) => step[field])

export const hasLessonFlow = (position: StepPosition): boolean =>
  Boolean(position.lesson.flow ?? findDefiningStep(position, 'agents'))

/** Whether the step answers a task that an earlier step started. */
export const isReplyStep = ({ tab, see }: LessonStep): boolean =>
  tab === 'conversation' && Object.values(see).some(({ continues }) => continues)
